package registers

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// MisalignedInputs finds the inputs that are worth transposing: each element is read at least so often, and they are not
// contiguous along the lanes that suit the other operands. It gives the dimension that should be last, or -1, for each input.
func MisalignedInputs(s linalg.Structured, leastReads int64) []int {
	dims := slices.Repeat([]int{-1}, s.NumInputs())
	r := RolesOf(s)
	if r.Shared >= 0 || s.NumInits() == 0 {
		return dims
	}
	for _, m := range r.maps[:s.NumInputs()] {
		reads := r.iterationsOf(func(loop int) bool { return !m.UsesDim(loop) })
		r.movable = append(r.movable, m.IsProjectedPermutation() && reads >= leastReads)
	}
	lanes := r.bestLanes(s)
	for input, movable := range r.movable {
		if movable && lanes >= 0 && !r.isContiguous(r.maps[input], lanes) {
			dims[input] = r.maps[input].ResultOfDim(lanes)
		}
	}
	return dims
}

// IsStreamed reports whether a reduction reads the elements of an input too seldom for rows to share them.
func (r Roles) IsStreamed(input int) bool {
	m := r.maps[input]
	return r.Shared < 0 && m.IsProjectedPermutation() && r.movesWithReduction(m) &&
		r.iterationsOf(func(loop int) bool { return !m.UsesDim(loop) }) < leastSharing
}

// IsContiguous reports whether every operand that moves with the lanes has them side by side in memory.
func (r Roles) IsContiguous() bool {
	return r.Lanes >= 0 &&
		!slices.ContainsFunc(r.maps, func(m *payload.AffineMap) bool { return m.UsesDim(r.Lanes) && !r.isContiguous(m, r.Lanes) })
}

// ReadingOrder lists the dimensions of an input in the order in which a register tile goes through them: those that are fixed
// for a tile, the reductions, the lanes, and a group. An input with a window keeps its order.
func (r Roles) ReadingOrder(input int) []int64 {
	order := lists.Iota(0, r.maps[input].NumResults())
	loops, ok := r.maps[input].Projection()
	if !ok {
		return order
	}
	depth := func(dim int64) int {
		switch loop := loops[dim]; {
		case loop == r.Group:
			return 2*len(r.kinds) + 1
		case loop == r.Lanes:
			return 2 * len(r.kinds)
		case r.kinds[loop] == payload.Reduction:
			return len(r.kinds) + loop
		default:
			return loop
		}
	}
	slices.SortFunc(order, func(a, b int64) int { return cmp.Compare(depth(a), depth(b)) })
	return order
}
