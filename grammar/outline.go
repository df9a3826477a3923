package grammar

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Outline is all that can be read of a text that may have errors, and where each part stands.
type Outline struct {
	// Module holds the ops. In place of one that could not be read is an unregistered op with its regions and
	// nothing else. A name that such an op defines, or that none does, is an argument of a block in no region.
	Module *payload.Op
	// Errors is in the order of the text.
	Errors []*payload.Diagnostic
	// Extents has the whole text of each op that was written, from the names of its results on.
	Extents map[*payload.Op]payload.Loc
	// Damaged holds the ops that were not read whole, and so should not be verified.
	Damaged map[*payload.Op]bool
	// Mentions is in the order of the text.
	Mentions []Mention
}

// Mention is a value's name in the text, at its definition or at a use.
type Mention struct {
	// Loc and Definition span the name alone, without any #number.
	Loc, Definition payload.Loc
	// Value is nil if its definition could not be read. The name of several results is defined as the first.
	Value *payload.Value
}

// survey is the parser's state while it makes an outline.
type survey struct {
	Outline
	early     map[string][]Ref   // The uses of names that are not yet defined.
	regions   map[int]readRegion // By the offset of the opening brace.
	reported  map[int]bool       // The offsets that have an error.
	lostAlias map[string]bool    // Aliases whose definitions could not be read.
	unclosed  bool               // The text ended inside a region.
	badLabel  bool               // A block's header in the op that is being read could not be.
}

type readRegion struct {
	region *payload.Region
	end    int
}

// Survey reads as Parse does, but goes on after each error. It does not verify.
func Survey(ctx *payload.Context, src *payload.Source, options ParseOptions) *Outline {
	p := newParser(ctx, src, options)
	p.survey = &survey{
		Outline: Outline{Extents: map[*payload.Op]payload.Loc{}, Damaged: map[*payload.Op]bool{}},
		early:   map[string][]Ref{}, regions: map[int]readRegion{}, reported: map[int]bool{}, lostAlias: map[string]bool{},
	}
	p.tolerating(func() { p.survey.Module = p.file() })
	outline := p.survey.Outline
	slices.SortStableFunc(outline.Errors, func(a, b *payload.Diagnostic) int { return cmp.Compare(a.Loc.Offset(), b.Loc.Offset()) })
	slices.SortFunc(outline.Mentions, func(a, b Mention) int { return cmp.Compare(a.Loc.Offset(), b.Loc.Offset()) })
	outline.Mentions = slices.CompactFunc(outline.Mentions, func(a, b Mention) bool { return a.Loc == b.Loc })
	return &outline
}

// complain fails; or, in a survey, notes the error and returns.
func (p *Parser) complain(d *payload.Diagnostic) {
	if p.survey == nil {
		fail(d)
	}
	at := d.Loc.Offset()
	followsFromAlias := at < len(p.text) && p.survey.lostAlias[string(p.text[at:p.text.suffixEnd(at+1)])]
	if !p.survey.reported[at] && !followsFromAlias {
		p.survey.reported[at] = true
		p.survey.Errors = append(p.survey.Errors, d)
	}
}

// tolerating runs read, whose failure is a complaint.
func (p *Parser) tolerating(read func()) {
	if p.survey == nil {
		read()
		return
	}
	failed := attempt(read)
	if failed != nil {
		p.complain(failed)
	}
}

func (p *Parser) noteName(ref Ref, def definition) {
	mention := Mention{
		Loc:        p.source.Span(int(ref.offset), int(ref.offset)+len(ref.name)),
		Definition: p.source.Span(int(def.offset), int(def.offset)+len(ref.name)),
	}
	if def.first != nil && ref.number < def.count {
		mention.Value = def.at(ref.number)
	}
	p.survey.Mentions = append(p.survey.Mentions, mention)
}

func (p *Parser) noteDefinition(ref Ref, def definition) {
	p.noteName(ref, def)
	for _, use := range p.survey.early[ref.name] {
		p.noteName(use, def)
	}
	delete(p.survey.early, ref.name)
}

// noteRegion is called at the end of a region, while its names are still defined.
func (p *Parser) noteRegion(open int, region *payload.Region) {
	p.survey.regions[open] = readRegion{region, p.end}
	p.survey.unclosed = p.survey.unclosed || p.survey.reported[p.end] && p.pos >= len(p.text)
	owner := len(p.regions) - 2
	if owner < len(p.drafts) && p.drafts[owner].def != nil && p.drafts[owner].def.Traits&payload.Isolated != 0 {
		p.noteUndefined(open)
	}
}

// noteUndefined reports the uses after an offset that have found no definition, and forgets them.
func (p *Parser) noteUndefined(after int) {
	const mostSuggestions = 100 // Each looks at every name.
	for name, uses := range p.survey.early {
		if int(uses[0].offset) < after {
			continue
		}
		for _, use := range uses {
			missing := p.undefined(use)
			if len(p.survey.Errors) < mostSuggestions {
				missing = suggest(missing, name, slices.Collect(maps.Keys(p.values.defined)))
			}
			p.complain(missing)
			delete(p.values.forward, use.valueKey)
		}
		delete(p.survey.early, name)
	}
}
