package grammar

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

func (p *Printer) writeElements(f *format, elements []*element, op *payload.Op) {
	for _, e := range elements {
		if e.spaced {
			p.out = append(p.out, ' ')
		}
		switch e.kind {
		case literalElement, spaceElement:
			if e.text == "\n" {
				p.Newline(0)
			} else {
				p.write(e.text)
			}
		case operandElement, typeElement:
			p.writeValues(e, op)
		case attrElement:
			if attr := op.Attr(e.text); attr != nil && e.qualified {
				p.attr(attr)
			} else if attr != nil && !e.silent {
				p.AttrOf(e.attr.Kind, attr)
			}
		case regionElement:
			for i, region := range selected(e, op.Regions()) {
				p.comma(i)
				p.Region(region, implicitStyle(region))
			}
		case successorElement:
			for i, block := range selected(e, op.Successors()) {
				p.comma(i)
				p.Print(block)
			}
		case functionTypeElement:
			p.FunctionType(e.parts[0].types(op), e.parts[1].types(op))
		case attrDictElement:
			p.writeAttrDict(f, e, op)
		case groupElement:
			if e.takesFirst(op) {
				p.writeElements(f, e.parts, op)
			} else {
				p.writeElements(f, e.otherwise, op)
			}
		case clausesElement:
			for _, clause := range e.parts {
				if clause.isPresent(op) {
					p.writeElements(f, clause.parts, op)
				}
			}
		case customElement:
			e.directive.Print(p, op, e.args)
		}
	}
}

// span gives the positions of the values that an element stands for.
func (e *element) span(op *payload.Op) (start, end int, areResults bool) {
	switch operands := len(op.Def().Operands); {
	case e.index == every:
		return 0, op.NumOperands() - len(parametersOf(op)), false
	case e.index == everyResult:
		return 0, op.NumResults(), true
	case e.index < operands:
		start, end = op.GroupRange(e.index)
		return start, end, false
	default:
		start, end = op.ResultRange(e.index - operands)
		return start, end, true
	}
}

func valueAt(op *payload.Op, i int, isResult bool) *payload.Value {
	if isResult {
		return op.Result(i)
	}
	return op.Operand(i)
}

func (e *element) types(op *payload.Op) []*payload.Type {
	start, end, areResults := e.span(op)
	types := make([]*payload.Type, end-start)
	for i := range types {
		types[i] = valueAt(op, start+i, areResults).Type()
	}
	return types
}

func (p *Printer) writeValues(e *element, op *payload.Op) {
	start, end, areResults := e.span(op)
	for i := start; i < end; i++ {
		p.comma(i - start)
		if e.kind == typeElement {
			p.attr(valueAt(op, i, areResults).Type())
		} else {
			p.out = p.names.appendValue(p.out, op.Operand(i))
		}
	}
}

// selected returns the regions or successors that an element stands for.
func selected[T any](e *element, all []T) []T {
	rest := all[min(max(e.index, 0), len(all)):]
	if e.arity == payload.Variadic {
		return rest
	}
	return rest[:min(1, len(rest))]
}

// implicitStyle hides a terminator that the parser would put back.
func implicitStyle(region *payload.Region) RegionStyle {
	slots := region.Parent().Def().Regions
	if region.Entry() == nil || slots[len(slots)-1].Terminator == "" && slots[0].Terminator == "" {
		return 0
	}
	last := region.Entry().Last()
	if last.Is(slots[min(region.Index(), len(slots)-1)].Terminator) &&
		last.NumOperands()+last.NumResults()+len(last.Attrs())+len(last.Regions()) == 0 {
		return HideTerminator
	}
	return 0
}

func (e *element) isPresent(op *payload.Op) bool {
	switch e.kind {
	case operandElement, typeElement:
		start, end, _ := e.span(op)
		return start < end
	case attrElement:
		return op.HasAttr(e.text) && op.Attr(e.text) != e.attr.Default
	case regionElement:
		return slices.ContainsFunc(selected(e, op.Regions()), func(region *payload.Region) bool { return region.Entry() != nil })
	case successorElement:
		return len(selected(e, op.Successors())) > 0
	case functionTypeElement:
		return e.parts[0].isPresent(op)
	}
	return slices.ContainsFunc(e.parts, func(part *element) bool { return part.isPresent(op) })
}

// takesFirst reports whether a group prints its first branch.
func (e *element) takesFirst(op *payload.Op) bool {
	for _, part := range e.parts {
		if part.anchor {
			return part.isPresent(op)
		}
	}
	return !slices.ContainsFunc(e.otherwise, func(part *element) bool { return part.anchor && part.isPresent(op) })
}

func (p *Printer) writeAttrDict(f *format, e *element, op *payload.Op) {
	var shown []payload.NamedAttr
	for _, attr := range op.Attrs() {
		if slot := op.Def().AttrSlot(attr.Name); slot == nil || attr.Value != slot.Default && !slices.Contains(f.spelled, attr.Name) {
			shown = append(shown, attr)
		}
	}
	if f.listsAll {
		shown = withSegmentSizes(op, shown)
	}
	p.entries(e.keyword, shown)
}
