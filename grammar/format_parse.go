package grammar

import (
	"slices"

	"github.com/tinytile/tinytile/internal/holes"
	"github.com/tinytile/tinytile/payload"
)

func (p *Parser) readElementsOf(elements []*element, d *Draft) {
	for _, e := range elements {
		p.readElement(e, d)
	}
}

func (p *Parser) readElement(e *element, d *Draft) {
	switch e.kind {
	case literalElement:
		p.Expect(e.text)
	case operandElement:
		p.readOperands(e, d)
	case attrElement:
		p.readAttr(e, d)
	case regionElement:
		for len(d.Regions) < e.index {
			d.Regions = append(d.Regions, payload.NewRegion())
		}
		p.repeat(e.arity, "{", func() { d.Regions = append(d.Regions, p.Region()) })
	case successorElement:
		p.repeat(e.arity, "^", func() { d.Successors = append(d.Successors, p.Successor()) })
	case typeElement:
		var few [4]*payload.Type
		d.typesOffset = p.pos
		switch {
		case e.arity != payload.One && !p.atType():
			d.spellTypes(e, nil)
		case e.arity == payload.Variadic:
			d.spellTypes(e, p.appendTypes(few[:0]))
		default:
			d.spellTypes(e, append(few[:0], p.Type()))
		}
	case functionTypeElement:
		d.typesOffset = p.pos
		t := p.FunctionType()
		d.spellTypes(e.parts[0], t.Inputs())
		d.spellTypes(e.parts[1], t.Results())
	case attrDictElement:
		if e.keyword {
			p.AttrDictWithKeyword(d)
		} else {
			p.AttrDict(d)
		}
	case groupElement:
		p.readGroup(e, d)
	case clausesElement:
		p.readClauses(e, d)
	case customElement:
		e.directive.Parse(p, d, e.args)
	}
}

// repeat reads as many items, each of which starts with first, as an arity allows.
func (p *Parser) repeat(arity payload.Arity, first string, item func()) {
	for more := arity == payload.One || p.At(first); more; more = arity == payload.Variadic && p.Accept(",") {
		item()
	}
}

func (p *Parser) readOperands(e *element, d *Draft) {
	if e.index == every {
		d.all.refs = p.appendRefs(d.all.refs)
		d.untyped = !d.whole
		d.whole = true
		return
	}
	s := &d.slots[e.index]
	if e.arity == payload.Variadic {
		s.refs = p.appendRefs(s.refs)
	} else if e.arity == payload.One || p.At("%") {
		s.refs = append(s.refs, p.Ref())
	}
}

func (p *Parser) readAttr(e *element, d *Draft) {
	start := p.pos
	value := payload.Attr(payload.UnitAttr{})
	if holes.NumberType(e.attr.Kind) != nil && p.atParameters(d) {
		value = p.attrWithHoles(d)
	} else if !e.silent {
		value = p.AttrOf(e.attr.Kind)
	}
	if d.Attr(e.text) != nil {
		p.failAt(start, "attribute '%s' is given twice", e.text)
	}
	d.attrs = append(d.attrs, payload.NamedAttr{Name: e.text, Value: value})
}

func (d *Draft) spellTypes(e *element, types []*payload.Type) {
	switch e.index {
	case every:
		d.all.types = append(d.all.types, types...)
		d.whole = true
		d.untyped = false
	case everyResult:
		d.SetResults(types...)
	default:
		s := &d.slots[e.index]
		s.types = append(s.types[:0], types...)
		s.spelled = true
	}
}

func (p *Parser) readGroup(e *element, d *Draft) {
	first := slices.IndexFunc(e.parts, func(part *element) bool { return part.kind != spaceElement })
	start := p.pos
	if p.mayStart(e.parts[first], d) {
		p.readElement(e.parts[first], d)
	}
	if p.pos == start {
		p.readElementsOf(e.otherwise, d)
	} else {
		p.readElementsOf(e.parts[first+1:], d)
	}
}

// mayStart reports whether the first element of an optional group is worth trying.
func (p *Parser) mayStart(e *element, d *Draft) bool {
	switch e.kind {
	case literalElement:
		return p.At(e.text)
	case operandElement:
		return p.At("%")
	case attrElement:
		return p.atAttr(e.attr.Kind) || p.At("%") && holes.NumberType(e.attr.Kind) != nil && holes.Allowed(d.def)
	case regionElement:
		return p.At("{")
	case successorElement:
		return p.At("^")
	case typeElement, functionTypeElement:
		return p.atType()
	case customElement:
		return e.text != "DynamicIndexList" || p.At(indexListOf(e.parts).open)
	}
	return true
}

func (p *Parser) readClauses(e *element, d *Draft) {
	for seen := uint64(0); ; {
		i := slices.IndexFunc(e.parts, func(clause *element) bool { return p.At(clause.parts[0].text) })
		if i < 0 {
			return
		}
		if seen>>i&1 != 0 {
			p.failAt(p.pos, "'%s' is given twice", e.parts[i].parts[0].text)
		}
		seen |= 1 << i
		p.readElementsOf(e.parts[i].parts, d)
	}
}
