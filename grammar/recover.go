package grammar

import (
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// Only an op's own format knows where it ends, and that is what failed, so recovery goes by layout. A broken op reaches
// up to the next line that starts like an op, or to the brace that closes its region. Regions inside it are read as usual,
// so their errors are found too. Every name in it that is not yet defined becomes one of any type, so that one mistake
// gives one error. None of this runs in Parse.

// unreadableName is that of the op which stands for one that could not be read.
const unreadableName = "tinytile.unreadable"

// recovering reads one op or top-level definition, and passes over it if that fails.
func (p *Parser) recovering(block *payload.Block, read func(*payload.Block)) {
	start := p.pos
	depth := len(p.regions)
	dialect := p.dialect
	last := block.Last()
	outerBadLabel := p.survey.badLabel
	p.survey.badLabel = false
	if depth <= len(p.drafts) {
		p.drafts[depth-1].def = nil
	}
	failed := attempt(func() { read(block) })
	if failed != nil {
		for len(p.regions) > depth {
			p.leaveRegion()
		}
		p.dialect = dialect
		p.generated = nil // It may be in the middle of a rule.
		p.rewriter.SetPoint(payload.Point{})
		if block.Last() == last {
			p.standInForOp(block, start, failed)
		} else {
			p.complain(failed)
			p.survey.Damaged[block.Last()] = true
			p.defineLoosely(start, block.Last().Loc().Offset())
		}
	}
	if op := block.Last(); op != last {
		p.survey.Extents[op] = p.source.Span(start, p.end)
		if p.survey.unclosed || p.survey.badLabel {
			p.survey.Damaged[op] = true
		}
	}
	p.survey.badLabel = outerBadLabel
}

func (p *Parser) standInForOp(block *payload.Block, start int, failed *payload.Diagnostic) {
	def := p.context.UnregisteredDef(unreadableName)
	var attempted *payload.OpDef
	if depth := len(p.regions); depth <= len(p.drafts) {
		attempted = p.drafts[depth-1].def
	}
	regions := p.skipBroken(start, attempted)
	if at := failed.Loc.Offset(); at >= p.pos && p.pos < len(p.text) { // It took the next op for the rest of itself.
		failed.Note(failed.Loc, "reading stopped here")
		failed.Loc = p.source.At(p.end)
	}
	p.complain(failed)
	if first := p.text.at(start); first == '!' || first == '#' {
		name := string(p.text[start:p.text.suffixEnd(start+1)])
		p.survey.lostAlias[name] = p.aliases[name] == nil
		return
	}
	if attempted != nil && attempted.Traits&payload.SymbolTable != 0 && len(regions) == 1 && regions[0].Entry() != nil {
		def = attempted // Its symbols can still find each other.
	}
	p.rewriter.Loc = p.source.At(start)
	op := p.rewriter.At(payload.AtEnd(block)).CreateFrom(def, payload.Spec{Results: []*payload.Type{}, Regions: regions})
	p.survey.Damaged[op] = true
}

// skipBroken moves past the op that starts at an offset, and returns its regions. def is nil if its name is not known.
func (p *Parser) skipBroken(start int, def *payload.OpDef) (regions []*payload.Region) {
	indent := p.text.indentAt(start)
	resultsEnd := p.text.resultsEnd(start)
	outerNames := len(p.values.order)
	braces := 0
	p.pos = start
	for p.pos < len(p.text) {
		at := p.pos
		startsLine := at > start && strings.Contains(string(p.text[p.end:at]), "\n")
		read, wasRead := p.survey.regions[at]
		switch {
		case wasRead:
			regions = append(regions, read.region)
			p.take(read.end)
			continue
		case p.At("{") && p.opensRegion(at) && len(p.regions) < mostNesting:
			p.take(at + 1)
			regions = append(regions, p.strayRegion(at, def))
			continue
		case startsLine && regions == nil && p.startsOp(at) && p.text.isBodyWithoutBrace(at, indent) && len(p.regions) < mostNesting:
			regions = append(regions, p.strayRegion(at, def))
			continue
		}
		if at > start && p.endsBrokenOp(startsLine, indent, braces) {
			break
		}
		switch p.peek() {
		case '{':
			braces++
		case '}':
			braces = max(braces-1, 0)
		case '%':
			if at >= resultsEnd {
				p.defineLoosely(at, at+1)
			}
		}
		p.take(p.text.looseTokenEnd(at))
	}
	for _, name := range p.values.order[outerNames:] { // Those were the arguments of its regions, or misspelt.
		delete(p.values.defined, name)
	}
	p.values.order = p.values.order[:outerNames]
	p.defineLoosely(start, resultsEnd)
	return regions
}

// endsBrokenOp reports whether the next token lies beyond an op with that indentation and that many open braces.
func (p *Parser) endsBrokenOp(startsLine bool, indent, braces int) bool {
	if !p.At("}") {
		isAlias := len(p.regions) == 1 && (p.At("!") || p.At("#")) && p.text.at(p.text.skipSpace(p.text.suffixEnd(p.pos+1))) == '='
		return startsLine && (isAlias || p.startsOp(p.pos))
	}
	if len(p.regions) == 1 {
		return false
	}
	if startsLine {
		return braces == 0 || p.text.indentAt(p.pos) < indent
	}
	line := string(p.text[p.text.lineStart(p.pos):p.pos])
	return braces == 0 && strings.Count(line, "{") > strings.Count(line, "}")
}

// strayRegion reads a region of an op that could not be read up to it.
func (p *Parser) strayRegion(open int, def *payload.OpDef) *payload.Region {
	outer := p.dialect
	p.dialect = ""
	if def != nil {
		p.dialect = syntaxOf(def).DefaultDialect
	}
	region := p.regionBody(open, nil)
	p.dialect = outer
	return region
}

// blockHeaderOrSkip reads a block's header, or else passes over the rest of its line.
func (p *Parser) blockHeaderOrSkip() (block *payload.Block) {
	start := p.pos
	failed := attempt(func() { block = p.blockHeader() })
	if failed == nil {
		return block
	}
	p.complain(failed)
	p.generated = nil
	p.survey.badLabel = true
	line, _, _ := strings.Cut(string(p.text[start:]), "\n")
	p.defineLoosely(start, start+len(line))
	p.pos = start
	p.take(start + len(line))
	return payload.NewBlock()
}

// defineLoosely defines, as values of any type, the names that start in a range and are not yet defined.
func (p *Parser) defineLoosely(start, end int) {
	for at := start; at < end; at++ {
		if p.text[at] != '%' {
			continue
		}
		ref := Ref{valueKey{name: string(p.text[at:p.text.suffixEnd(at+1)])}, int32(at)}
		def, known := p.values.defined[ref.name]
		if !known {
			def = definition{offset: ref.offset}
			p.values.defined[ref.name] = def
			p.values.order = append(p.values.order, ref.name)
		}
		p.noteName(ref, def)
	}
}

// opensRegion tells the brace of a region from that of a dictionary.
func (p *Parser) opensRegion(brace int) bool {
	next := p.text.skipSpace(brace + 1)
	return strings.Contains(string(p.text[brace:next]), "\n") && p.startsOp(next)
}

// startsOp reports whether the text at an offset looks like the start of an op or a block.
func (p *Parser) startsOp(at int) bool {
	t := p.text
	name := t.resultsEnd(at)
	hasResults := name > at
	name = t.skipSpace(name)
	if t.at(name) == '"' {
		end := t.stringEnd(name)
		return end > 0 && t.at(end) == '('
	}
	word := string(t[name:t.wordEnd(name)])
	if hasResults || word == "" {
		return word != "" || t.at(at) == '^'
	}
	following := strings.TrimLeft(string(t[name+len(word):]), " \t")
	if following != "" && strings.IndexByte("=,}", following[0]) >= 0 { // An entry of a dictionary.
		return false
	}
	return strings.Contains(word, ".") || word == "module" || word == "return" || word == "yield"
}

// resultsEnd passes over `%a, %b:2 =`. It is i if that is not there.
func (t text) resultsEnd(i int) int {
	if t.at(i) != '%' {
		return i
	}
	for at := i; at < len(t); at = t.skipSpace(t.looseTokenEnd(at)) {
		switch c := t[at]; {
		case c == '=':
			return at + 1
		case c != '%' && c != ',' && c != ':' && !isDigit(c):
			return i
		}
	}
	return i
}

// looseTokenEnd passes over a name, a string or else one byte.
func (t text) looseTokenEnd(i int) int {
	switch c := t[i]; {
	case c == '"':
		return max(t.stringEnd(i), i+1)
	case inWord(c) || strings.IndexByte("%^#!@", c) >= 0:
		return t.suffixEnd(i + 1)
	}
	return i + 1
}

func (t text) lineStart(i int) int { return strings.LastIndexByte(string(t[:i]), '\n') + 1 }

// indentAt is the indentation of the line that holds an offset.
func (t text) indentAt(i int) int {
	line := string(t[t.lineStart(i):])
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// isBodyWithoutBrace reports whether the lines from an offset on are indented up to a closing brace at that indentation.
func (t text) isBodyWithoutBrace(i, indent int) bool {
	for line := range strings.Lines(string(t[t.lineStart(i):])) {
		content := strings.TrimLeft(line, " \t\r\n")
		if content == "" || content[0] == '^' || strings.HasPrefix(content, "//") || len(line)-len(content) > indent {
			continue
		}
		return content[0] == '}' && len(line)-len(content) == indent
	}
	return false
}
