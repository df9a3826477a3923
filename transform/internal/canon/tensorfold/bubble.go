package tensorfold

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

const errNotContiguous = payload.NoMatch("the slice is not known to be one box of the source")

// BubbleUpSlices takes a slice of a reshape before the reshape instead.
func BubbleUpSlices() []*payload.Pattern {
	return []*payload.Pattern{{Name: "slice-before-reshape", Root: tensor.ExtractSliceName,
		Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			extract := tensor.ExtractSliceOp{Op: op}
			reshape := extract.Source().DefinedBy(tensor.ExpandShapeName, tensor.CollapseShapeName)
			if reshape == nil || extract.IsRankReducing() || !extract.Slice().HasUnitStrides() {
				return errOtherProducer
			}
			swap := sliceBeforeCollapse
			if reshape.Is(tensor.ExpandShapeName) {
				swap = sliceBeforeExpand
			}
			var swapped *payload.Value
			err := rw.Try(func() (err error) {
				swapped, err = swap(rw.Builder, reshape, extract.Slice())
				return err
			})
			if err == nil {
				rw.Replace(op, tensor.Cast(rw.Builder, swapped, op.Result(0).Type()))
			}
			return err
		}}}
}

// In each group, the slice must be unit sizes, then any one size, then whole dimensions.
func sliceBeforeExpand(b *payload.Builder, expand *payload.Op, slice shaped.Slice) (*payload.Value, error) {
	groups := shaped.ReassociationOf(expand)
	extents := shaped.OutputShape(expand)
	var offsets, sizes []payload.Mixed
	for _, group := range groups {
		size := payload.Static(1)
		spread := false
		for _, dim := range group {
			if spread && (!slice.Offsets[dim].Is(0) || !bounds.Equal(slice.Sizes[dim], extents[dim])) {
				return nil, errNotContiguous
			}
			spread = spread || !slice.Sizes[dim].Is(1)
			size = affine.Mul(b, size, slice.Sizes[dim])
		}
		start := affine.Linearize(b, b.IndexValues(shaped.InGroup(slice.Offsets, group)), shaped.InGroup(extents, group), true)
		offsets = append(offsets, start.Mixed())
		sizes = append(sizes, size)
	}
	t := tensor.SliceType(expand.Result(0).Type(), slice.Sizes)
	part := tensor.ExtractSlice(b, expand.Operand(0), shaped.UnitSlice(offsets, sizes))
	return tensor.ExpandShape(b, tensor.Cast(b, part, tensor.CollapsedType(t, groups)), t, groups, slice.Sizes), nil
}

func sliceBeforeCollapse(b *payload.Builder, collapse *payload.Op, slice shaped.Slice) (*payload.Value, error) {
	source := collapse.Operand(0)
	groups := shaped.ReassociationOf(collapse)
	part := shaped.Whole(shaped.Repeated(1, source.Type().Rank()))
	for i, group := range groups {
		extents := shaped.InGroup(source.Type().Shape(), group)
		offsets := shaped.InGroup(part.Offsets, group)
		sizes := shaped.InGroup(part.Sizes, group)
		if long := slices.IndexFunc(extents, func(n int64) bool { return n != 1 }); long < 0 || shaped.Product(extents[long+1:]) == 1 {
			offsets[max(long, 0)] = slice.Offsets[i]
			sizes[max(long, 0)] = slice.Sizes[i]
			continue
		}
		offset, knownOffset := slice.Offsets[i].Known()
		size, knownSize := slice.Sizes[i].Known()
		if !knownOffset || !knownSize || !splitRange(offset, size, extents, offsets, sizes) {
			return nil, errNotContiguous
		}
	}
	return tensor.CollapseShape(b, tensor.ExtractSlice(b, source, part), groups), nil
}

// splitRange fills in the box of a shape that holds a range of its elements, if there is one.
func splitRange(offset, size int64, extents []int64, offsets, sizes []payload.Mixed) bool {
	placed := false
	for dim, extent := range slices.Backward(extents) {
		switch {
		case extent <= 0:
			return false
		case size >= extent && size%extent == 0 && offset%extent == 0:
			sizes[dim] = payload.Static(extent)
			size = size / extent
		case placed || offset%extent+size < extent: // MLIR leaves a range that ends with its row, and so do we.
			offsets[dim] = payload.Static(offset % extent)
			sizes[dim] = payload.Static(size)
			size = 1
			placed = true
		default:
			return false
		}
		offset /= extent
	}
	return size == 1
}
