package emit

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// Zero builds the zero of an element type, or returns nil if that has none.
func Zero(b *payload.Builder, elem *payload.Type) *payload.Value {
	if !HasZero(elem) {
		return nil
	}
	return ScalarConstant(b, ZeroAttr(elem), elem)
}

// HasZero reports whether an element type is a number.
func HasZero(elem *payload.Type) bool {
	return elem.Elem().IsIntOrIndex() || elem.Elem().IsFloat() || elem.IsComplex()
}

// ZeroAttr returns the zero of a type for which HasZero holds.
func ZeroAttr(elem *payload.Type) payload.Attr {
	if elem.IsComplex() {
		return payload.Array(arith.Zero(elem.Part()), arith.Zero(elem.Part()))
	}
	return arith.Zero(elem)
}

// ScalarConstant builds a number, a complex number given as an array of two, or poison.
func ScalarConstant(b *payload.Builder, value payload.Attr, t *payload.Type) *payload.Value {
	spec := payload.Spec{Attrs: []payload.NamedAttr{Attr("value", value)}, Results: []*payload.Type{t}}
	switch {
	case arith.IsPoison(value):
		return b.Create("ub.poison", spec).Result(0)
	case t.IsComplex():
		return b.CreateFrom(b.Context().UnregisteredDef("complex.constant"), spec).Result(0)
	}
	return b.Constant(value)
}

// IsZero reports whether a constant is zero in every element.
func IsZero(value payload.Attr) bool {
	switch number := value.(type) {
	case payload.FloatAttr:
		return number.Value() == 0
	case *payload.ArrayAttr:
		return !slices.ContainsFunc(number.Elems(), func(part payload.Attr) bool { return !IsZero(part) })
	}
	return payload.IsSplat(value, 0)
}
