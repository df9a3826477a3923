package registers

import (
	"cmp"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

// File is a processor's vector registers.
type File struct {
	Lanes, Count int64
}

// The model of a core.
const (
	multiplyAddsPerCycle = 2
	loadsPerCycle        = 2
	multiplyAddLatency   = 4
	lineElements         = 16 // About so many make a cache line.

	// What one step of a product's reduction loses, in cycles.
	loopCycles        = 0.1
	l2LoadCycles      = 0.1    // For each vector of the shared input, which streams from L2.
	rowConflictCycles = 0.0042 // Times the square of the rows, which compete for the sets of L1.

	// Panels that do not divide the lanes have a size that is known only at run time, and masks at the edge.
	raggedPenalty = 1.15

	// So many independent vectors hide the overhead of a loop, and the latency of a reduction.
	elementwiseChains = 4
	reductionChains   = multiplyAddsPerCycle * multiplyAddLatency

	// A schedule's limit on the vectors across a tile is meant for so many registers.
	referenceRegisters = 32
)

// The shapes of tiles, in elements.
const (
	transposeRows     = lineElements / 2 // Of a register tile.
	transposeTileSide = 4 * lineElements
	laneTileUnit      = 64 // A tile along the lanes is a multiple of this, so that its vectors are full.
)

// Fit chooses the lanes and the rows of a register tile, of at most so many vectors across and so many rows.
func (r Roles) Fit(file File, mostVectors, mostRows int64) (lanes, rows int64) {
	needed := max(linear.CeilDiv(r.Extent(r.Lanes), file.Lanes), 1)
	switch {
	case r.isTransposing():
		return file.Lanes, min(transposeRows, mostRows)
	case r.Shared >= 0:
		return r.fitProduct(file, needed, mostVectors, mostRows)
	}
	// Nothing is shared, so the tile need only be large enough to keep the core busy.
	chains := int64(elementwiseChains)
	if r.Iterations(payload.Reduction) > 1 {
		chains = reductionChains
		if r.isLong {
			chains = elementwiseChains
		}
	}
	if r.Rows >= 0 {
		mostVectors = linear.CeilDiv(mostVectors*file.Count, referenceRegisters)
	}
	vectors := balancedSize(needed, mostVectors)
	return vectors * file.Lanes, max(min(chains/vectors, mostRows), 1)
}

// fitProduct tries each tile that fits in the registers, and keeps the one with the fewest estimated cycles.
// A tile loads across + down values for across * down multiply-adds, so a large, square one is best, unless it
// leaves small tiles at the edges.
//
//	1024 x 1024, with 16 registers of 8 lanes  =>  16 lanes by 6 rows
func (r Roles) fitProduct(file File, needed, mostVectors, mostRows int64) (lanes, rows int64) {
	lanes = file.Lanes
	rows = 1
	least := math.Inf(1)
	for across := int64(1); across <= min(mostVectors, needed, file.Count); across++ {
		// Besides the accumulators, there must be room for one row of the shared input and a broadcast.
		accumulators := file.Count - across - 1
		if r.Group >= 0 { // A dot product is added by an instruction of its own.
			accumulators--
		}
		for down := int64(1); down <= min(mostRows, accumulators/across); down++ {
			cycles := productCycles(needed, r.Extent(r.Rows), across, down)
			if needed%across != 0 && r.Extent(r.Lanes) != Unbounded {
				cycles *= raggedPenalty
			}
			if cycles < least {
				lanes = across * file.Lanes
				rows = down
				least = cycles
			}
		}
	}
	return lanes, rows
}

// tileRun is some tiles of one size along a loop.
type tileRun struct{ size, count float64 }

// tileRuns cuts an extent into full tiles, and at most one smaller one.
func tileRuns(extent, size int64) [2]tileRun {
	rest := extent % size
	return [2]tileRun{{float64(size), float64(extent / size)}, {float64(rest), float64(min(rest, 1))}}
}

// productCycles estimates one reduction step over so many vectors and rows. Each tile is bound by its
// multiply-adds, its loads or their latency.
func productCycles(vectors, rows, tileVectors, tileRows int64) (cycles float64) {
	for _, across := range tileRuns(vectors, tileVectors) {
		for _, down := range tileRuns(rows, tileRows) {
			multiplyAdds := across.size * down.size / multiplyAddsPerCycle
			loads := (across.size + down.size) / loadsPerCycle
			overhead := loopCycles + l2LoadCycles*across.size + rowConflictCycles*down.size*down.size
			cycles += across.count * down.count * (max(multiplyAdds, loads, multiplyAddLatency) + overhead)
		}
	}
	return cycles
}

// VectorSizes gives the lanes and the rows their sizes, a group its extent, and every other loop 1.
func (r Roles) VectorSizes(lanes, rows int64) []int64 {
	sizes := slices.Repeat([]int64{1}, len(r.kinds))
	if r.Lanes >= 0 {
		sizes[r.Lanes] = max(lanes, 1)
	}
	if r.Rows >= 0 {
		sizes[r.Rows] = max(rows, 1)
	}
	if r.Group >= 0 {
		sizes[r.Group] = r.Extents[r.Group]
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
			size = evenSize(extent, transposeTileSide, lineElements)
		case loop == r.Lanes && r.Rows >= 0:
			size = extent // Whole rows can be fused with reductions along them.
		case loop == r.Lanes:
			size = evenSize(extent, left, laneTileUnit)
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
		if kind == payload.Reduction && loop != r.Group {
			order = append(order, loop)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Extents[a], r.Extents[b]) })
	sizes := make([]int64, len(r.kinds))
	left := iterations / r.Extent(r.Group)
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
	if extent == Unbounded {
		return most
	}
	for size := most; size > most/2; size -= unit {
		if extent%size == 0 {
			return size
		}
	}
	return linear.CeilDiv(balancedSize(extent, most), unit) * unit
}

// balancedSize is the least size that needs no more tiles than the given one does.
func balancedSize(extent, most int64) int64 {
	tiles := linear.CeilDiv(extent, most)
	return linear.CeilDiv(extent, tiles)
}
