package lowervector

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/ub"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// TransposeStrategy says how the transpose of a matrix is lowered.
type TransposeStrategy string

// The strategies that use shuffles. Any other, and any transpose of more dimensions, moves row by row.
const (
	OneShuffle   TransposeStrategy = "shuffle_1d"
	Shuffle16x16 TransposeStrategy = "shuffle_16x16"
)

// Transpose lowers vector.transpose.
func Transpose(strategy TransposeStrategy) []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-transpose", vector.TransposeName, strategy.lower)}
}

func (strategy TransposeStrategy) lower(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	source := op.Operand(0)
	order := vector.Permutation(op)
	t := op.Result(0).Type()
	matrix := vector.WithoutUnits(vector.DimsOf(source.Type()))
	switch {
	case t.Rank() == 2 && len(matrix) < 2:
		return vector.ShapeCast(b, source, t), nil
	case t.IsScalable():
		return nil, payload.NoMatch("a scalable dimension cannot be unrolled")
	case (strategy == OneShuffle || strategy == Shuffle16x16) && len(matrix) == 2 && !vector.KeepsOrder(op):
		return vector.ShapeCast(b, strategy.shuffle(b, source, matrix), t), nil
	}
	for len(order) > 0 && order[len(order)-1] == int64(len(order)-1) {
		order = order[:len(order)-1]
	}
	result := ub.Poison(b, t)
	leading := source.Type().Shape()[:len(order)]
	for n := range shaped.Product(leading) {
		position := vector.Delinearize(n, leading)
		result = vector.Insert(b, row(b, source, position...), result, lists.Pick(position, order)...)
	}
	return result, nil
}

func (strategy TransposeStrategy) shuffle(b *payload.Builder, source *payload.Value, matrix []vector.Dim) *payload.Value {
	rows := matrix[0].Size
	columns := matrix[1].Size
	if strategy == Shuffle16x16 && rows == 16 && columns == 16 {
		return transpose16x16(b, reshaped(b, source, matrix))
	}
	flat := reshaped(b, source, []vector.Dim{vector.Merged(matrix...)})
	return vector.Shuffle(b, flat, flat, lists.Map(lists.Iota(0, rows*columns), func(n int64) int64 { return n%rows*columns + n/rows }))
}

// transpose16x16 exchanges elements, then pairs, then groups of four twice. Each shuffle is one
// instruction on 512-bit registers of 32-bit lanes.
func transpose16x16(b *payload.Builder, matrix *payload.Value) *payload.Value {
	const size = 16
	rows := lists.Map(lists.Iota(0, size), func(i int64) *payload.Value { return row(b, matrix, i) })
	// round replaces each row by a shuffle of the two rows that pick names for it.
	round := func(pick func(i int) (first, second int, lanes []int64)) {
		next := make([]*payload.Value, size)
		for i := range next {
			first, second, lanes := pick(i)
			next[i] = vector.Shuffle(b, rows[first], rows[second], lanes)
		}
		rows = next
	}
	withinFours := func(high int, pattern ...int64) []int64 {
		return lists.Map(lists.Iota(0, size), func(n int64) int64 { return n/4*4 + pattern[n%4] + 2*int64(high) })
	}
	alternateFours := func(odd int) []int64 {
		return lists.Map(lists.Iota(0, size), func(n int64) int64 { return n/4*8 + n%4 + 4*int64(odd) })
	}
	round(func(i int) (int, int, []int64) { return i &^ 1, i | 1, withinFours(i%2, 0, size, 1, size+1) })
	round(func(i int) (int, int, []int64) {
		first := i&^3 + i/2%2
		return first, first + 2, withinFours(i%2, 0, 1, size, size+1)
	})
	round(func(i int) (int, int, []int64) { return i &^ 4, i | 4, alternateFours(i / 4 % 2) })
	round(func(i int) (int, int, []int64) { return i &^ 8, i | 8, alternateFours(i / 8) })
	return fillRows(b, ub.Poison(b, matrix.Type()), 1, func(i ...int64) *payload.Value { return rows[i[0]] })
}
