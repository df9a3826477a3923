package vector

import (
	"github.com/tinytile/tinytile/payload"
)

// CreateMask builds the mask that is set below a bound in each dimension.
func CreateMask(b *payload.Builder, t *payload.Type, bounds []*payload.Value) *payload.Value {
	return build(b, CreateMaskName, t, bounds)
}

// ConstantMask is CreateMask for constant bounds.
func ConstantMask(b *payload.Builder, t *payload.Type, bounds []int64) *payload.Value {
	return build(b, ConstantMaskName, t, nil, attr("mask_dim_sizes", payload.I64s(bounds)))
}

// MaskBounds is the bounds of a vector.constant_mask.
func MaskBounds(op *payload.Op) []int64 { return op.Ints("mask_dim_sizes") }

// Masked moves a new op, which has no uses yet, into a vector.mask in its place, and returns
// that. With a nil mask it returns op. passthru may be nil.
func Masked(b *payload.Builder, op *payload.Op, mask, passthru *payload.Value) *payload.Op {
	if mask == nil {
		return op
	}
	body := payload.NewBlock()
	masking := b.At(payload.Before(op)).Create(MaskName, payload.Spec{
		Args: present(mask, passthru), Results: op.ResultTypes(), Regions: []*payload.Region{payload.NewRegion(body)},
	})
	b.Rewriter().Move(op, payload.AtEnd(body))
	b.At(payload.AtEnd(body)).Create(YieldName, payload.Spec{Args: op.Results()})
	return masking
}

// MaskedValue is Masked for the op of a value, with no passthru.
func MaskedValue(b *payload.Builder, v, mask *payload.Value) *payload.Value {
	return Masked(b, v.Op(), mask, nil).Result(0)
}

// Masking returns the vector.mask around an op, and its mask; without one, the op itself and nil.
func Masking(op *payload.Op) (root *payload.Op, mask *payload.Value) {
	if parent := op.Parent(); parent.Is(MaskName) {
		return parent, parent.Operand(0)
	}
	return op, nil
}

// IsMasked reports whether an op stands in a vector.mask.
func IsMasked(op *payload.Op) bool { return op.Parent().Is(MaskName) }

// MaskedOp returns the op in a vector.mask, or nil if it is empty.
func MaskedOp(masking *payload.Op) *payload.Op {
	if first := masking.Body().First(); !first.Is(YieldName) {
		return first
	}
	return nil
}
