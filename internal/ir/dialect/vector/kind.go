package vector

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// Kind is the operation that a reduction or contraction combines values with.
type Kind string

// The two kinds that apply to every number type.
const (
	Add Kind = "add"
	Mul Kind = "mul"
)

var kindAttr = &payload.AttrKind{Name: "a #vector.kind", Dialect: "vector.kind", Cases: []string{
	"add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf",
}}

// KindOf returns the kind of a contraction, outer product, reduction or scan.
func KindOf(op *payload.Op) Kind { return Kind(op.Text("kind")) }

// KindOfCombiner returns the kind that an arith op combines by.
func KindOfCombiner(opName string) (Kind, bool) {
	combiner := arith.CombinerNamed(opName)
	if combiner == nil {
		return "", false
	}
	return Kind(combiner.Kind), true
}

// OpName is the arith op that combines two values of an element type, or "" if there is none.
func (k Kind) OpName(elem *payload.Type) string {
	return arith.CombinerOfKind(string(k), elem).OpName()
}

// Combine builds `value kind acc`. With a mask, the lanes that are off keep acc.
func (k Kind) Combine(b *payload.Builder, value, acc, mask *payload.Value) *payload.Value {
	combined := b.CreateOrFold(k.OpName(value.Type().Elem()), payload.Spec{Args: []*payload.Value{value, acc}})
	return SelectIfMasked(b, mask, combined, acc)
}

// SelectIfMasked takes on where the mask is set and off elsewhere; with a nil mask, it is on.
func SelectIfMasked(b *payload.Builder, mask, on, off *payload.Value) *payload.Value {
	if mask == nil {
		return on
	}
	return arith.Select(b, mask, on, off)
}

func (k Kind) attr() payload.NamedAttr {
	return payload.NamedAttr{Name: "kind", Value: kindAttr.Case(string(k))}
}

func verifyKind(op *payload.Op, elem *payload.Type) error {
	if KindOf(op).OpName(elem) == "" {
		return op.Errorf("kind <%s> cannot combine values of type %v", KindOf(op), elem)
	}
	return nil
}
