package grammar

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/holes"
	"github.com/tinytile/tinytile/payload"
)

// atParameters reports whether a step's next attribute is a parameter, or may hold some.
func (p *Parser) atParameters(d *Draft) bool {
	switch {
	case !holes.Allowed(d.def):
		return false
	case p.At("[") || p.At("{"):
		return strings.Contains(string(p.text[p.pos:max(p.text.bracketsEnd(p.pos), p.pos)]), "%")
	}
	return p.At("%") || p.At("*")
}

// attrWithHoles reads %n, *(%list), [%n, 4], or an attribute that has no parameter.
func (p *Parser) attrWithHoles(d *Draft) payload.Attr {
	switch {
	case p.Accept("*"):
		p.Expect("(")
		hole := p.hole(d)
		p.Expect(")")
		return hole
	case p.At("%"):
		return p.hole(d)
	case !p.At("["):
		return p.Attr()
	}
	var elems []payload.Attr
	p.List("[", func() {
		if p.At("%") {
			elems = append(elems, p.hole(d))
		} else {
			elems = append(elems, p.Attr())
		}
	})
	return payload.Array(elems...)
}

func (p *Parser) hole(d *Draft) payload.Attr {
	ref := p.Ref()
	defined, isDefined := p.values.defined[ref.name]
	if !isDefined || ref.number >= defined.count {
		p.Failf(p.refLoc(ref), "%s is not defined before this step", p.spelling(ref))
	}
	t := defined.at(ref.number).Type()
	if !holes.IsParameter(t) {
		p.Failf(p.refLoc(ref), "only a parameter can stand for a number here, and %s is %v", p.spelling(ref), t)
	}
	d.parameters.refs = append(d.parameters.refs, ref)
	d.parameters.types = append(d.parameters.types, t)
	return payload.DialectAttr{Name: holes.AttrName, Body: strconv.Itoa(len(d.parameters.refs) - 1)}
}

// dictWithHoles reads {name = value, ...}.
func (p *Parser) dictWithHoles(d *Draft) (entries []payload.NamedAttr) {
	p.List("{", func() {
		start := p.pos
		entry := payload.NamedAttr{Name: p.name(), Value: payload.UnitAttr{}}
		if slices.ContainsFunc(entries, func(earlier payload.NamedAttr) bool { return earlier.Name == entry.Name }) {
			p.failAt(start, "attribute '%s' is given twice", entry.Name)
		}
		if p.Accept("=") {
			entry.Value = p.attrWithHoles(d)
		}
		entries = append(entries, entry)
	})
	return entries
}

// dropParameterTypes lets a step list the types of its parameters among those of its operands, or leave them out.
func (p *Parser) dropParameterTypes(d *Draft) {
	if len(d.parameters.refs) == 0 {
		return
	}
	for p.Accept(",") {
		p.Type()
	}
	drop := func(types []*payload.Type, wanted int) []*payload.Type {
		for _, t := range d.parameters.types {
			if i := slices.Index(types, t); i >= 0 && len(types) > wanted {
				types = slices.Delete(types, i, i+1)
			}
		}
		return types
	}
	total := len(d.all.refs)
	for i := range d.def.Operands {
		slot := &d.slots[i]
		slot.types = drop(slot.types, len(slot.refs))
		total += len(slot.refs)
	}
	d.all.types = drop(d.all.types, total)
}

// useVariant gives a step whose attributes have holes the definition that allows them.
func (p *Parser) useVariant(d *Draft) {
	if !holes.Allowed(d.def) {
		return
	}
	var open []string
	for _, attr := range d.attrs {
		if holes.In(attr.Value) == nil {
			continue
		}
		slot := d.def.AttrSlot(attr.Name)
		if slot == nil || holes.NumberType(slot.Kind) == nil && slot.Kind != payload.DenseBools {
			p.Failf(d.loc, "%s has no option '%s' that takes numbers, so no parameter can stand there", d.def.Name, attr.Name)
		}
		open = append(open, attr.Name)
	}
	if open != nil {
		slices.Sort(open)
		d.slots = slices.Insert(d.slots, len(d.def.Operands), d.parameters)
		d.def = holes.Variant(d.def, open)
	}
}

func isParameterized(op *payload.Op) bool {
	slots := op.Def().Operands
	return len(slots) > 0 && slots[len(slots)-1].Name == holes.Slot
}

// parametersOf is the operands that stand in an op's attributes.
func parametersOf(op *payload.Op) []*payload.Value {
	if !isParameterized(op) {
		return nil
	}
	return op.Group(holes.Slot)
}

// formWithHoles writes a step with the name of each parameter in its hole. A hand-written syntax would not know them.
func (p *Printer) formWithHoles(op *payload.Op, syntax *Syntax) {
	if syntax.Print != nil {
		p.genericForm(op)
		return
	}
	parameters := parametersOf(op)
	p.speller.Alias = func(attr payload.Attr) string {
		if hole, isHole := holes.Number(attr); isHole {
			return string(p.names.appendValue(nil, parameters[hole]))
		}
		return p.spelling(attr)
	}
	p.customForm(op, syntax)
	p.speller.Alias = p.spelling
}
