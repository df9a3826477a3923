// Package holes lets a step name a parameter wherever its syntax has a number or a list of numbers, though no definition provides for that.
// The attribute keeps a hole in that place, and the parameter becomes an operand in one last slot. Such an op has a variant of
// the step's definition, under the same name, so a step without holes is just as MLIR has it. The interpreter fills the holes.
//
//	unroll %loop {factor = %n}  =>  "unroll"(%loop, %n) <{factor = #transform.tinytile.param<0>}>
package holes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

const (
	// AttrName names the attribute that is a hole. Its body is the position of its parameter.
	AttrName = "transform.tinytile.param"
	// Slot names the operands that are the parameters.
	Slot = "tinytile_params"
)

// Parameterized is the capability of a step that was written with parameters in place of numbers. They are its last operands.
type Parameterized struct{ plain *payload.OpDef }

// Fill returns the definition and the spec of the same step with numbers in their places, given what each parameter holds.
// The spec has the step's other operands. The step's own verifier has not yet seen the numbers.
func (v *Parameterized) Fill(op *payload.Op, held func(*payload.Value) []payload.Attr) (*payload.OpDef, payload.Spec, error) {
	groups := op.Groups()
	last := len(groups) - 1
	spec := payload.Spec{Operands: groups[:last], Results: append([]*payload.Type{}, op.ResultTypes()...)}
	inHole := func(hole int) []payload.Attr { return held(groups[last][hole]) }
	for _, attr := range op.Attrs() {
		if len(In(attr.Value)) > 0 {
			filled, err := fill(attr.Value, v.plain.AttrSlot(attr.Name).Kind, inHole)
			if err != nil {
				return nil, spec, fmt.Errorf("a parameter of '%s' %w", strings.TrimPrefix(attr.Name, "static_"), err)
			}
			attr.Value = filled
		}
		spec.Attrs = append(spec.Attrs, attr)
	}
	return v.plain, spec, nil
}

func fill(attr payload.Attr, kind *payload.AttrKind, inHole func(int) []payload.Attr) (payload.Attr, error) {
	entries, err := entriesOf(attr, inHole)
	switch {
	case err != nil:
		return nil, err
	case kind == payload.AnyArray:
		return payload.Array(entries...), nil
	case kind == payload.DenseBools: // The marks of scalable sizes, for a list that has none.
		return payload.DenseInts(payload.I1, make([]int64, len(entries))), nil
	}
	for i, entry := range entries {
		n, isInt := entry.(payload.IntAttr)
		number := payload.Int(NumberType(kind), n.Value)
		if !isInt || n.Wide != "" || n.Value == payload.Dynamic || number.Value != n.Value {
			return nil, fmt.Errorf("holds %v, which is not an integer that fits %v", entry, number.Type)
		}
		entries[i] = number
	}
	switch {
	case kind.Elem != nil:
		return payload.DenseArray(kind.Elem, entries...), nil
	case kind.Type == nil:
		return payload.Array(entries...), nil
	case len(entries) != 1:
		return nil, fmt.Errorf("holds %d values, and must hold one", len(entries))
	}
	return entries[0], nil
}

// entriesOf lists what an attribute with holes stands for. A parameter for a whole list has an entry for each number, or one array.
func entriesOf(attr payload.Attr, inHole func(int) []payload.Attr) ([]payload.Attr, error) {
	if hole, whole := Number(attr); whole {
		entries := inHole(hole)
		if len(entries) != 1 {
			return slices.Clone(entries), nil
		}
		attr = entries[0]
		if dense, isDense := attr.(payload.DenseArrayAttr); isDense {
			return lists.Map(payload.IntsOf(dense), func(n int64) payload.Attr { return payload.Int(payload.I64, n) }), nil
		}
		if array, isArray := attr.(*payload.ArrayAttr); isArray {
			return slices.Clone(array.Elems()), nil
		}
		return []payload.Attr{attr}, nil
	}
	entries := slices.Clone(attr.(*payload.ArrayAttr).Elems())
	for i, entry := range entries {
		hole, isHole := Number(entry)
		if !isHole {
			continue
		}
		if count := len(inHole(hole)); count != 1 {
			return nil, fmt.Errorf("holds %d values, and must hold one for entry %d of the list", count, i)
		}
		entries[i] = inHole(hole)[0]
	}
	return entries, nil
}

// NumberType is the type of the numbers in an attribute of a kind, or nil if it takes no parameter.
func NumberType(kind *payload.AttrKind) *payload.Type {
	switch {
	case kind == nil || kind.Cases != nil:
		return nil
	case kind == payload.IntList || kind == payload.AnyArray:
		return payload.I64
	}
	for _, t := range [...]*payload.Type{kind.Type, kind.Elem} {
		if t != nil && t != payload.I1 && t.IsIntOrIndex() {
			return t
		}
	}
	return nil
}

// Number returns the position of the parameter that an attribute stands for, if it is a hole.
func Number(attr payload.Attr) (int, bool) {
	hole, _ := attr.(payload.DialectAttr)
	if hole.Name != AttrName {
		return 0, false
	}
	n, err := strconv.Atoi(hole.Body)
	return n, err == nil
}

// In lists the holes that an attribute is, or has as elements.
func In(attr payload.Attr) (holes []int) {
	entries := []payload.Attr{attr}
	if array, isArray := attr.(*payload.ArrayAttr); isArray {
		entries = array.Elems()
	}
	for _, entry := range entries {
		if hole, isHole := Number(entry); isHole {
			holes = append(holes, hole)
		}
	}
	return holes
}

// Allowed holds for the steps that can run apart from the place where they stand.
func Allowed(def *payload.OpDef) bool {
	return strings.HasPrefix(def.Name, "transform.") && len(def.Operands) > 0 &&
		def.Regions == nil && def.Parents == nil && def.VerifySymbols == nil && def.Traits&payload.EqualGroups == 0
}

// IsParameter reports whether a value of a type can stand in a hole.
func IsParameter(t *payload.Type) bool {
	name, _ := t.Dialect()
	return name == "transform.param" || name == "transform.any_param"
}

type variantKey struct {
	plain *payload.OpDef
	open  string
}

var variants sync.Map

// Variant is the definition of a step whose named attributes have holes.
func Variant(plain *payload.OpDef, open []string) *payload.OpDef {
	key := variantKey{plain, strings.Join(open, " ")}
	if known, ok := variants.Load(key); ok {
		return known.(*payload.OpDef)
	}
	variant := *plain
	parameters := &payload.Constraint{Name: "a parameter", Match: IsParameter}
	variant.Operands = append(slices.Clip(plain.Operands), payload.Slot{Name: Slot, Type: parameters, Arity: payload.Variadic})
	variant.Impls = append(slices.Clip(plain.Impls), &Parameterized{plain})
	variant.Verify = verifyHoles
	variant.Attrs = slices.Clone(plain.Attrs)
	for _, name := range open {
		variant.AttrSlot(name).Kind = nil
	}
	known, _ := variants.LoadOrStore(key, &variant)
	return known.(*payload.OpDef)
}

func verifyHoles(op *payload.Op) error {
	count := len(op.Group(Slot))
	for _, attr := range op.Attrs() {
		if slices.ContainsFunc(In(attr.Value), func(hole int) bool { return hole < 0 || hole >= count }) {
			return op.Errorf("'%s' is %v, but the step has %d such parameters", attr.Name, attr.Value, count)
		}
	}
	return nil
}
