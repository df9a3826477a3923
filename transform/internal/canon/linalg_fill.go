package canon

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// FillPatterns simplify the users of a linalg.fill.
var FillPatterns = []*payload.Pattern{
	{Name: "rearrange-fills", Roots: []string{"tensor.concat", "tensor.expand_shape", "tensor.collapse_shape"}, Rewrite: rearrangeFills},
	{Name: "move-of-fill", Roots: []string{linalg.CopyName, linalg.TransposeName, linalg.PackName}, Rewrite: moveOfFill},
	{Name: "copy-over-fill", Root: linalg.CopyName, Rewrite: copyOverFill},
	{Name: "extract-of-fill", Root: "tensor.extract", Rewrite: extractOfFill},
	{Name: "pad-of-fill", Root: tensor.PadName, Rewrite: padOfFill},
	{Name: "insert-pad-into-fill", Root: "tensor.insert_slice", Rewrite: insertPadIntoFill},
}

const notAFill = payload.NoMatch("its operand is not a fill of the right value")

// filledWith is the scalar of the linalg.fill that gives v, or nil.
func filledWith(v *payload.Value) *payload.Value {
	if fill := v.DefinedBy(linalg.FillName); fill != nil {
		return fill.Operand(0)
	}
	return nil
}

func isSameScalar(a, b *payload.Value) bool {
	return a != nil && b != nil && (a == b || a.Constant() != nil && a.Constant() == b.Constant())
}

// reshape(fill(v, x)) => fill(v, reshape(x)), and likewise for a concatenation.
func rearrangeFills(rw *payload.Rewriter, op *payload.Op) error {
	value := filledWith(op.Operand(0))
	if value == nil {
		return notAFill
	}
	spec := op.Spec()
	for i, source := range spec.Operands[0] {
		if !isSameScalar(filledWith(source), value) {
			return notAFill
		}
		spec.Operands[0][i] = source.Op().Operand(1)
	}
	rw.ReplaceOp(op, linalg.Fill(rw.Builder, value, rw.Create(op.Name(), spec).Result(0)).Op)
	return nil
}

// transpose(fill(v), out) => fill(v, out), and likewise for a copy or a pack.
func moveOfFill(rw *payload.Rewriter, op *payload.Op) error {
	value := filledWith(op.Operand(0))
	dest := op.Operand(1)
	if value == nil || value.Type() != dest.Type().Elem() {
		return notAFill
	}
	if pack, ok := linalg.AsPack(op); ok && (dest.OnlyUse() == nil || pack.Padding() != nil && !isSameScalar(pack.Padding(), value)) {
		return payload.NoMatch("it pads with another value, or shares its destination")
	}
	rw.ReplaceOp(op, linalg.Fill(rw.Builder, value, dest).Op)
	return nil
}

func copyOverFill(rw *payload.Rewriter, op *payload.Op) error {
	fill := op.Operand(1).DefinedBy(linalg.FillName)
	if fill == nil {
		return notAFill
	}
	rw.SetOperand(op, 1, fill.Operand(1))
	return nil
}

func extractOfFill(rw *payload.Rewriter, op *payload.Op) error {
	value := filledWith(op.Operand(0))
	if value == nil {
		return notAFill
	}
	rw.Replace(op, value)
	return nil
}

func padOfFill(rw *payload.Rewriter, op *payload.Op) error {
	pad := tensor.PadOp{Op: op}
	t := op.Result(0).Type()
	value := filledWith(pad.Source())
	if value == nil || value != pad.ConstantValue() {
		return notAFill
	}
	sizes, _ := shaped.ResultSizes(rw.Builder, op.Result(0))
	replaceCasting(rw, op, linalg.Fill(rw.Builder, value, tensor.Empty(rw.Builder, sizes, t.Elem())).Op)
	return nil
}

// insert_slice(pad(x, v), fill(v)) => insert_slice(x, fill(v)), also past insertions elsewhere.
func insertPadIntoFill(rw *payload.Rewriter, op *payload.Op) error {
	insert := tensor.InsertSliceOp{Op: op}
	pad, ok := payload.As[tensor.PadOp](insert.Source().Op())
	if !ok || insert.IsRankReducing() {
		return payload.NoMatch("it does not insert a whole pad")
	}
	slice := insert.Slice()
	base := insert.Dest()
	for earlier := base.DefinedBy(op.Name()); earlier != nil &&
		areSlicesApart(slice, shaped.SliceOf(earlier)); earlier = base.DefinedBy(op.Name()) {
		base = earlier.Operand(1)
	}
	if value := filledWith(base); value == nil || value != pad.ConstantValue() {
		return notAFill
	}
	for i, low := range pad.Low() {
		slice.Offsets[i] = affine.Apply(rw.Builder, affine.D(0).Mul(affine.S(0)).Add(affine.D(1)), low, slice.Offsets[i], slice.Strides[i])
	}
	slice.Sizes = shaped.Sizes(rw.Builder, pad.Source())
	rw.Replace(op, tensor.InsertSlice(rw.Builder, pad.Source(), insert.Dest(), slice))
	return nil
}

func areSlicesApart(a, b shaped.Slice) bool {
	span := func(s shaped.Slice, dim int) (first, last int64, ok bool) {
		offset := s.Offsets[dim]
		size := s.Sizes[dim]
		stride := s.Strides[dim]
		return offset.Const, offset.Const + (size.Const-1)*stride.Const, offset.Value == nil &&
			size.Value == nil && stride.Value == nil && stride.Const > 0
	}
	for dim := range a.Offsets {
		firstA, lastA, okA := span(a, dim)
		firstB, lastB, okB := span(b, dim)
		if okA && okB && (lastA < firstB || lastB < firstA) {
			return true
		}
	}
	return false
}
