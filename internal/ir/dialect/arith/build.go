package arith

import (
	"math"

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

// IsCombiner reports whether the named op can combine the elements of a reduction in any order.
func IsCombiner(name string) bool {
	return Neutral(name, payload.F32) != nil || Neutral(name, payload.I32) != nil
}

// NeutralFor is the neutral element of a combiner. It is finite if the combiner assumes that its operands are.
func NeutralFor(combiner *payload.Op) payload.Attr {
	neutral := Neutral(combiner.Name(), combiner.Result(0).Type())
	if number, ok := neutral.(payload.FloatAttr); ok && math.IsInf(number.Value(), 0) && HasFlag(combiner, "fastmath", "ninf") {
		number.Bits-- // The finite number next to an infinity.
		return number
	}
	return neutral
}

// Neutral returns the constant of type t that the named op leaves its other operand alone with,
// or nil if the op is no combiner for that type. As in MLIR, it is +0 for addf and NaN for maxnumf and minnumf.
func Neutral(name string, t *payload.Type) payload.Attr {
	elem := t.Elem()
	if elem.IsFloat() {
		switch name {
		case "arith.addf":
			return Zero(t)
		case "arith.mulf":
			return One(t)
		case "arith.maximumf":
			return Splat(t, payload.Float(elem, math.Inf(-1)))
		case "arith.minimumf":
			return Splat(t, payload.Float(elem, math.Inf(1)))
		case "arith.maxnumf":
			return Splat(t, Word(-1<<51).Attr(elem)) // The quiet NaN whose sign is set.
		case "arith.minnumf":
			return Splat(t, quietNaN.Attr(elem))
		}
		return nil
	}
	switch name {
	case "arith.addi", "arith.ori", "arith.xori", "arith.maxui":
		return Zero(t)
	case "arith.muli":
		return One(t)
	case "arith.andi", "arith.minui":
		return Number(t, -1)
	}
	switch {
	case !FitsWord(elem):
		return nil
	case name == "arith.maxsi":
		return Number(t, -1<<(elem.Width()-1))
	case name == "arith.minsi":
		return Number(t, 1<<(elem.Width()-1)-1)
	}
	return nil
}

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
