package registers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Beyond this many points, computing a stencil's overlapping rows again costs more than storing them.
const mostStencilPoints = 5

// A producer is a small stencil whose result the kernel reads through a window that slides down the rows.
// Each tile computes the rows that it needs, so the result is never stored.
//
//	t = blur_x(in); out[y, x] = sum over w of t[y + w, x]
//	=>  for each tile: { t = blur_x(rows + height - 1 of in); out = sum of slices of t }
type producer struct {
	kernel
	operand int
	window  int // The reading kernel's one reduction loop.
}

func (k *kernel) findProducer() *producer {
	reductions := k.LoopsOfKind(payload.Reduction)
	isRowsByLanes := slices.Equal(k.resultLoops, []int{k.Rows, k.Lanes}) && !k.reducesAlongVector()
	if !k.OnTensors() || k.Shared >= 0 || len(reductions) != 1 || !isRowsByLanes {
		return nil
	}
	window := reductions[0]
	height := k.KnownRanges()[window]
	if height < 2 || height-1 > k.sizes[k.Rows] {
		return nil
	}
	for operand, input := range k.Inputs() {
		s, ok := linalg.AsStructured(input.Op())
		if !ok || input.OnlyUse() == nil || s.Block() != k.Block() || s.NumResults() != 1 || !s.InitMap(0).IsProjectedPermutation() {
			continue
		}
		sizes := slices.Repeat([]int64{1}, s.NumLoops())
		made := &producer{kernel{Structured: s, Roles: RolesOf(s), sizes: sizes}, operand, window}
		rows, lanes := k.slidingDims(k.maps[operand], window)
		if rows < 0 || lanes < 0 || made.Iterations(payload.Reduction) > mostStencilPoints {
			continue
		}
		loops, _ := s.InitMap(0).Projection()
		sizes[loops[rows]] = k.sizes[k.Rows] + height - 1
		sizes[loops[lanes]] = k.sizes[k.Lanes]
		if needsNoMask(s) && made.plan() == nil && slices.Equal(made.vectorLoops, []int{loops[rows], loops[lanes]}) {
			return made
		}
	}
	return nil
}

// slidingDims finds the dimensions that a map indexes by rows + window and by the lanes.
// They are -1 unless each of the others has a plain loop of its own.
func (k *kernel) slidingDims(m *payload.AffineMap, window int) (rows, lanes int) {
	rows = -1
	for dim, index := range m.Results() {
		switch loop, plain := index.Dim(); {
		case rows < 0 && (index == affine.D(k.Rows).Add(affine.D(window)) || index == affine.D(window).Add(affine.D(k.Rows))):
			rows = dim
		case !plain || loop == window:
			return -1, -1
		}
	}
	return rows, m.ResultOfDim(k.Lanes)
}

// slide computes the producer's rows for one tile, and runs the window over them.
func (k *kernel) slide(b *payload.Builder, at []span, destinations, totals []*payload.Value) []*payload.Value {
	from := k.producer
	height := k.KnownRanges()[from.window]
	at = slices.Clone(at)
	at[from.window] = span{offset: payload.Static(0), width: 1}
	corner := affine.ApplyMap(b, k.maps[from.operand], offsetsOf(at)...)
	wanted := make([]span, from.NumLoops())
	loops, _ := from.InitMap(0).Projection()
	for dim, loop := range loops {
		wanted[loop] = span{offset: corner[dim], width: 1}
	}
	rows := at[k.Rows]
	lanes := at[k.Lanes]
	wanted[from.vectorLoops[0]].width = rows.width + height - 1
	wanted[from.vectorLoops[1]].width = lanes.width
	wanted[from.vectorLoops[1]].partial = lanes.partial
	computed := from.reduce(b, wanted, nil)[0]
	for shift := range height {
		at[from.window].offset = payload.Static(shift)
		part := vector.ExtractSlice(b, computed, []int64{shift, 0}, []int64{rows.width, lanes.width})
		totals = k.accumulate(b, at, destinations, totals, payload.Mapping{k.Arg(from.operand): part})
	}
	return totals
}
