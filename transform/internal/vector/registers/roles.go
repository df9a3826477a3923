// Package registers maps structured ops onto vector registers: it finds which loop should run
// along the lanes, sizes tiles around that, and emits the loops that keep accumulators in registers.
package registers

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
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
	// Extents bounds each loop.
	Extents []int64

	kinds []payload.LoopKind
	maps  []*payload.AffineMap
}

// With fewer rows or lanes than this, sharing an input between rows does not pay.
const leastSharing = 4

// RolesOf finds the roles.
func RolesOf(s linalg.Structured) Roles {
	r := Roles{Lanes: -1, Rows: -1, Shared: -1, Extents: extentBounds(s), kinds: s.Loops(), maps: s.Maps()}
	if s.NumInits() == 0 || r.findSharing(s) {
		return r
	}
	best := 0.0
	for loop := range r.kinds {
		if score := r.laneScore(s, loop); score >= best && score > 0 {
			r.Lanes = loop
			best = score
		}
	}
	// A loop along which some operand is contiguous makes the best rows: a transpose then uses whole cache lines.
	for _, contiguous := range []bool{false, true} {
		for _, loop := range r.parallelLoops(s) {
			if r.canBeRows(loop) && (!contiguous || slices.ContainsFunc(r.maps, func(m *payload.AffineMap) bool { return r.isContiguous(m, loop) })) {
				r.Rows = loop
			}
		}
	}
	return r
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

func (r *Roles) findSharing(s linalg.Structured) bool {
	loops := slices.DeleteFunc(r.parallelLoops(s), func(loop int) bool { return r.Extents[loop] == 1 })
	if s.NumInputs() != 2 || s.NumInits() != 1 || s.IsAllParallel() || len(loops) < 2 {
		return false
	}
	lanes := loops[len(loops)-1]
	for shared := range 2 {
		own := r.maps[shared]
		other := r.maps[1-shared]
		if _, _, ok := axisOf(own, lanes); !ok || !own.UsesDim(lanes) || other.UsesDim(lanes) || r.Extents[lanes] < leastSharing {
			continue
		}
		for _, rows := range slices.Backward(loops[:len(loops)-1]) {
			if _, _, ok := axisOf(other, rows); ok && other.UsesDim(rows) && !own.UsesDim(rows) && r.Extents[rows] >= leastSharing {
				r.Lanes = lanes
				r.Rows = rows
				r.Shared = shared
				return true
			}
		}
	}
	return false
}

// axisOf finds the one dimension of an operand that moves with a loop, and by how much.
// dim is -1 if none does. It fails if the movement is not by a constant, positive step of one dimension.
func axisOf(m *payload.AffineMap, loop int) (dim int, step int64, ok bool) {
	dim = -1
	for position, index := range m.Results() {
		if !index.Uses(payload.DimExpr(loop)) {
			continue
		}
		if step, ok = coefficient(index, loop); !ok || step < 1 || dim >= 0 {
			return 0, 0, false
		}
		dim = position
	}
	return dim, step, true
}

func coefficient(e *payload.AffineExpr, loop int) (int64, bool) {
	if !e.Uses(payload.DimExpr(loop)) {
		return 0, true
	}
	switch e.Kind() {
	case payload.AffineDim:
		return 1, true
	case payload.AffineAdd:
		a, okA := coefficient(e.LHS(), loop)
		b, okB := coefficient(e.RHS(), loop)
		return a + b, okA && okB
	case payload.AffineMul:
		a, okA := coefficient(e.LHS(), loop)
		b, okB := e.RHS().Const()
		return a * b, okA && okB
	}
	return 0, false
}

// isContiguous reports whether a loop steps through an operand's last dimension, leaving aside those of size 1.
func (r Roles) isContiguous(m *payload.AffineMap, loop int) bool {
	dim, step, ok := axisOf(m, loop)
	return ok && dim >= 0 && step == 1 && !slices.ContainsFunc(m.Results()[dim+1:], func(e *payload.AffineExpr) bool {
		inner, isLoop := e.Dim()
		return !e.IsSymbolic() && (!isLoop || r.Extents[inner] > 1)
	})
}

// laneScore estimates the elements per instruction with a loop along the lanes; 0 if it cannot be.
func (r Roles) laneScore(s linalg.Structured, loop int) float64 {
	const typicalLanes = 16
	lanes := float64(min(r.Extents[loop], typicalLanes))
	cost := 1.0
	for init := 0; init < s.NumInits() && r.kinds[loop] == payload.Reduction; init++ {
		if !hasNeutral(s, init) {
			return 0
		}
		cost += 0.25 + 4*lanes/float64(max(r.Extents[loop], 1)) // The lanes are combined at the end.
	}
	for operand, m := range r.maps {
		switch dim, _, ok := axisOf(m, loop); {
		case !ok || lanes < 2:
			return 0
		case dim < 0 || r.isContiguous(m, loop):
		case operand < s.NumInputs():
			cost += lanes
		case s.IsAllParallel():
			cost += 1.5 * lanes
		}
	}
	return lanes / cost
}

func (r Roles) canBeRows(loop int) bool {
	return r.Lanes >= 0 && loop != r.Lanes && r.Extents[loop] > 1 && !slices.ContainsFunc(r.maps, func(m *payload.AffineMap) bool {
		rows, _, ok := axisOf(m, loop)
		lanes, _, _ := axisOf(m, r.Lanes)
		return !ok || rows >= 0 && rows == lanes
	})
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
	all := int64(1)
	for loop, extent := range r.Extents {
		if r.kinds[loop] == kind {
			all = min(all*min(extent, Unbounded), Unbounded)
		}
	}
	return all
}

// Reuse is how many parallel iterations read each element of the least reused input that moves both with
// the lanes and with a reduction. It is 0 if there is no such input, or if the lanes are a reduction.
func (r Roles) Reuse() (least int64) {
	for _, m := range r.maps {
		uses := int64(1)
		reduced := false
		for loop, kind := range r.kinds {
			reduced = reduced || kind == payload.Reduction && m.UsesDim(loop)
			if kind == payload.Parallel && !m.UsesDim(loop) {
				uses = min(uses*min(r.Extents[loop], Unbounded), Unbounded)
			}
		}
		if reduced && r.Lanes >= 0 && r.kinds[r.Lanes] == payload.Parallel && m.UsesDim(r.Lanes) && (least == 0 || uses < least) {
			least = uses
		}
	}
	return least
}
