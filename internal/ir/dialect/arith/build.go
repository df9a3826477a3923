package arith

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Splat returns a number itself if t is a scalar type, and otherwise repeated to fill t.
// It is nil if number is, or if t has no constants.
func Splat(t *payload.Type, number payload.Attr) payload.Attr {
	switch {
	case number == nil || !t.IsShaped():
		return number
	case !t.IsStatic() || t.IsMemRef():
		return nil
	}
	return payload.Dense(t, number)
}

// Number returns n as an integer or float of type t, or as a splat of them; nil for other types.
func Number(t *payload.Type, n int64) payload.Attr {
	switch elem := t.Elem(); {
	case elem.IsFloat():
		return Splat(t, payload.Float(elem, float64(n)))
	case elem.IsIntOrIndex():
		return Splat(t, payload.Int(elem, n))
	}
	return nil
}

// Zero is Number(t, 0).
func Zero(t *payload.Type) payload.Attr { return Number(t, 0) }

// One is Number(t, 1).
func One(t *payload.Type) payload.Attr { return Number(t, 1) }

// CastName is the op that converts numbers of one element type to another, or "" if no single op does.
func CastName(from, to *payload.Type, unsigned bool) string {
	pick := func(ifSigned, ifUnsigned string) string {
		if unsigned {
			return ifUnsigned
		}
		return ifSigned
	}
	switch {
	case from.IsIndex() && to.IsInt(), from.IsInt() && to.IsIndex():
		return pick("arith.index_cast", "arith.index_castui")
	case from.IsInt() && to.IsFloat():
		return pick("arith.sitofp", "arith.uitofp")
	case from.IsFloat() && to.IsInt():
		return pick("arith.fptosi", "arith.fptoui")
	case from.IsInt() && to.IsInt() && from.Width() < to.Width():
		return pick("arith.extsi", "arith.extui")
	case from.IsInt() && to.IsInt() && from.Width() > to.Width():
		return "arith.trunci"
	case from.IsFloat() && to.IsFloat() && from.Width() < to.Width():
		return "arith.extf"
	case from.IsFloat() && to.IsFloat() && from.Width() > to.Width():
		return "arith.truncf"
	}
	return ""
}

// Cast converts the elements of v to the element type of to. Where no op does, it returns v.
func Cast(b *payload.Builder, v *payload.Value, to *payload.Type, unsigned bool) *payload.Value {
	name := CastName(v.Type().Elem(), to.Elem(), unsigned)
	if name == "" {
		return v
	}
	return Convert(b, name, v, v.Type().WithElem(to.Elem()))
}

// Convert makes the named cast op.
func Convert(b *payload.Builder, name string, v *payload.Value, to *payload.Type) *payload.Value {
	return b.Create(name, payload.Spec{Args: []*payload.Value{v}, Results: []*payload.Type{to}}).Result(0)
}

// Folded makes the named binary op, unless it folds.
func Folded(b *payload.Builder, name string, x, y *payload.Value) *payload.Value {
	return b.CreateOrFold(name, payload.Spec{Args: []*payload.Value{x, y}})
}

// CmpISpec describes an arith.cmpi, for CreateOrFold.
func CmpISpec(predicate string, x, y *payload.Value) payload.Spec {
	return payload.Spec{Args: []*payload.Value{x, y}, Attrs: []payload.NamedAttr{{Name: "predicate", Value: IntPredicate.Case(predicate)}}}
}

// CmpI compares integers by a predicate such as "slt".
func CmpI(b *payload.Builder, predicate string, x, y *payload.Value) *payload.Value {
	return b.Create("arith.cmpi", CmpISpec(predicate, x, y)).Result(0)
}

// CmpF compares floats by a predicate such as "olt".
func CmpF(b *payload.Builder, predicate string, x, y *payload.Value) *payload.Value {
	attrs := []payload.NamedAttr{{Name: "predicate", Value: FloatPredicate.Case(predicate)}}
	return b.Create("arith.cmpf", payload.Spec{Args: []*payload.Value{x, y}, Attrs: attrs}).Result(0)
}

// Select gives x where the condition holds, and y elsewhere.
func Select(b *payload.Builder, condition, x, y *payload.Value) *payload.Value {
	return b.Value("arith.select", condition, x, y)
}

// BinaryKernel is what the named binary op of this dialect computes on a scalar type, or nil.
func BinaryKernel(name string, t *payload.Type) Kernel {
	if compute := IntegerFuncOf(name); compute != nil {
		return compute.on(t)
	}
	for _, row := range floatTable {
		if row.name == name {
			return row.compute.on(t)
		}
	}
	return nil
}

// ScalarZero returns the zero of a type for which HasZero holds.
func ScalarZero(elem *payload.Type) payload.Attr {
	if elem.IsComplex() {
		return payload.Array(Zero(elem.Part()), Zero(elem.Part()))
	}
	return Zero(elem)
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
