package tosa

import (
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/payload"
)

// Build makes an operator whose result has these elements, and the shape that its operands imply.
func Build(b *payload.Builder, name string, elem *payload.Type, operands []*payload.Value, attrs ...payload.NamedAttr) *payload.Value {
	op := b.Create(name, payload.Spec{Args: operands, Results: []*payload.Type{payload.UnrankedTensorOf(elem)}, Attrs: attrs})
	b.Rewriter().SetType(op.Result(0), RefinedType(op))
	return op.Result(0)
}

// Constant makes a tosa.const.
func Constant(b *payload.Builder, values payload.Attr) *payload.Value {
	return materialize(b, values, payload.TypeOfAttr(values))
}

func materialize(b *payload.Builder, values payload.Attr, t *payload.Type) *payload.Value {
	return b.Create(ConstName, payload.Spec{Results: []*payload.Type{t}, Attrs: []payload.NamedAttr{{Name: "values", Value: values}}}).
		Result(0)
}

func shapeType(rank int) *payload.Type { return payload.DialectType("tosa.shape", strconv.Itoa(rank)) }

// Shape makes a tosa.const_shape, with -1 for each dynamic size.
func Shape(b *payload.Builder, sizes ...int64) *payload.Value {
	elems := make([]payload.Attr, len(sizes))
	for i, size := range sizes {
		if size == payload.Dynamic {
			size = -1
		}
		elems[i] = payload.Int(payload.Index, size)
	}
	values := payload.Dense(payload.TensorOf([]int64{int64(len(sizes))}, payload.Index), elems...)
	attrs := []payload.NamedAttr{{Name: "values", Value: values}}
	return b.Create(ConstShapeName, payload.Spec{Results: []*payload.Type{shapeType(len(sizes))}, Attrs: attrs}).Result(0)
}

// Reshape makes a tosa.reshape to a shape with at most one dynamic size.
func Reshape(b *payload.Builder, v *payload.Value, shape ...int64) *payload.Value {
	t := payload.TensorOf(shape, v.Type().Elem())
	return b.Create("tosa.reshape", payload.Spec{Args: []*payload.Value{v, Shape(b, shape...)}, Results: []*payload.Type{t}}).Result(0)
}

// Transpose makes a tosa.transpose.
func Transpose(b *payload.Builder, v *payload.Value, perms ...int64) *payload.Value {
	return Build(b, "tosa.transpose", v.Type().Elem(), []*payload.Value{v},
		payload.NamedAttr{Name: "perms", Value: payload.DenseInts(payload.I32, perms)})
}

// Elements returns the elements of a constant.
func Elements(v *payload.Value) (payload.DenseAttr, bool) {
	if resource, ok := v.Constant().(payload.ResourceAttr); ok {
		return resource.Dense()
	}
	dense, ok := v.Constant().(payload.DenseAttr)
	return dense, ok
}

// Ints returns the numbers of a constant shape or tensor of integers.
func Ints(v *payload.Value) ([]int64, bool) {
	dense, ok := Elements(v)
	if !ok {
		return nil, false
	}
	return payload.IntsOf(dense), true
}

// Splat returns the one number of which a constant consists, or nil.
func Splat(v *payload.Value) payload.Attr {
	if dense, ok := Elements(v); ok && (dense.IsSplat() || dense.Len() == 1) {
		return dense.At(0)
	}
	return nil
}

// IsZero reports whether v is a constant of zeros, of either sign.
func IsZero(v *payload.Value) bool {
	switch number := Splat(v).(type) {
	case payload.FloatAttr:
		return number.Value() == 0
	case payload.IntAttr:
		return number.Value == 0
	}
	return false
}

// IgnoresNaN reports whether an op on floats passes over NaNs instead of propagating them.
func IgnoresNaN(op *payload.Op) bool {
	return op.Def().AttrSlot("nan_mode") != nil && op.Text("nan_mode") == "IGNORE" && op.Operand(0).Type().Elem().IsFloat()
}

// Data returns the operands of an elementwise op that broadcast against each other: not its zero points or shift.
func Data(op *payload.Op) []*payload.Value {
	count := slices.IndexFunc(op.Def().Operands, func(slot payload.Slot) bool { return slot.Type == &scalarOnly })
	if count < 0 {
		return op.Operands()
	}
	return op.Operands()[:count]
}

// Range returns the least and the greatest integer of a width of at most 64 bits, as their bits.
func Range(width int, unsigned bool) (least, greatest int64) {
	if unsigned {
		return 0, 1<<width - 1
	}
	return -1 << (width - 1), 1<<(width-1) - 1
}
