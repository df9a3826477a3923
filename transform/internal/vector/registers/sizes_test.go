package registers

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/payload"
)

func product(m, n int64, reductions ...int64) Roles {
	r := Roles{Group: -1, Rows: 0, Lanes: 1, Shared: 1, Extents: append([]int64{m, n}, reductions...),
		kinds: []payload.LoopKind{payload.Parallel, payload.Parallel}}
	for range reductions {
		r.kinds = append(r.kinds, payload.Reduction)
	}
	return r
}

func TestProductTileFillsTheRegistersAndSuitsTheEdges(t *testing.T) {
	avx2 := File{Lanes: 8, Count: 16}
	avx512 := File{Lanes: 16, Count: 32}
	for _, c := range []struct {
		file              File
		m, n, lanes, rows int64
	}{
		{avx2, 1024, 1024, 16, 6},
		{avx2, Unbounded, Unbounded, 16, 6},
		{avx2, 1024, 72, 24, 4},
		{avx2, 8, 1032, 24, 4},
		{avx2, 8, 1024, 16, 4}, // Three vectors would leave a ragged edge.
		{avx2, 1020, 8, 8, 12},
		{avx512, 1020, 1024, 64, 6},
	} {
		lanes, rows := product(c.m, c.n, 64).Fit(c.file, 4, 12)
		assert.Equal(t, []int64{c.lanes, c.rows}, []int64{lanes, rows}, "%+v", c)
	}
}

func TestReductionSizesCutTheLongestLoop(t *testing.T) {
	assert.Equal(t, []int64{0, 0, 0, 0, 64}, product(9, 9, 3, 3, 512).ReductionSizes(1024))
	assert.Equal(t, []int64{0, 0, 0}, product(9, 9, 1000).ReductionSizes(1024))
	assert.Equal(t, []int64{0, 0, 1024}, product(9, 9, Unbounded).ReductionSizes(1024))
	assert.Equal(t, []int64{0, 0, 516}, product(9, 9, 1031).ReductionSizes(1024))
}
