package tensorfold

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// replaceInsertion replaces either kind of insertion by one of another source and slice.
func replaceInsertion(rw *payload.Rewriter, op *payload.Op, source *payload.Value, slice shaped.Slice) error {
	spec := slice.Spec(nil, source, op.Operand(1))
	spec.Results = op.ResultTypes()
	rw.ReplaceWithNew(op, op.Name(), spec)
	return nil
}

// onlyAddsUnitDims reports whether an insertion replaces all of its destination.
func onlyAddsUnitDims(insert tensor.InsertSliceOp) bool {
	slice := insert.Slice()
	for dim, size := range slice.Sizes {
		if !bounds.IsDim(size, insert.Dest(), dim) {
			return false
		}
	}
	return shaped.AllAre(slice.Offsets, 0) && slice.HasUnitStrides()
}

// FoldInsertions merges an insertion into a tensor with the insertion of that tensor, where the first fills it.
func FoldInsertions() []*payload.Pattern {
	return []*payload.Pattern{{Name: "insert-of-insert", Roots: insertions, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		outer := tensor.InsertSliceOp{Op: op}
		inner, ok := payload.As[tensor.InsertSliceOp](outer.Source().Op())
		if !ok || !outer.Slice().HasUnitStrides() || !inner.Slice().HasUnitStrides() {
			return errOtherProducer
		}
		if !slices.Equal(shaped.Kept(outer.Slice().Sizes, outer.Dropped()), inner.Slice().Sizes) {
			return payload.NoMatch("the first insertion may leave elements of its destination")
		}
		b := rw.Builder
		if op.NumResults() == 0 {
			b = rw.At(payload.Before(op.Parent()))
		}
		return replaceInsertion(rw, op, inner.Source(), outer.Slice().Compose(b, outer.Dropped(), inner.Slice()))
	}}}
}

// MergeSlices merges a slice of a slice, and an insertion of an insertion that only adds unit dimensions.
func MergeSlices() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "extract-of-extract", Root: tensor.ExtractSliceName, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			first, ok := payload.As[tensor.ExtractSliceOp](op.Operand(0).Op())
			if !ok {
				return errOtherProducer
			}
			slice := first.Slice().Compose(rw.Builder, first.Dropped(), shaped.SliceOf(op))
			rw.Replace(op, tensor.ExtractSliceAs(rw.Builder, first.Source(), slice, op.Result(0).Type()))
			return nil
		}},
		{Name: "insert-of-unit-dims", Roots: insertions, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			first, ok := payload.As[tensor.InsertSliceOp](op.Operand(0).Op())
			if !ok || !first.Slice().Covers(first.Dest().Type().Shape()) || !shaped.SliceOf(op).HasUnitStrides() {
				return errOtherProducer
			}
			return replaceInsertion(rw, op, first.Source(), shaped.SliceOf(op))
		}},
	}
}

// DropRankExpansions removes insertions that only add unit dimensions, next to a slice that drops them.
func DropRankExpansions() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "extract-of-added-dims", Root: tensor.ExtractSliceName, Rewrite: extractOfAddedDims},
		{Name: "added-dims-of-extract", Root: tensor.InsertSliceName, Rewrite: addedDimsOfExtract},
	}
}

func extractOfAddedDims(rw *payload.Rewriter, op *payload.Op) error {
	extract := tensor.ExtractSliceOp{Op: op}
	insert, ok := payload.As[tensor.InsertSliceOp](extract.Source().Op())
	if !ok || extract.Source().OnlyUse() == nil || !onlyAddsUnitDims(insert) {
		return errOtherProducer
	}
	added := insert.Dropped()
	dropped := extract.Dropped()
	slice := extract.Slice()
	for dim := range added {
		if added[dim] && !dropped[dim] {
			return payload.NoMatch("the slice keeps an added dimension")
		}
	}
	slice = shaped.Slice{
		Offsets: shaped.Kept(slice.Offsets, added), Sizes: shaped.Kept(slice.Sizes, added), Strides: shaped.Kept(slice.Strides, added),
	}
	rw.Replace(op, tensor.ExtractSliceAs(rw.Builder, insert.Source(), slice, op.Result(0).Type()))
	return nil
}

func addedDimsOfExtract(rw *payload.Rewriter, op *payload.Op) error {
	insert := tensor.InsertSliceOp{Op: op}
	t := op.Result(0).Type()
	extract, ok := payload.As[tensor.ExtractSliceOp](insert.Source().Op())
	if !ok || insert.Source().OnlyUse() == nil || !onlyAddsUnitDims(insert) {
		return errOtherProducer
	}
	return resliceAs(rw, op, extract, t)
}

// resliceAs replaces op by the slice of extract with another choice of unit dimensions.
func resliceAs(rw *payload.Rewriter, op *payload.Op, extract tensor.ExtractSliceOp, t *payload.Type) error {
	if _, ok := shaped.RankReduction(extract.Ints("static_sizes"), t.Shape()); !ok {
		return payload.NoMatch("the slice cannot have that shape")
	}
	rw.Replace(op, tensor.ExtractSliceAs(rw.Builder, extract.Source(), extract.Slice(), t))
	return nil
}

// FoldReshapes folds the reshapes that only add or drop unit dimensions into the slices next to them.
func FoldReshapes() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "reshape-of-extract", Roots: []string{tensor.ExpandShapeName, tensor.CollapseShapeName},
			Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
				extract, ok := payload.As[tensor.ExtractSliceOp](op.Operand(0).Op())
				t := op.Result(0).Type()
				if !ok || !changesOnlyUnitDims(op) || op.Is(tensor.CollapseShapeName) && op.Operand(0).OnlyUse() == nil ||
					op.Is(tensor.ExpandShapeName) && t.Rank() != extract.Source().Type().Rank() {
					return errOtherProducer
				}
				return resliceAs(rw, op, extract, t)
			}},
		{Name: "insert-of-reshape", Roots: insertions, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			reshape := op.Operand(0).DefinedBy(tensor.ExpandShapeName, tensor.CollapseShapeName)
			if reshape == nil || !changesOnlyUnitDims(reshape) ||
				reshape.Is(tensor.CollapseShapeName) && !slices.Equal(reshape.Operand(0).Type().Shape(), op.Ints("static_sizes")) {
				return errOtherProducer
			}
			rw.SetOperand(op, 0, reshape.Operand(0))
			return nil
		}},
	}
}

func changesOnlyUnitDims(reshape *payload.Op) bool {
	long := reshape.Operand(0).Type()
	short := reshape.Result(0).Type()
	if reshape.Is(tensor.ExpandShapeName) {
		long, short = short, long
	}
	_, ok := shaped.RankReduction(long.Shape(), short.Shape())
	return ok
}
