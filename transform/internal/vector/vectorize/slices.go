package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// FoldSlices makes reads of a tensor slice, and writes that fill one, address the whole tensor.
func FoldSlices() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "read-of-extract-slice", Root: vector.TransferReadName, Rewrite: readOfExtractSlice},
		{Name: "insert-slice-of-write", Root: "tensor.insert_slice", Rewrite: insertSliceOfWrite},
	}
}

// keptDims maps the dimensions of a tensor to those that a slice of it keeps.
func keptDims(dropped []bool) *payload.AffineMap {
	return payload.ProjectionMap(len(dropped), shaped.Kept(lists.Iota(0, len(dropped)), dropped))
}

// inWhole is the window of a transfer on a slice, in the tensor that the slice is part of.
func inWhole(b *payload.Builder, t vector.Transfer, whole *payload.Value, slice shaped.Slice, dropped []bool) vector.Window {
	w := t.Window()
	indices := shaped.Restored(payload.MixedValues(w.Indices), dropped, payload.Static(0))
	for i, offset := range slice.Offsets {
		if dropped[i] {
			indices[i] = offset
		} else {
			indices[i] = affine.Add(b, offset, indices[i])
		}
	}
	w.Base = whole
	w.Indices = b.IndexValues(indices)
	w.Map = w.Map.Compose(keptDims(dropped))
	return w
}

func readOfExtractSlice(rw *payload.Rewriter, op *payload.Op) error {
	read := vector.Transfer{Op: op}
	extract, ok := payload.As[tensor.ExtractSliceOp](read.Base().Op())
	if !ok || read.MayOverrun() || read.Mask() != nil || !extract.Slice().HasUnitStrides() {
		return payload.NoMatch("it is no unmasked, in-bounds read of a slice with unit strides")
	}
	outer, mask := vector.Masking(op)
	rw.SetPoint(payload.Before(outer))
	w := inWhole(rw.Builder, read, extract.Source(), extract.Slice(), extract.Dropped())
	rw.ReplaceOp(outer, vector.Masked(rw.Builder, w.Like(rw.Builder, read), mask, nil))
	return nil
}

func insertSliceOfWrite(rw *payload.Rewriter, op *payload.Op) error {
	insert := tensor.InsertSliceOp{Op: op}
	write, ok := vector.AsWrite(insert.Source().Op())
	shape := insert.Source().Type().Shape()
	if !ok || write.MayOverrun() || write.Mask() != nil || !insert.Slice().HasUnitStrides() ||
		!slices.Equal(write.VectorType().Shape(), shape) || !slices.Equal(write.Chunk(), shape) {
		return payload.NoMatch("no unmasked write fills the source, or the strides are not 1")
	}
	rw.ReplaceOp(op, inWhole(rw.Builder, write, insert.Dest(), insert.Slice(), insert.Dropped()).Like(rw.Builder, write))
	return nil
}
