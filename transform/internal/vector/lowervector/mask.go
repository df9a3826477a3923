package lowervector

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Masks lowers vector.create_mask to rank 1, and vector.constant_mask to constants.
func Masks() []*payload.Pattern {
	return []*payload.Pattern{
		unrolling("lower-create-mask", vector.CreateMaskName, lowerCreateMask),
		unrolling("lower-constant-mask", vector.ConstantMaskName, lowerConstantMask),
	}
}

// MaskedTransfers turns a vector.mask around a transfer or a gather into that op's mask operand.
func MaskedTransfers() []*payload.Pattern {
	return []*payload.Pattern{{Name: "mask-to-operand", Root: vector.MaskName, Rewrite: maskToOperand}}
}

// MaterializeMasks turns the bounds checks of 1-D transfers into masks, and 1-D masks into comparisons.
func MaterializeMasks() []*payload.Pattern {
	return []*payload.Pattern{
		unrolling("create-mask-to-comparison", vector.CreateMaskName, createMaskToComparison),
		{Name: "bounds-check-to-mask", Roots: []string{vector.TransferReadName, vector.TransferWriteName}, Rewrite: boundsCheckToMask},
		replacing("select-of-one-bit", "arith.select", selectOfOneBit),
	}
}

func lowerCreateMask(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	t := op.Result(0).Type()
	if unrollableDepth(t) == 0 {
		return nil, notUnrollable
	}
	part := vector.DropLeading(t, 1)
	inside := vector.CreateMask(b, part, op.Operands()[1:])
	outside := vector.Zero(b, part)
	return fillRows(b, vector.Zero(b, t), 1, func(i ...int64) *payload.Value {
		return arith.Select(b, arith.CmpI(b, "slt", b.Index(i[0]), op.Operand(0)), inside, outside)
	}), nil
}

func lowerConstantMask(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	t := op.Result(0).Type()
	limits := vector.MaskBounds(op)
	if t.Rank() <= 1 {
		return b.Constant(payload.Dense(t, lists.Map(lists.Iota(0, t.NumElements()), func(i int64) payload.Attr {
			return payload.Bool(i < limits[0])
		})...)), nil
	}
	if unrollableDepth(t) == 0 {
		return nil, notUnrollable
	}
	inside := vector.ConstantMask(b, vector.DropLeading(t, 1), limits[1:])
	result := vector.Zero(b, t)
	for i := range limits[0] {
		result = vector.Insert(b, inside, result, i)
	}
	return result, nil
}

// bothMasks is the lanes that a mask and another, which may be nil, both set.
func bothMasks(b *payload.Builder, mask, other *payload.Value) *payload.Value {
	if other == nil || vector.StateOf(other) == vector.AllLanes {
		return mask
	}
	return b.Value("arith.andi", mask, other)
}

func maskToOperand(rw *payload.Rewriter, op *payload.Op) error {
	masked := vector.MaskedOp(op)
	if !masked.Is(vector.TransferReadName, vector.TransferWriteName, vector.GatherName) {
		return payload.NoMatch("the masked op has no mask operand")
	}
	mask := op.Operand(0)
	own := masked.Named("mask")
	rw.SetGroup(masked, "mask", bothMasks(rw.Builder, mask, own))
	if masked.Is(vector.GatherName) {
		passthru := op.Named("passthru")
		if passthru == nil {
			passthru = vector.Zero(rw.Builder, op.Result(0).Type())
		}
		if vector.StateOf(own) != vector.AllLanes {
			passthru = arith.Select(rw.Builder, mask, masked.Named("pass_thru"), passthru)
		}
		rw.SetGroup(masked, "pass_thru", passthru)
	}
	rw.Move(masked, payload.Before(op))
	rw.ReplaceOp(op, masked)
	return nil
}

func createMaskToComparison(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	t := op.Result(0).Type().WithElem(payload.I64)
	if t.Rank() > 1 || t.IsScalable() {
		return nil, payload.NoMatch("the mask is not one fixed row")
	}
	bound := arith.Convert(b, "arith.index_cast", op.Operand(0), payload.I64)
	return arith.CmpI(b, "slt", laneNumbers(b, t), vector.Broadcast(b, bound, t)), nil
}

func boundsCheckToMask(rw *payload.Rewriter, op *payload.Op) error {
	t := vector.Transfer{Op: op}
	if !t.MayOverrun() || t.VectorType().Rank() != 1 || t.HasBroadcast() || vector.IsMasked(op) {
		return payload.NoMatch("it is no 1-D transfer that may run out of bounds")
	}
	axis := t.Axes()[0]
	room := rw.Value("arith.subi", shaped.DimValue(rw.Builder, t.Base(), axis), t.Indices()[axis])
	mask := vector.CreateMask(rw.Builder, vector.MaskType(t.VectorType()), []*payload.Value{room})
	rw.SetGroup(op, "mask", bothMasks(rw.Builder, mask, t.Mask()))
	rw.SetAttr(op, "in_bounds", vector.BoolArray([]bool{true}))
	return nil
}

func selectOfOneBit(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	t := op.Result(0).Type()
	if t != payload.VectorOf([]int64{1}, payload.I1) || op.Operand(0).Type().IsVector() ||
		vector.StateOf(op.Operand(1)) != vector.AllLanes || vector.StateOf(op.Operand(2)) != vector.NoLanes {
		return nil, payload.NoMatch("it does not turn a condition into a one-lane mask")
	}
	return vector.Broadcast(b, op.Operand(0), t), nil
}
