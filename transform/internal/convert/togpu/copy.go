package togpu

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/linear"
)

// widestLoadBits is the most that a thread moves in one instruction.
const widestLoadBits = 128

// CopyThreads says how many threads share each dimension of a copy.
//
// Each thread moves one vector of a row: the widest that the alignment allows, or a narrower one if that gives all threads
// work. The threads that the last dimension leaves go to the others, in the way that uses most and divides each evenly.
func CopyThreads(shape []int64, elemBits, alignmentBits, threads int64) ([]int64, error) {
	if alignmentBits%elemBits != 0 {
		alignmentBits = elemBits
	}
	row := shape[len(shape)-1]
	widest := linear.GCD(linear.GCD(alignmentBits/elemBits, row), max(widestLoadBits/elemBits, 1))
	share := func(lanes int64) []int64 {
		return mostThreads(append(slices.Clone(shape[:len(shape)-1]), row/lanes), threads)
	}
	for lanes := widest; lanes >= 1; lanes /= 2 {
		counts := share(lanes)
		if counts == nil {
			return nil, fmt.Errorf("a row of %d elements, in vectors of %d, needs %d threads, and there are %d; copy a smaller tile",
				row, lanes, row/lanes, threads)
		}
		if shaped.Product(counts) == threads {
			return counts, nil
		}
	}
	return share(widest), nil
}

// mostThreads picks a divisor of each size, and all of the last, whose product is the largest within a limit. It is nil if there is none.
func mostThreads(sizes []int64, limit int64) (best []int64) {
	if sizes[len(sizes)-1] > limit {
		return nil
	}
	if len(sizes) == 1 {
		return sizes
	}
	for divisor := int64(1); divisor <= min(sizes[0], limit); divisor++ {
		if sizes[0]%divisor != 0 {
			continue
		}
		rest := mostThreads(sizes[1:], limit/divisor)
		if rest != nil && (best == nil || divisor*shaped.Product(rest) > shaped.Product(best)) {
			best = append([]int64{divisor}, rest...)
		}
	}
	return best
}
