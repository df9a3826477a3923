package registers

import (
	"cmp"
	"math"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// File is a processor's vector registers.
type File struct {
	Lanes, Count int64
}

// Fit chooses the lanes and the rows of a register tile, of at most so many vectors across and so many rows.
func (r Roles) Fit(file File, mostVectors, mostRows int64) (lanes, rows int64) {
	needed := max(ceilDiv(r.Extent(r.Lanes), file.Lanes), 1)
	if r.isTransposing() {
		return file.Lanes, min(lineElements/2, mostRows)
	}
	if r.Shared < 0 {
		// A reduction needs 8 chains to hide its latency, and an elementwise op 4 to hide its loop.
		chains := min(4*max(r.Iterations(payload.Reduction), 1), 8)
		if r.Rows >= 0 {
			mostVectors = ceilDiv(mostVectors*file.Count, 32)
		}
		vectors := ceilDiv(needed, ceilDiv(needed, mostVectors))
		return vectors * file.Lanes, max(min(chains/vectors, mostRows), 1)
	}
	lanes = file.Lanes
	rows = 1
	least := math.Inf(1)
	for across := int64(1); across <= min(mostVectors, needed, file.Count); across++ {
		// Besides the accumulators, there must be room for one row of the shared input and a broadcast.
		for down := int64(1); down <= min(mostRows, (file.Count-across-1)/across); down++ {
			if cycles := productCycles(needed, r.Extent(r.Rows), across, down); cycles < least {
				lanes = across * file.Lanes
				rows = down
				least = cycles
			}
		}
	}
	return lanes, rows
}

// productCycles estimates one reduction step over so many vectors and rows, in tiles of across by down and
// smaller ones at the edges. The core does two multiply-adds and two loads a cycle, with a latency of four.
func productCycles(vectors, rows, across, down int64) (cycles float64) {
	parts := func(extent, size int64) [][2]float64 { // Each is a size, and how often it occurs.
		return [][2]float64{{float64(size), float64(extent / size)}, {float64(extent % size), float64(min(extent%size, 1))}}
	}
	for _, v := range parts(vectors, across) {
		for _, r := range parts(rows, down) {
			overhead := 0.1 + 0.1*v[0] + 0.0042*r[0]*r[0] // The loop, vectors from the second cache, and rows that compete for the first.
			cycles += v[1] * r[1] * (max(v[0]*r[0]/2, (v[0]+r[0])/2, 4) + overhead)
		}
	}
	return cycles
}

// VectorSizes gives the lanes and the rows their sizes, and every other loop 1.
func (r Roles) VectorSizes(lanes, rows int64) []int64 {
	sizes := slices.Repeat([]int64{1}, len(r.kinds))
	if r.Lanes >= 0 {
		sizes[r.Lanes] = max(lanes, 1)
	}
	if r.Rows >= 0 {
		sizes[r.Rows] = max(rows, 1)
	}
	return sizes
}

// TileSizes sizes the parallel loops so that a tile has about the given number of parallel iterations.
// The lanes get their size, unless it is 0; the rows get a multiple of theirs; the other loops get
// what is left, innermost first. A loop that stays whole gets 0, unless all do.
func (r Roles) TileSizes(lanes, rows, iterations int64) []int64 {
	sizes := make([]int64, len(r.kinds))
	left := iterations
	order := []int{r.Lanes, r.Rows}
	for loop := range slices.Backward(r.kinds) {
		if loop != r.Lanes && loop != r.Rows {
			order = append(order, loop)
		}
	}
	for _, loop := range order {
		if loop < 0 || r.kinds[loop] != payload.Parallel {
			continue
		}
		extent := r.Extents[loop]
		size := int64(0)
		switch {
		case loop == r.Lanes && lanes > 0:
			size = lanes
		case (loop == r.Lanes || loop == r.Rows) && r.isTransposing():
			size = evenSize(extent, 4*lineElements, lineElements)
		case loop == r.Lanes && r.Rows >= 0:
			size = extent // Whole rows can be fused with reductions along them.
		case loop == r.Lanes:
			size = evenSize(extent, left, 64)
		case loop == r.Rows:
			size = evenSize(extent, left, max(rows, 1))
		case r.Shared >= 0 && r.maps[r.Shared].UsesDim(loop):
			size = 1 // A batch shares nothing.
		default:
			size = evenSize(extent, left, 1)
		}
		left /= max(min(size, extent), 1)
		if size < extent {
			sizes[loop] = size
		}
	}
	// An op that fits one tile still needs a loop for its neighbours to join.
	for _, loop := range order {
		if loop >= 0 && r.kinds[loop] == payload.Parallel && r.Extents[loop] != Unbounded && slices.Max(sizes) == 0 {
			sizes[loop] = r.Extents[loop]
		}
	}
	return sizes
}

// About so many elements make a cache line.
const lineElements = 16

// isTransposing reports whether an elementwise op has an operand that moves with the lanes but is contiguous along the rows.
func (r Roles) isTransposing() bool {
	return r.Rows >= 0 && !slices.Contains(r.kinds, payload.Reduction) &&
		slices.ContainsFunc(r.maps, func(m *payload.AffineMap) bool { return m.UsesDim(r.Lanes) && r.isContiguous(m, r.Rows) })
}

// ReductionSizes cuts the longest reduction loops, until a tile has about the given number of
// reduction iterations. A loop that stays whole gets 0.
func (r Roles) ReductionSizes(iterations int64) []int64 {
	var order []int
	for loop, kind := range r.kinds {
		if kind == payload.Reduction {
			order = append(order, loop)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Extents[a], r.Extents[b]) })
	sizes := make([]int64, len(r.kinds))
	left := iterations
	for _, loop := range order {
		size := evenSize(r.Extents[loop], left, 1)
		left /= max(size, 1)
		if size < r.Extents[loop] {
			sizes[loop] = size
		}
	}
	return sizes
}

// evenSize is a multiple of unit, near to most, that cuts an extent into tiles of about one size.
func evenSize(extent, most, unit int64) int64 {
	if most >= extent {
		return extent
	}
	most = max(most/unit, 1) * unit
	for size := most; size > most/2 && extent != Unbounded; size -= unit {
		if extent%size == 0 {
			return size
		}
	}
	if extent == Unbounded {
		return most
	}
	return ceilDiv(ceilDiv(extent, ceilDiv(extent, most)), unit) * unit
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
