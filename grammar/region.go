package grammar

import "github.com/tinytile/tinytile/payload"

// Argument is a block argument that is named before its region is read.
type Argument struct {
	Ref   Ref
	Type  *payload.Type
	Attrs *payload.DictAttr // Nil if none were written.

	written writtenLoc
}

// regionScope is what is known of a region while it is read.
type regionScope struct {
	firstValue int // Its first entry in valueTable.order.
	labels     map[string]*label
}

type label struct {
	block   *payload.Block
	offset  int // Of its definition or, until then, of its first use.
	defined bool
}

func (p *Parser) openRegion() {
	if len(p.regions) > mostNesting {
		p.failAt(p.pos, "regions nest more than %d deep", mostNesting)
	}
	p.begun++
	p.regions = append(p.regions, regionScope{firstValue: len(p.values.order)})
}

func (p *Parser) closeRegion() {
	scope := p.regions[len(p.regions)-1]
	missing := len(p.text)
	for _, l := range scope.labels {
		if !l.defined {
			missing = min(missing, l.offset)
		}
	}
	if missing < len(p.text) {
		p.complain(payload.Errorf(p.source.At(missing), "this region has no block named %s", p.text[missing:p.text.suffixEnd(missing+1)]))
	}
	p.leaveRegion()
}

func (p *Parser) leaveRegion() {
	scope := p.regions[len(p.regions)-1]
	for _, name := range p.values.order[scope.firstValue:] {
		delete(p.values.defined, name)
	}
	p.values.order = p.values.order[:scope.firstValue]
	p.regions = p.regions[:len(p.regions)-1]
}

// Argument reads %name, then `: type`, attributes and a location where they follow.
func (p *Parser) Argument() Argument {
	arg := Argument{Ref: p.newName()}
	if p.Accept(":") {
		arg.Type = p.Type()
		if p.At("{") {
			arg.Attrs = p.Attr().(*payload.DictAttr)
		}
	}
	arg.written = p.trailingLoc()
	return arg
}

func (p *Parser) typedArgument() Argument {
	arg := p.Argument()
	if arg.Type == nil {
		p.expected("':' and the argument's type")
	}
	return arg
}

// Assignments reads (%arg = %value, ...). The caller gives the arguments their types.
func (p *Parser) Assignments() (args []Argument, values []Ref) {
	p.List("(", func() {
		args = append(args, p.Argument())
		p.Expect("=")
		values = append(values, p.Ref())
	})
	return args, values
}

// Region reads {...}. args, if any, are those of its entry block.
// A terminator that the op's RegionSlot names is added afterwards, if it was left out.
func (p *Parser) Region(args ...Argument) *payload.Region {
	open := p.pos
	p.Expect("{")
	return p.regionBody(open, args)
}

// regionBody reads what follows the brace at an offset.
func (p *Parser) regionBody(open int, args []Argument) *payload.Region {
	p.openRegion()
	var blocks []*payload.Block
	if len(args) > 0 && p.At("^") {
		p.failAt(p.pos, "this block's arguments are already named, so it takes no label")
	}
	if len(args) > 0 || !p.At("}") && !p.At("^") {
		blocks = append(blocks, payload.NewBlock())
		for _, arg := range args {
			p.addArgument(blocks[0], arg)
		}
	}
	for !p.Accept("}") {
		if p.pos >= len(p.text) {
			p.complain(payload.Errorf(p.source.At(p.end), "expected '}', but found the end of the input").
				Note(p.source.At(open), "this region is still open"))
			break
		}
		switch {
		case p.At("^") && p.survey != nil:
			blocks = append(blocks, p.blockHeaderOrSkip())
		case p.At("^"):
			blocks = append(blocks, p.blockHeader())
		case p.survey != nil:
			p.recovering(blocks[len(blocks)-1], p.op)
		default:
			p.op(blocks[len(blocks)-1])
		}
	}
	region := payload.NewRegion(blocks...)
	if p.survey != nil {
		p.noteRegion(open, region)
	}
	p.closeRegion()
	if len(blocks) == 0 {
		p.bare[region] = true
	}
	return region
}

func (p *Parser) addArgument(block *payload.Block, arg Argument) {
	if arg.Type == nil {
		p.Failf(p.refLoc(arg.Ref), "%s needs a type", arg.Ref.name)
	}
	v := p.rewriter.AddArg(block, arg.Type)
	p.rewriter.SetArgLoc(v, p.refLoc(arg.Ref))
	if arg.written != (writtenLoc{}) {
		p.locate(p.refLoc(arg.Ref), arg.written, func(loc payload.Loc) { p.rewriter.SetArgLoc(v, loc) })
	}
	p.define(arg.Ref, v, 1)
}

func (p *Parser) label() *label {
	start := p.pos
	scope := &p.regions[len(p.regions)-1]
	if !p.At("^") || p.text.suffixEnd(start+1) == start+1 {
		p.expected("a block's name, such as ^bb1")
	}
	name := p.take(p.text.suffixEnd(start + 1))
	if scope.labels == nil {
		scope.labels = map[string]*label{}
	}
	if scope.labels[name] == nil {
		scope.labels[name] = &label{block: payload.NewBlock(), offset: start}
	}
	return scope.labels[name]
}

// Successor reads ^name.
func (p *Parser) Successor() *payload.Block { return p.label().block }

func (p *Parser) blockHeader() *payload.Block {
	start := p.pos
	l := p.label()
	if l.defined {
		fail(
			payload.Errorf(p.source.At(start), "%s is defined twice", p.text[start:p.end]).
				Note(p.source.At(l.offset), "the first definition is here"),
		)
	}
	l.defined = true
	l.offset = start
	if p.At("(") {
		p.List("(", func() { p.addArgument(l.block, p.typedArgument()) })
	}
	p.Expect(":")
	return l.block
}

// completeRegions adds the blocks and terminators that a custom form may leave out.
func (p *Parser) completeRegions(def *payload.OpDef, regions []*payload.Region) {
	for i, region := range regions {
		if len(def.Regions) == 0 {
			return
		}
		slot := &def.Regions[min(i, len(def.Regions)-1)]
		if region.Entry() == nil && (slot.Blocks == payload.One || slot.Terminator != "" && p.bare[region]) {
			p.rewriter.InsertBlocks(region, 0, payload.NewBlock())
		}
		if slot.Terminator == "" || region.Entry() == nil {
			continue
		}
		block := region.Blocks()[len(region.Blocks())-1]
		if block.Last() == nil || !block.Last().Has(payload.Terminator) {
			terminator := p.Builder().At(payload.AtEnd(block)).Create(slot.Terminator, payload.Spec{})
			p.completeRegions(terminator.Def(), terminator.Regions())
		}
	}
}
