package constants

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
)

// Pack lays out, at build time, a constant of which an op reads one tile. The constant is cut along one dimension into
// panels as wide as the tile, each of which is contiguous, with its dimensions in the given order. Zeros fill up the last.
// If it fails, nothing has changed.
//
// The tile starts at a multiple of that width, so it lies in one panel, at the panel's start.
//
//	op(w[0 : k, j : j + 64])  =>  op(packed[j / 64, 0 : k, 0 : 64])
func Pack(rw *payload.Rewriter, s linalg.Structured, input, cut int, order []int64) (linalg.Structured, error) {
	tile := s.Operand(input)
	whole, cuts := slicesOf(tile)
	dense, ok := elements(whole)
	if !ok {
		return s, fmt.Errorf("input %d is not a constant, nor a slice of one", input)
	}
	if dense.Len() == 0 {
		return s, fmt.Errorf("input %d has no elements", input)
	}
	slice := shaped.Whole(shaped.Statics(linalg.ShapeOf(whole)))
	if len(cuts) > 0 {
		slice.Sizes = cuts[0].Sizes
	}
	width, bounded := bounds.Upper(slice.Sizes[cut])
	isOff := func(part shaped.Slice) bool {
		var solver bounds.Solver
		return !part.Offsets[cut].Is(0) && solver.Index(part.Offsets[cut]).Divisor()%width != 0
	}
	if !bounded || width < 1 || slices.ContainsFunc(cuts, isOff) {
		return s, errors.New("its tiles are not known to start at multiples of their width")
	}
	rw.InsertBefore(whole.Op())
	packed := rw.Constant(inPanels(dense, cut, width, order))

	rw.InsertBefore(s.Op)
	for _, part := range cuts {
		for dim, offset := range part.Offsets {
			slice.Offsets[dim] = affine.Add(rw.Builder, slice.Offsets[dim], offset)
		}
	}
	panel := affine.FloorDiv(rw.Builder, slice.Offsets[cut], payload.Static(width))
	offsets := slices.Clone(slice.Offsets)
	offsets[cut] = payload.Static(0)
	sizes := lists.Pick(slice.Sizes, order)
	offsets = slices.Insert(lists.Pick(offsets, order), 0, panel)
	place := shaped.UnitSlice(offsets, append([]payload.Mixed{payload.Static(1)}, sizes...))
	rw.SetOperand(s.Op, input, tensor.ExtractSliceAs(rw.Builder, packed, place, tensor.SliceType(tile.Type(), sizes)))
	s = named.PermuteOperand(rw, s, input, order)
	fusion.EraseUnused(rw, []*payload.Op{tile.Op()})
	return s, nil
}

// slicesOf looks through the slices that cut a tile out of a tensor of its rank, and lists them, innermost first.
func slicesOf(tile *payload.Value) (whole *payload.Value, cuts []shaped.Slice) {
	for {
		part, ok := payload.As[tensor.ExtractSliceOp](tile.Op())
		if !ok || part.IsRankReducing() || !part.Slice().HasUnitStrides() {
			return tile, cuts
		}
		cuts = append(cuts, part.Slice())
		tile = part.Source()
	}
}

// IsTileOfConstant reports whether a tensor is a constant, or a slice that Pack can follow to one.
func IsTileOfConstant(v *payload.Value) bool {
	whole, _ := slicesOf(v)
	_, ok := elements(whole)
	return ok
}

func inPanels(dense payload.DenseAttr, cut int, width int64, order []int64) payload.DenseAttr {
	shape := slices.Clone(dense.Type().Shape())
	extent := shape[cut]
	shape[cut] = width
	t := dense.Type().WithShape(slices.Insert(lists.Pick(shape, order), 0, linear.CeilDiv(extent, width)))
	if dense.IsSplat() {
		return dense.Reshape(t)
	}
	size := payload.ElemBytes(t.Elem())
	raw := make([]byte, int(t.NumElements())*size)
	to := rowMajor(t)
	from := stridesOf(dense)
	for panel := range t.Dim(0) {
		shape[cut] = min(width, extent-panel*width)
		box := stridedCopy{lists.Pick(shape, order), to[1:], lists.Pick(from, order), size}
		box.run(raw[int(panel)*to[0]:], dense.Bytes()[int(panel*width)*from[cut]:])
	}
	return payload.DenseFromBytes(t, string(raw))
}
