package canon

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var tosaPatterns = []*payload.Pattern{
	{Name: "tosa-clamp-to-everything", Root: "tosa.clamp", Rewrite: dropWideClamp},
	{Name: "tosa-merge-clamps", Root: "tosa.clamp", Rewrite: mergeTosaClamps},
	{Name: "tosa-merge-transposes", Root: "tosa.transpose", Rewrite: mergeTosaTransposes},
	{Name: "tosa-transpose-as-reshape", Root: "tosa.transpose", Rewrite: tosaTransposeAsReshape},
	{Name: "tosa-absorb-pad", Roots: []string{"tosa.conv2d", "tosa.depthwise_conv2d"}, Rewrite: absorbTosaPad},
	{Name: "tosa-pool-of-one", Root: "tosa.max_pool2d", Rewrite: dropPoolOfOne},
	{Name: "tosa-slice-of-concat", Root: "tosa.slice", Rewrite: sliceOfTosaConcat},
}

// clamp(x, least, greatest) => x
func dropWideClamp(rw *payload.Rewriter, op *payload.Op) error {
	var least, greatest payload.Attr
	t := op.Operand(0).Type()
	switch elem := t.Elem(); {
	case elem.IsFloat():
		least = payload.Float(elem, math.Inf(-1))
		greatest = payload.Float(elem, math.Inf(1))
	case elem.IsInt() && elem.Width() <= 64:
		low, high := tosa.Range(elem.Width(), elem.Signedness() == payload.Unsigned)
		least = payload.Int(elem, low)
		greatest = payload.Int(elem, high)
	}
	if op.Attr("min_val") != least || op.Attr("max_val") != greatest || tosa.IgnoresNaN(op) || t != op.Result(0).Type() {
		return payload.NoMatch("the clamp may change an element")
	}
	rw.Replace(op, op.Operand(0))
	return nil
}

// clamp(clamp(x)) => clamp(x), to the part that the ranges share
func mergeTosaClamps(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).DefinedBy(op.Name())
	if inner == nil || inner.Attr("nan_mode") != op.Attr("nan_mode") {
		return payload.NoMatch("the operand is no clamp of the same kind")
	}
	least := op.Attr("min_val")
	greatest := op.Attr("max_val")
	if tosa.AtMost(least, inner.Attr("min_val")) {
		least = inner.Attr("min_val")
	}
	if tosa.AtMost(inner.Attr("max_val"), greatest) {
		greatest = inner.Attr("max_val")
	}
	if !tosa.AtMost(least, greatest) {
		return payload.NoMatch("the ranges do not meet")
	}
	rw.SetOperand(op, 0, inner.Operand(0))
	rw.SetAttr(op, "min_val", least)
	rw.SetAttr(op, "max_val", greatest)
	return nil
}

// transpose(transpose(x)) => transpose(x)
func mergeTosaTransposes(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).DefinedBy(op.Name())
	if inner == nil || !tosa.HasRankedOperands(op) || !tosa.HasRankedOperands(inner) {
		return payload.NoMatch("the operand is no transpose")
	}
	rw.SetOperand(op, 0, inner.Operand(0))
	rw.SetAttr(op, "perms", payload.DenseInts(payload.I32, lists.Pick(inner.Ints("perms"), op.Ints("perms"))))
	return nil
}

// transpose(x) => reshape(x), if only dimensions of size 1 move
func tosaTransposeAsReshape(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	t := op.Result(0).Type()
	if !source.Type().IsRanked() || !t.IsRanked() || t.NumDynamic() > 1 || source.DefinedBy(op.Name()) != nil ||
		slices.ContainsFunc(op.Result(0).Users(), func(user *payload.Op) bool { return user.Is(op.Name()) }) {
		return payload.NoMatch("the shape is open, or transposes are yet to be merged")
	}
	if !slices.IsSorted(slices.DeleteFunc(op.Ints("perms"), func(dim int64) bool { return source.Type().Dim(int(dim)) == 1 })) {
		return payload.NoMatch("elements move")
	}
	rw.Replace(op, tosa.Reshape(rw.Builder, source, t.Shape()...))
	return nil
}

// conv(pad(x)) => conv(x), if the pad is in height and width, with the zero point
func absorbTosaPad(rw *payload.Rewriter, op *payload.Op) error {
	pad := op.Operand(0).DefinedBy("tosa.pad")
	if pad == nil || tosa.Splat(pad.Operand(2)) == nil || tosa.Splat(pad.Operand(2)) != tosa.Splat(op.Named("input_zp")) {
		return payload.NoMatch("the input is not padded with its zero point")
	}
	amounts, _ := tosa.Ints(pad.Operand(1))
	if len(amounts) != 8 || amounts[0]|amounts[1]|amounts[6]|amounts[7] != 0 {
		return payload.NoMatch("the batch or the channels are padded")
	}
	sums := op.Ints("pad")
	for i := range sums {
		sums[i] += amounts[2+i]
	}
	rw.SetOperand(op, 0, pad.Operand(0))
	rw.SetAttr(op, "pad", payload.I64s(sums))
	return nil
}

// max_pool2d(x) => x, on a single pixel
func dropPoolOfOne(rw *payload.Rewriter, op *payload.Op) error {
	if t := op.Operand(0).Type(); t != op.Result(0).Type() || !t.IsStatic() || t.Dim(1)*t.Dim(2) != 1 || tosa.IgnoresNaN(op) {
		return payload.NoMatch("a window has several elements")
	}
	rw.Replace(op, op.Operand(0))
	return nil
}

// slice(concat(..., x, ...)) => slice(x), if it lies within x
func sliceOfTosaConcat(rw *payload.Rewriter, op *payload.Op) error {
	concat := op.Operand(0).DefinedBy("tosa.concat")
	t := op.Result(0).Type()
	starts, constant := tosa.Ints(op.Operand(1))
	if concat == nil || !constant || !t.IsStatic() || len(starts) != t.Rank() {
		return payload.NoMatch("it is no static slice of a concat")
	}
	axis := int(concat.Int("axis"))
	for _, part := range concat.Operands() {
		if !part.Type().IsStatic() || starts[axis] < 0 {
			break
		}
		if starts[axis]+t.Dim(axis) <= part.Type().Dim(axis) {
			rw.SetOperand(op, 0, part)
			rw.SetOperand(op, 1, tosa.Shape(rw.Builder, starts...))
			rw.SetOperand(op, 2, tosa.Shape(rw.Builder, t.Shape()...))
			return nil
		}
		starts[axis] -= part.Type().Dim(axis)
	}
	return payload.NoMatch("the slice spans several operands")
}
