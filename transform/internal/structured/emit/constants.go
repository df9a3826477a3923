package emit

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// Zero builds the zero of an element type, or returns nil if that has none.
func Zero(b *payload.Builder, elem *payload.Type) *payload.Value {
	if !HasZero(elem) {
		return nil
	}
	return ScalarConstant(b, arith.ScalarZero(elem), elem)
}

// HasZero reports whether an element type is a number.
func HasZero(elem *payload.Type) bool {
	return elem.Elem().IsIntOrIndex() || elem.Elem().IsFloat() || elem.IsComplex()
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
