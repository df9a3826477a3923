// Package constants does at build time what a payload would do to its constant tensors on every call.
// It works on their bytes, so that a model's weights take about as long as copying them.
package constants

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// elements returns the contents of a constant tensor, or of a reshape of one.
func elements(v *payload.Value) (payload.DenseAttr, bool) {
	t := v.Type()
	if !t.IsTensor() || !t.IsStatic() || t.Encoding() != nil {
		return payload.DenseAttr{}, false
	}
	if reshape := v.DefinedBy(tensor.ExpandShapeName, tensor.CollapseShapeName); reshape != nil {
		dense, ok := elements(reshape.Operand(0))
		return dense.Reshape(t), ok
	}
	switch value := v.Constant().(type) {
	case payload.DenseAttr:
		return value, true
	case payload.ResourceAttr:
		return value.Dense()
	}
	return payload.DenseAttr{}, false
}

// rowMajor gives the strides, in bytes, of a tensor type.
func rowMajor(t *payload.Type) []int {
	strides := make([]int, t.Rank())
	stride := payload.ElemBytes(t.Elem())
	for dim, size := range slices.Backward(t.Shape()) {
		strides[dim] = stride
		stride *= int(size)
	}
	return strides
}

// stridesOf is rowMajor for the bytes that are stored, of which a splat has one element.
func stridesOf(dense payload.DenseAttr) []int {
	if dense.IsSplat() {
		return make([]int, dense.Type().Rank())
	}
	return rowMajor(dense.Type())
}

// A strided copy moves a box of elements. Its strides are in bytes.
type stridedCopy struct {
	shape    []int64
	to, from []int
	size     int // Of an element.
}

func (c stridedCopy) run(to []byte, from string) {
	switch {
	case len(c.shape) == 0:
		copy(to[:c.size], from)
	case len(c.shape) > 1:
		inner := stridedCopy{c.shape[1:], c.to[1:], c.from[1:], c.size}
		for i := range int(c.shape[0]) {
			inner.run(to[i*c.to[0]:], from[i*c.from[0]:])
		}
	case c.to[0] == c.size && c.from[0] == c.size:
		copy(to[:int(c.shape[0])*c.size], from)
	default:
		for i := range int(c.shape[0]) {
			copy(to[i*c.to[0]:][:c.size], from[i*c.from[0]:])
		}
	}
}
