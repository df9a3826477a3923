// Package tensorfold holds the rewrites of tensor ops that are not canonical, since they pay off
// only at some points of a schedule.
package tensorfold

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

const (
	errOtherProducer = payload.NoMatch("its operand comes from another kind of op")
)

var insertions = []string{tensor.InsertSliceName, "tensor.parallel_insert_slice"}

// FoldEmpty replaces slices, reshapes and concatenations of tensor.empty by a tensor.empty.
func FoldEmpty(singleUseOnly bool) []*payload.Pattern {
	return []*payload.Pattern{{
		Name: "part-of-empty", Roots: []string{tensor.ExtractSliceName, tensor.ExpandShapeName, tensor.CollapseShapeName, "tensor.concat"},
		Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			for _, v := range op.Operands() {
				if v.Type().IsTensor() &&
					(v.DefinedBy("tensor.empty") == nil || singleUseOnly && v.OnlyUse() == nil && !op.Is("tensor.concat")) {
					return errOtherProducer
				}
			}
			t := op.Result(0).Type()
			sizes, _ := shaped.ResultSizes(rw.Builder, op.Result(0))
			rw.Replace(op, tensor.EmptyOf(rw.Builder, t, shaped.SizesFor(rw.Builder, t, sizes)...))
			return nil
		},
	}}
}

// DecomposeConcat replaces each tensor.concat by insertions into a tensor.empty.
func DecomposeConcat() []*payload.Pattern {
	return []*payload.Pattern{{Name: "decompose-concat", Root: "tensor.concat", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		b := rw.Builder
		along := op.Int("dim")
		t := op.Result(0).Type()
		var parts []shaped.Slice
		end := payload.Static(0)
		for _, input := range op.Operands() {
			part := shaped.Whole(shaped.Sizes(b, input))
			part.Offsets[along] = end
			end = affine.Add(b, end, part.Sizes[along])
			parts = append(parts, part)
		}
		sizes := slices.Clone(parts[0].Sizes)
		sizes[along] = end
		joined := tensor.Empty(b, sizes, t.Elem())
		for i, part := range parts {
			joined = tensor.InsertSlice(b, op.Operand(i), joined, part)
		}
		rw.Replace(op, tensor.Cast(b, joined, t))
		return nil
	}}}
}

// ResolveDims replaces the size of a result by what its op computes it from.
func ResolveDims() []*payload.Pattern {
	return []*payload.Pattern{{Name: "dim-of-result", Roots: []string{"tensor.dim", "memref.dim"},
		Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			source := op.Operand(0)
			if loop := (scf.Loop{Op: source.Owner()}); loop.Is(scf.ForallName) && source.IsArg() {
				rw.SetOperand(op, 0, loop.Inits()[source.Index()-loop.Rank()])
				return nil
			}
			dim, ok := shaped.DimIndex(op)
			if !ok || !shaped.HasResultShapes(source) {
				return errOtherProducer
			}
			rw.Replace(op, rw.IndexValue(shaped.ResultDim(rw.Builder, source, dim)))
			return nil
		}}}
}

// A constant of more elements than this costs more to carry than to compute.
const mostConstantElements = 1 << 24

// AsConstant evaluates tensor.generate and tensor.pad of constants. Unless aggressive, it leaves
// the pad of a constant that has other users.
func AsConstant(aggressive bool) []*payload.Pattern {
	return []*payload.Pattern{{Name: "as-constant", Roots: []string{"tensor.generate", tensor.PadName},
		Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			t := op.Result(0).Type()
			value := op.Body().Last().Operand(0).Constant()
			p, isPad := payload.As[tensor.PadOp](op)
			if isPad {
				t = tensor.Padding{Low: shaped.FoldedSizes(p.Low()), High: shaped.FoldedSizes(p.High())}.Type(p.Source().Type())
			}
			if !t.IsStatic() || value == nil || arith.IsPoison(value) ||
				!t.Elem().IsIntOrIndex() && !t.Elem().IsFloat() || op.Access() != 0 {
				return payload.NoMatch("its shape or its elements are not constant")
			}
			constant := payload.Dense(t, value)
			if isPad {
				source, isDense := p.Source().Constant().(payload.DenseAttr)
				low := shaped.ShapeOf(shaped.FoldedSizes(p.Low()))
				high := shaped.ShapeOf(shaped.FoldedSizes(p.High()))
				if !isDense || p.NoFold() || slices.Min(slices.Concat(low, high, []int64{0})) < 0 ||
					t.NumElements() > mostConstantElements ||
					!aggressive && p.Source().OnlyUse() == nil {
					return payload.NoMatch("it does not pad a constant of its own by constant amounts")
				}
				constant = padded(source, t, low, value)
			}
			rw.Replace(op, tensor.Cast(rw.Builder, rw.Constant(constant), op.Result(0).Type()))
			return nil
		}}}
}

func padded(source payload.DenseAttr, t *payload.Type, low []int64, value payload.Attr) payload.DenseAttr {
	elems := slices.Repeat([]payload.Attr{value}, int(t.NumElements()))
	for i := range source.Len() {
		position := vector.Delinearize(int64(i), source.Type().Shape())
		for dim := range position {
			position[dim] += low[dim]
		}
		elems[vector.Linearize(position, t.Shape())] = source.At(i)
	}
	return payload.Dense(t, elems...)
}
