package hoist

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
)

func TestTheGridFindsWhatComparingAllPairsDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rank := rapid.IntRange(0, 3).Draw(t, "rank")
		all := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) shaped.Slice {
			list := func(low, high int64) []int64 {
				return rapid.SliceOfN(rapid.Int64Range(low, high), rank, rank).Draw(t, "list")
			}
			return shaped.Slice{
				Offsets: shaped.Statics(list(0, 20)), Sizes: shaped.Statics(list(0, 5)), Strides: shaped.Statics(list(1, 1+int64(rank%2))),
			}
		}), 1, 8).Draw(t, "slices")
		grid := placesOf(all)
		for i := range all {
			var overlaps []int
			for j := range all {
				if j != i && !alias.Disjoint(all[i], all[j]) {
					overlaps = append(overlaps, j)
				}
			}
			if len(overlaps) != 1 {
				overlaps = []int{-1}
			}
			require.Equal(t, overlaps[0], grid.onlyOverlap(i))
		}
	})
}
