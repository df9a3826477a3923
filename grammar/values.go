package grammar

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// Names are resolved in one pass. A use that comes before its definition gets a stand-in value, which the definition
// replaces. Names are kept in the order of their definitions, so a region forgets its own by cutting that list short.

type valueKey struct {
	name   string
	number int32
}

// Ref is a value's name as it was written, such as %x or %x#1.
type Ref struct {
	valueKey
	offset int32
}

// definition is an argument, or consecutive results of one op.
type definition struct {
	first         *payload.Value // Nil if what defines the name could not be read.
	count, offset int32
}

func (d definition) at(number int32) *payload.Value {
	if number == 0 {
		return d.first
	}
	return d.first.Op().Result(d.first.Index() + int(number))
}

// forwardUse stands in for a value that is used before its definition.
type forwardUse struct {
	standIn *payload.Value
	ref     Ref
}

type valueTable struct {
	defined map[string]definition
	order   []string // The names in defined, so that a region can forget its own.
	forward map[valueKey]forwardUse
}

func (t text) refEnd(i int) int {
	i = t.suffixEnd(i + 1)
	if t.at(i) == '#' && isDigit(t.at(i+1)) {
		return t.digitsEnd(i + 1)
	}
	return i
}

func (p *Parser) refAt(start int) Ref {
	end := p.text.suffixEnd(start + 1)
	if end == start+1 {
		p.failAt(start, "'%%' must be followed by a value's name")
	}
	ref := Ref{valueKey{name: string(p.text[start:end])}, int32(start)}
	if p.text.at(end) == '#' {
		number, err := strconv.ParseInt(string(p.text[end+1:p.text.digitsEnd(end+1)]), 10, 32)
		if err != nil {
			p.failAt(end, "'#' must be followed by the number of a result")
		}
		ref.number = int32(number)
	}
	return ref
}

// Ref reads a value's name.
func (p *Parser) Ref() Ref {
	if p.peek() != '%' {
		p.expected("a value, such as %x")
	}
	ref := p.refAt(p.pos)
	if end := p.pos + len(ref.name); p.text.at(end) == '#' {
		p.take(p.text.digitsEnd(end + 1))
	} else {
		p.take(end)
	}
	return ref
}

// newName reads the name of a value that is being defined.
func (p *Parser) newName() Ref {
	ref := p.Ref()
	if p.end != int(ref.offset)+len(ref.name) {
		p.failAt(int(ref.offset), "a value cannot be defined with a '#' in its name")
	}
	return ref
}

// Refs reads names separated by commas, perhaps none. It leaves a comma that no name follows.
func (p *Parser) Refs() []Ref { return p.appendRefs(nil) }

func (p *Parser) appendRefs(refs []Ref) []Ref {
	for p.At("%") {
		refs = append(refs, p.Ref())
		if p.text.at(p.text.skipSpace(min(p.pos+1, len(p.text)))) != '%' || !p.Accept(",") {
			break
		}
	}
	return refs
}

// RefsIn reads names in brackets: open is "(" or "[".
func (p *Parser) RefsIn(open string) (refs []Ref) {
	p.List(open, func() { refs = append(refs, p.Ref()) })
	return refs
}

func (p *Parser) refLoc(ref Ref) payload.Loc { return p.source.At(int(ref.offset)) }

func (p *Parser) spelling(ref Ref) string {
	return string(p.text[ref.offset:p.text.refEnd(int(ref.offset))])
}

// resolve returns the value that a name stands for, which must have type t.
func (p *Parser) resolve(ref Ref, t *payload.Type) *payload.Value {
	if def, ok := p.values.defined[ref.name]; ok {
		if p.survey != nil {
			p.noteName(ref, def)
			if def.first == nil {
				return standIn(t)
			}
		}
		if ref.number >= def.count {
			fail(payload.Errorf(p.refLoc(ref), "there is no %s: %s has %s", p.spelling(ref), ref.name, spell.Counted(int(def.count), "value")).
				Note(p.source.At(int(def.offset)), "it is defined here"))
		}
		v := def.at(ref.number)
		if v.Type() != t {
			fail(payload.Errorf(p.refLoc(ref), "%s is used as %v, but it is %v", p.spelling(ref), t, v.Type()).
				Note(p.source.At(int(def.offset)), "it is defined here"))
		}
		return v
	}
	use, ok := p.values.forward[ref.valueKey]
	if !ok {
		use = forwardUse{standIn(t), ref}
		p.values.forward[ref.valueKey] = use
	}
	if p.survey != nil {
		p.survey.early[ref.name] = append(p.survey.early[ref.name], ref)
	}
	if use.standIn.Type() != t {
		fail(payload.Errorf(p.refLoc(ref), "%s is used as %v, but was used as %v before", p.spelling(ref), t, use.standIn.Type()).
			Note(p.refLoc(use.ref), "the first use is here"))
	}
	return use.standIn
}

func (p *Parser) define(ref Ref, first *payload.Value, count int) {
	if earlier, ok := p.values.defined[ref.name]; ok {
		fail(
			payload.Errorf(p.refLoc(ref), "%s is defined twice", ref.name).
				Note(p.source.At(int(earlier.offset)), "the first definition is here"),
		)
	}
	def := definition{first, int32(count), ref.offset}
	p.values.defined[ref.name] = def
	p.values.order = append(p.values.order, ref.name)
	if p.survey != nil {
		p.noteDefinition(ref, def)
	}
	for key := (valueKey{name: ref.name}); key.number < def.count && len(p.values.forward) > 0; key.number++ {
		use, ok := p.values.forward[key]
		if !ok {
			continue
		}
		v := def.at(key.number)
		if v.Type() != use.standIn.Type() {
			fail(payload.Errorf(p.refLoc(ref), "%s is defined as %v, but was used as %v", p.spelling(use.ref), v.Type(), use.standIn.Type()).
				Note(p.refLoc(use.ref), "it is used here"))
		}
		p.rewriter.ReplaceUses(use.standIn, v)
		delete(p.values.forward, key)
	}
}

func standIn(t *payload.Type) *payload.Value { return payload.NewBlock(t).Arg(0) }

func (p *Parser) checkAllDefined() {
	if p.survey != nil {
		p.noteUndefined(0)
	} else if len(p.values.forward) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Values(p.values.forward)),
			func(a, b forwardUse) int { return int(a.ref.offset - b.ref.offset) })
		fail(p.undefined(first.ref))
	}
}

func (p *Parser) undefined(ref Ref) *payload.Diagnostic {
	return payload.Errorf(p.refLoc(ref), "%s is not defined in this region or one around it", p.spelling(ref))
}
