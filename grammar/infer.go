package grammar

import (
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// specOf completes a draft's types and resolves its operands. The result is valid until the next op is read.
func (p *Parser) specOf(d *Draft) payload.Spec {
	def := d.def
	p.operands = p.operands[:0]
	p.groups = p.groups[:0]
	for i := range def.Operands {
		s := &d.slots[i]
		start := len(p.operands)
		if len(s.types) == 0 && len(s.refs) > 0 && !s.spelled {
			s.types = append(s.types, p.inferType(d, i))
		}
		if len(s.types) != len(s.refs) && (len(s.types) != 1 || s.spelled) {
			p.Failf(d.loc, "%s: '%s' has %s, but %s", def.Name, def.Operands[i].Name,
				spell.Counted(len(s.refs), "value"), spell.Counted(len(s.types), "type"))
		}
		for j, ref := range s.refs {
			t := s.types[min(j, len(s.types)-1)]
			if t == nil {
				p.Failf(p.refLoc(ref), "%s: the type of %s does not follow from those that are written", def.Name, p.spelling(ref))
			}
			p.operands = append(p.operands, p.resolve(ref, t))
		}
		p.groups = append(p.groups, p.operands[start:])
	}
	for i := len(def.Operands); i < len(d.slots) && !d.flat; i++ {
		s := &d.slots[i]
		if len(s.types) == 0 && slotAt(def, i).Arity == payload.One && !s.spelled {
			s.types = append(s.types, p.inferType(d, i))
		}
		d.results = append(d.results, s.types...)
	}
	for _, t := range d.results {
		if t == nil {
			p.Failf(d.loc, "%s: its result type does not follow from the types that are written", def.Name)
		}
	}
	if def.HasSegments() {
		d.SetAttr(segmentSizes, nil)
	}
	if d.results == nil {
		d.results = []*payload.Type{} // Nil would ask the builder to infer them.
	}
	return payload.Spec{
		Operands:   p.groups,
		Results:    d.results,
		Attrs:      d.attrs,
		Regions:    d.Regions,
		Successors: d.Successors,
		Properties: d.properties,
	}
}

// inferType is the type that the definition implies for a slot, or nil.
func (p *Parser) inferType(d *Draft, slot int) *payload.Type {
	t := d.impliedType(slot, 0)
	if t == nil {
		p.checkSpelledTypes(d)
	}
	return t
}

// impliedType follows SameAs in either direction. visited has a bit for each slot on the way.
func (d *Draft) impliedType(i int, visited uint64) *payload.Type {
	slot := slotAt(d.def, i)
	operands := len(d.def.Operands)
	switch {
	case len(d.slots[i].types) > 0:
		return d.slots[i].types[0]
	case d.flat && i >= operands && i-operands < len(d.results) && slot.Arity == payload.One:
		return d.results[i-operands]
	case slot.Type != nil && slot.Type.Only != nil:
		return slot.Type.Only
	case visited>>i&1 != 0:
		return nil
	}
	visited |= 1 << i
	if slot.SameAs != "" {
		var t *payload.Type
		if source := slotIndex(d.def, slot.SameAs); source < 0 {
			t = payload.TypeOfAttr(d.Attr(slot.SameAs))
		} else if t = d.impliedType(source, visited); t != nil && slot.Derive != nil && !slotAt(d.def, source).Type.Allows(t) {
			return nil
		}
		if t != nil && slot.Derive != nil {
			return slot.Derive(t)
		}
		if t != nil {
			return t
		}
	}
	for j := range d.slots {
		if other := slotAt(d.def, j); other.SameAs == slot.Name && other.Derive == nil {
			if t := d.impliedType(j, visited); t != nil {
				return t
			}
		}
	}
	return nil
}

// checkSpelledTypes reports a written type that its slot does not allow, before others are derived from it.
func (p *Parser) checkSpelledTypes(d *Draft) {
	for i := range d.slots {
		for _, t := range d.slots[i].types {
			if slot := slotAt(d.def, i); t != nil && !slot.Type.Allows(t) {
				p.Failf(d.loc, "%s: '%s' must be %s, but is %v", d.def.Name, slot.Name, slot.Type.Name, t)
			}
		}
	}
}
