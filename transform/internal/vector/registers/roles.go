// Package registers maps structured ops onto vector registers: it finds which loop should run
// along the lanes, sizes tiles around that, and emits the loops that keep accumulators in registers.
package registers

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
)

// Unbounded is the extent of a loop with no static bound. Products with it do not overflow at once.
const Unbounded = math.MaxInt32

// Roles says how an op's loops suit vector registers. It follows from the indexing maps and extents alone.
type Roles struct {
	// Lanes is the loop to run along a register, and Rows the parallel loop to run across several. Either may be -1.
	Lanes, Rows int
	// Shared is the input whose vectors serve every row while the rest is broadcast, as in a matrix product; or -1.
	Shared int
	// Group is the last loop of a product of integers, if a dot-product instruction can do it at once; or -1.
	Group int
	// Extents bounds each loop.
	Extents []int64

	kinds []payload.LoopKind
	maps  []*payload.AffineMap
	// isLong says that the body has so much other work that a few accumulators hide its latency, and more would be spilled.
	isLong bool
	// movable, if set, marks the inputs that could be laid out to suit any lanes.
	movable []bool
}

// With fewer rows or lanes than this, sharing an input between rows does not pay.
const leastSharing = 4

// RolesOf finds the roles. If the op is like a matrix product, they follow from that. Otherwise the lanes go to the
// loop that does the most elements per instruction, the innermost among equals, and the rows to another parallel loop.
//
//	c[i, j] += a[i, k] * b[k, j]  =>  Lanes j, Rows i, Shared b
//	s[i] += x[i, k]               =>  Lanes k, Rows i
func RolesOf(s linalg.Structured) Roles {
	r := Roles{Lanes: -1, Rows: -1, Shared: -1, Group: -1, Extents: extentBounds(s), kinds: s.Loops(), maps: s.Maps()}
	r.isLong = len(s.Body().BodyOps()) > multiplyAddLatency
	switch {
	case s.NumInits() == 0:
	case r.findSharing(s):
		r.Group = groupLoop(s)
	default:
		r.Lanes = r.bestLanes(s)
		r.Rows = r.bestRows(s)
	}
	return r
}

func (r Roles) bestLanes(s linalg.Structured) int {
	lanes := -1
	best := 0.0
	for loop := range r.kinds {
		if score := r.laneScore(s, loop); score >= best && score > 0 {
			lanes = loop
			best = score
		}
	}
	return lanes
}

// bestRows prefers a loop along which some operand is contiguous, since a transpose then uses whole cache lines;
// and next the innermost.
func (r Roles) bestRows(s linalg.Structured) int {
	innermost := -1
	for _, loop := range slices.Backward(r.parallelLoops(s)) {
		if !r.canBeRows(loop) {
			continue
		}
		if slices.ContainsFunc(r.maps, func(m *payload.AffineMap) bool { return r.isContiguous(m, loop) }) {
			return loop
		}
		if innermost < 0 {
			innermost = loop
		}
	}
	return innermost
}

func extentBounds(s linalg.Structured) []int64 {
	extents := s.KnownRanges()
	for loop, extent := range extents {
		if extent != payload.Dynamic {
			continue
		}
		extents[loop] = Unbounded
		for operand, m := range s.Maps() {
			if dim := m.ResultOfDim(loop); dim >= 0 {
				if most, bounded := bounds.UpperDim(s.Operand(operand), dim); bounded {
					extents[loop] = min(extents[loop], max(most, 0))
				}
			}
		}
	}
	return extents
}

// parallelLoops lists the loops of the first init, in its order.
func (r Roles) parallelLoops(s linalg.Structured) (loops []int) {
	for _, index := range s.InitMap(0).Results() {
		if loop, ok := index.Dim(); ok && r.kinds[loop] == payload.Parallel {
			loops = append(loops, loop)
		}
	}
	return loops
}

// findSharing looks for an input that moves with the lanes and not the rows, while the other does the opposite.
func (r *Roles) findSharing(s linalg.Structured) bool {
	loops := slices.DeleteFunc(r.parallelLoops(s), func(loop int) bool { return r.Extents[loop] == 1 })
	if s.NumInputs() != 2 || s.NumInits() != 1 || s.IsAllParallel() || len(loops) < 2 {
		return false
	}
	lanes := loops[len(loops)-1]
	for shared := range 2 {
		own := r.maps[shared]
		other := r.maps[1-shared]
		if !movesSteadily(own, lanes) || other.UsesDim(lanes) || r.Extents[lanes] < leastSharing {
			continue
		}
		for _, rows := range slices.Backward(loops[:len(loops)-1]) {
			if movesSteadily(other, rows) && !own.UsesDim(rows) && r.Extents[rows] >= leastSharing {
				r.Lanes = lanes
				r.Rows = rows
				r.Shared = shared
				return true
			}
		}
	}
	return false
}

// movesSteadily reports whether a loop moves one dimension of an operand, by a constant step.
func movesSteadily(m *payload.AffineMap, loop int) bool {
	dim, _, ok := axisOf(m, loop)
	return ok && dim >= 0
}

// axisOf finds the one dimension of an operand that moves with a loop, and by how much.
// dim is -1 if none does. It fails if the movement is not by a constant, positive step of one dimension.
func axisOf(m *payload.AffineMap, loop int) (dim int, step int64, ok bool) {
	dim = -1
	for position, index := range m.Results() {
		if !index.Uses(payload.DimExpr(loop)) {
			continue
		}
		coefficient, isLinear := affine.Coefficient(index, loop)
		if !isLinear {
			return 0, 0, false
		}
		step, ok = coefficient.Const()
		if !ok || step < 1 || dim >= 0 {
			return 0, 0, false
		}
		dim = position
	}
	return dim, step, true
}

// isContiguous reports whether a loop steps through an operand's last dimension, leaving aside those of size 1.
func (r Roles) isContiguous(m *payload.AffineMap, loop int) bool {
	dim, step, ok := axisOf(m, loop)
	if !ok || dim < 0 || step != 1 {
		return false
	}
	varies := func(index *payload.AffineExpr) bool {
		inner, isLoop := index.Dim()
		return !index.IsSymbolic() && (!isLoop || r.Extents[inner] > 1)
	}
	return !slices.ContainsFunc(m.Results()[dim+1:], varies)
}

// The estimates of laneScore. Costs are in instructions, where the arithmetic on one vector is 1.
const (
	typicalLanes      = 16
	laneReductionCost = 0.25 // For each vector, so that a parallel loop wins among equals.
	combineLaneCost   = 4    // For each lane, once at the end of a reduction.
	alternateLoadCost = 2    // For each vector of every second element: one more load, and a shuffle.
	stridedLoadCost   = 1    // For each lane.
	stridedStoreCost  = 1.5  // For each lane.
)

// laneScore estimates the elements per instruction with a loop along the lanes; 0 if it cannot be.
func (r Roles) laneScore(s linalg.Structured, loop int) float64 {
	if r.Extents[loop] <= 1 {
		return 0
	}
	lanes := float64(min(r.Extents[loop], typicalLanes))
	cost := 1.0
	if r.kinds[loop] == payload.Reduction {
		for init := range s.NumInits() {
			if !hasNeutral(s, init) {
				return 0
			}
			cost += laneReductionCost + combineLaneCost*lanes/float64(max(r.Iterations(payload.Reduction), 1))
		}
	}
	for operand, m := range r.maps {
		dim, step, ok := axisOf(m, loop)
		switch {
		case !ok:
			return 0
		case dim < 0 || r.isContiguous(m, loop) || operand < len(r.movable) && r.movable[operand]:
		case operand < s.NumInputs() && step == 2 && dim == m.NumResults()-1:
			cost += alternateLoadCost
		case operand < s.NumInputs():
			cost += stridedLoadCost * lanes
		case s.IsAllParallel(): // A reduction stores too seldom to count.
			cost += stridedStoreCost * lanes
		}
	}
	return lanes / cost
}

// canBeRows reports whether a loop moves each operand steadily or not at all, and never along the lanes' dimension.
func (r Roles) canBeRows(loop int) bool {
	if r.Lanes < 0 || loop == r.Lanes || r.Extents[loop] <= 1 {
		return false
	}
	for _, m := range r.maps {
		rows, _, ok := axisOf(m, loop)
		lanes, _, _ := axisOf(m, r.Lanes)
		if !ok || rows >= 0 && rows == lanes {
			return false
		}
	}
	return true
}

// Extent bounds a loop; it is 1 for -1.
func (r Roles) Extent(loop int) int64 {
	if loop < 0 {
		return 1
	}
	return r.Extents[loop]
}

// Iterations is the product of the extents of the loops of one kind, at most Unbounded.
func (r Roles) Iterations(kind payload.LoopKind) int64 {
	return r.iterationsOf(func(loop int) bool { return r.kinds[loop] == kind })
}

func (r Roles) iterationsOf(counts func(loop int) bool) int64 {
	product := int64(1)
	for loop, extent := range r.Extents {
		if counts(loop) {
			product = min(product*min(extent, Unbounded), Unbounded)
		}
	}
	return product
}

// Reuse is how many parallel iterations read each element of the least reused input that moves both with
// the lanes and with a reduction. It is 0 if there is no such input, or if the lanes are a reduction.
func (r Roles) Reuse() (least int64) {
	if r.Lanes < 0 || r.kinds[r.Lanes] != payload.Parallel {
		return 0
	}
	for _, m := range r.maps {
		if !m.UsesDim(r.Lanes) || !r.movesWithReduction(m) {
			continue
		}
		reads := r.iterationsOf(func(loop int) bool { return r.kinds[loop] == payload.Parallel && !m.UsesDim(loop) })
		if least == 0 || reads < least {
			least = reads
		}
	}
	return least
}

func (r Roles) movesWithReduction(m *payload.AffineMap) bool {
	for loop, kind := range r.kinds {
		if kind == payload.Reduction && m.UsesDim(loop) {
			return true
		}
	}
	return false
}
