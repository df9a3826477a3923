package grammar

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Draft is an op that is being read. It is valid only during the hook that is given it.
type Draft struct {
	Regions    []*payload.Region
	Successors []*payload.Block

	def        *payload.OpDef
	loc        payload.Loc
	slots      []draftSlot // The operand slots, then the result slots.
	results    []*payload.Type
	flat       bool // The result types are in results, and not in slots.
	attrs      []payload.NamedAttr
	properties payload.Attr
	// all holds operands or types that were written as one list, if whole is set.
	// untyped says that the types of such operands follow from the definition.
	all            draftSlot
	whole, untyped bool
	typesOffset    int
	// parameters has the operands that stand in a step's attributes.
	parameters draftSlot
}

type draftSlot struct {
	refs  []Ref
	types []*payload.Type
	// spelled says that the text gave one type per value, so a lone type is not repeated.
	spelled bool
}

// Def is the definition of the op.
func (d *Draft) Def() *payload.OpDef { return d.def }

// Loc is where the op's name stands.
func (d *Draft) Loc() payload.Loc { return d.loc }

// slotIndex numbers the operand slots and then the result slots. It is -1 for any other name.
func slotIndex(def *payload.OpDef, name string) int {
	for i := range len(def.Operands) + len(def.Results) {
		if slotAt(def, i).Name == name {
			return i
		}
	}
	return -1
}

func slotAt(def *payload.OpDef, i int) *payload.Slot {
	if i < len(def.Operands) {
		return &def.Operands[i]
	}
	return &def.Results[i-len(def.Operands)]
}

func (d *Draft) slot(name string) *draftSlot {
	i := slotIndex(d.def, name)
	if i < 0 {
		panic(d.def.Name + " has no slot named " + name)
	}
	return &d.slots[i]
}

// AddOperands appends operands to a slot.
func (d *Draft) AddOperands(slot string, refs ...Ref) {
	s := d.slot(slot)
	s.refs = append(s.refs, refs...)
}

// Operands is the operands that a slot has so far.
func (d *Draft) Operands(slot string) []Ref { return d.slot(slot).refs }

// SetTypes gives the types of an operand or result slot: one for each value, or one for all
// the operands. A slot that is given none has the type that its definition implies.
func (d *Draft) SetTypes(slot string, types ...*payload.Type) {
	s := d.slot(slot)
	s.types = append(s.types[:0], types...)
	s.spelled = false
}

// Types is the types that an operand or result slot has so far.
func (d *Draft) Types(slot string) []*payload.Type { return d.slot(slot).types }

// Type is the first of Types, or nil.
func (d *Draft) Type(slot string) *payload.Type {
	if types := d.Types(slot); len(types) > 0 {
		return types[0]
	}
	return nil
}

// SetResults gives the types of all results at once.
func (d *Draft) SetResults(types ...*payload.Type) {
	d.results = append(d.results[:0], types...)
	d.flat = true
	if len(d.def.Results) == 1 {
		s := &d.slots[len(d.slots)-1]
		s.types = append(s.types[:0], types...)
		s.spelled = true
		d.results = d.results[:0]
		d.flat = false
	}
}

// Attr is the attribute that was read or set under a name, or nil.
func (d *Draft) Attr(name string) payload.Attr {
	for _, attr := range d.attrs {
		if attr.Name == name {
			return attr.Value
		}
	}
	return nil
}

// SetAttr stores an attribute, or removes it if value is nil.
func (d *Draft) SetAttr(name string, value payload.Attr) {
	d.attrs = slices.DeleteFunc(d.attrs, func(attr payload.NamedAttr) bool { return attr.Name == name })
	if value != nil {
		d.attrs = append(d.attrs, payload.NamedAttr{Name: name, Value: value})
	}
}

// draft returns an empty draft for the op whose name is at an offset.
func (p *Parser) draft(def *payload.OpDef, offset int) *Draft {
	for len(p.drafts) < len(p.regions) {
		p.drafts = append(p.drafts, &Draft{})
	}
	d := p.drafts[len(p.regions)-1]
	count := len(def.Operands) + len(def.Results)
	*d = Draft{
		def: def, loc: p.source.At(offset), typesOffset: offset, slots: slices.Grow(d.slots[:0], count)[:count],
		results: d.results[:0], attrs: d.attrs[:0], all: draftSlot{refs: d.all.refs[:0], types: d.all.types[:0]},
	}
	for i, s := range d.slots {
		d.slots[i] = draftSlot{refs: s.refs[:0], types: s.types[:0]}
	}
	return d
}
