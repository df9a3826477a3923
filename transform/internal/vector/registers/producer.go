package registers

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// A producer is an op whose result the kernel reads through a sliding window. Each tile computes what it needs of
// that result, so it is never stored. Positions of the window that differ only down the rows share one taller vector;
// any other position computes its own. That is worth it while the work that is repeated stays within a limit.
//
//	t = f(in); out[y, x] = sum over w of t[y + w, x]
//	=>  for each tile: { t = f(rows + height - 1 of in); out = sum of slices of t }
type producer struct {
	kernel
	operand int
	down    int // The reading kernel's reduction that slides down its rows, or -1.
}

func (k *kernel) findProducer(mostRepeated int64) *producer {
	isRowsByLanes := slices.Equal(k.resultLoops, []int{k.Rows, k.Lanes}) && !k.reducesAlongVector()
	window := lists.Pick(k.KnownRanges(), k.LoopsOfKind(payload.Reduction))
	if !k.OnTensors() || k.Shared >= 0 || !isRowsByLanes || len(window) == 0 || slices.Min(window) < 1 {
		return nil
	}
	for operand, input := range k.Inputs() {
		s, ok := linalg.AsStructured(input.Op())
		if !ok || input.OnlyUse() == nil || s.Block() != k.Block() || s.NumResults() != 1 || !s.InitMap(0).IsProjectedPermutation() {
			continue
		}
		sizes := slices.Repeat([]int64{1}, s.NumLoops())
		rows, lanes, down := k.slidingDims(k.maps[operand])
		made := &producer{kernel{Structured: s, Roles: RolesOf(s), sizes: sizes}, operand, down}
		overlap := k.Extent(down) - 1
		// A taller vector would not stay in the registers.
		if rows < 0 || lanes < 0 || overlap > k.sizes[k.Rows] || k.repeatedWork(made) > float64(mostRepeated) {
			continue
		}
		loops, _ := s.InitMap(0).Projection()
		sizes[loops[rows]] = k.sizes[k.Rows] + overlap
		sizes[loops[lanes]] = k.sizes[k.Lanes]
		if needsNoMask(s) && made.plan() == nil && slices.Equal(made.vectorLoops, []int{loops[rows], loops[lanes]}) {
			return made
		}
	}
	return nil
}

// repeatedWork is how many scalar ops of a producer are done in addition, for each element, if each tile computes its own.
func (k *kernel) repeatedWork(from *producer) float64 {
	height := float64(k.Extent(from.down))
	rows := float64(k.sizes[k.Rows])
	copies := float64(k.Iterations(payload.Reduction)) / height * (rows + height - 1) / rows
	return (copies - 1) * float64(from.Iterations(payload.Reduction)) * float64(max(len(from.Body().BodyOps()), 1))
}

// slidingDims finds the dimensions that a map indexes by the rows and by the lanes, and the reduction that slides down the rows.
// The dimensions are -1 unless each index is a parallel loop, alone or plus a reduction, and some reduction does slide.
func (k *kernel) slidingDims(m *payload.AffineMap) (rows, lanes, down int) {
	rows = -1
	lanes = -1
	down = -1
	var windows []int
	for dim, index := range m.Results() {
		loop, window := k.splitIndex(index)
		switch {
		case loop < 0 || slices.Contains(windows, window):
			return -1, -1, -1
		case loop == k.Rows:
			rows = dim
			down = window
		case loop == k.Lanes:
			lanes = dim
		}
		if window >= 0 {
			windows = append(windows, window)
		}
	}
	if len(windows) == 0 {
		return -1, -1, -1
	}
	return rows, lanes, down
}

// splitIndex matches a parallel loop, plus a reduction or else -1. The loop is -1 for any other index.
func (k *kernel) splitIndex(index *payload.AffineExpr) (loop, window int) {
	for _, loop := range k.LoopsOfKind(payload.Parallel) {
		if index == affine.D(loop) {
			return loop, -1
		}
		for _, window := range k.LoopsOfKind(payload.Reduction) {
			if index == affine.D(loop).Add(affine.D(window)) || index == affine.D(window).Add(affine.D(loop)) {
				return loop, window
			}
		}
	}
	return -1, -1
}

// slide runs the window over one tile, in the order of its loops.
func (k *kernel) slide(b *payload.Builder, at []span, destinations, totals []*payload.Value) []*payload.Value {
	from := k.producer
	reductions := k.LoopsOfKind(payload.Reduction)
	computed := map[string]*payload.Value{}
	for point := range k.Iterations(payload.Reduction) {
		here := slices.Clone(at)
		top := slices.Clone(at)
		shift := int64(0)
		position := vector.Delinearize(point, lists.Pick(k.Extents, reductions))
		for i, loop := range reductions {
			here[loop] = span{offset: payload.Static(position[i]), width: 1}
			if loop == from.down {
				shift = position[i]
				position[i] = 0
			}
			top[loop] = span{offset: payload.Static(position[i]), width: 1}
		}
		column := fmt.Sprint(position)
		if computed[column] == nil {
			computed[column] = k.produce(b, top)
		}
		part := vector.ExtractSlice(b, computed[column], []int64{shift, 0}, []int64{at[k.Rows].width, at[k.Lanes].width})
		totals = k.accumulate(b, here, destinations, totals, payload.Mapping{k.Arg(from.operand): part})
	}
	return totals
}

// produce computes the producer's elements that a tile reads at one position of the window, and at those below it.
func (k *kernel) produce(b *payload.Builder, at []span) *payload.Value {
	from := k.producer
	corner := affine.ApplyMap(b, k.maps[from.operand], offsetsOf(at)...)
	wanted := make([]span, from.NumLoops())
	loops, _ := from.InitMap(0).Projection()
	for dim, loop := range loops {
		wanted[loop] = span{offset: corner[dim], width: 1}
	}
	wanted[from.vectorLoops[0]].width = at[k.Rows].width + k.Extent(from.down) - 1
	wanted[from.vectorLoops[1]].width = at[k.Lanes].width
	wanted[from.vectorLoops[1]].partial = at[k.Lanes].partial
	return from.reduce(b, wanted, nil)[0]
}
