package hoist

import (
	"iter"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/linear"
)

// places is the slices of one tensor or memref that a loop accesses. An unrolled loop has thousands, at
// constant distances from each other. Those are sorted into the cells of a grid, so that each is
// compared only with its neighbours.
type places struct {
	slices  []shaped.Slice
	cellsOf [][]cell // Nil for a slice that is off the grid.
	inCell  map[cell][]int
	offGrid []int
}

// cell is a hash of a position in the grid.
type cell uint64

func placesOf(all []shaped.Slice) places {
	p := places{slices: all, cellsOf: make([][]cell, len(all)), inCell: map[cell][]int{}}
	var solver bounds.Solver
	starts := make([][]int64, len(all))
	var pitch []int64 // No slice is larger than a cell, so it is in at most two along each dimension.
	for i, slice := range all {
		starts[i] = distances(&solver, all[0], slice)
		if starts[i] == nil {
			p.offGrid = append(p.offGrid, i)
			continue
		}
		if pitch == nil {
			pitch = slices.Repeat([]int64{1}, len(slice.Sizes))
		}
		for dim, size := range slice.Sizes {
			pitch[dim] = max(pitch[dim], size.Folded().Const)
		}
	}
	for i, start := range starts {
		if start == nil {
			continue
		}
		cells := []cell{0}
		for dim, offset := range start {
			first := linear.FloorDiv(offset, pitch[dim])
			last := linear.FloorDiv(offset+all[i].Sizes[dim].Folded().Const-1, pitch[dim])
			var extended []cell
			for _, outer := range cells {
				for position := first; position <= last; position++ {
					extended = append(extended, outer*1_000_003+cell(position))
				}
			}
			cells = extended
		}
		for _, c := range cells {
			p.inCell[c] = append(p.inCell[c], i)
		}
		p.cellsOf[i] = cells
	}
	return p
}

// distances is how far a dense slice of static size starts from another, or nil if that is not a constant.
func distances(solver *bounds.Solver, from, to shaped.Slice) []int64 {
	found := make([]int64, len(to.Offsets))
	for dim := range found {
		distance, constant := solver.Index(to.Offsets[dim]).Minus(solver.Index(from.Offsets[dim])).Known()
		if size, static := to.Sizes[dim].Known(); !constant || !static || size < 1 || !to.Strides[dim].Is(1) {
			return nil
		}
		found[dim] = distance
	}
	return found
}

// near lists the slices that could overlap one, itself included, and some of them twice.
func (p places) near(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if p.cellsOf[i] == nil {
			for j := 0; j < len(p.slices) && yield(j); j++ {
			}
			return
		}
		lists := [][]int{p.offGrid}
		for _, c := range p.cellsOf[i] {
			lists = append(lists, p.inCell[c])
		}
		for _, list := range lists {
			if slices.ContainsFunc(list, func(j int) bool { return !yield(j) }) {
				return
			}
		}
	}
}

// onlyOverlap returns the one other slice that may overlap slice i, or -1 if there are none or several.
func (p places) onlyOverlap(i int) int {
	found := -1
	for j := range p.near(i) {
		if j == i || j == found || alias.Disjoint(p.slices[i], p.slices[j]) {
			continue
		}
		if found >= 0 {
			return -1
		}
		found = j
	}
	return found
}
