package dependence

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
)

// Both loops of the nest, over i and j, run this often.
const trips = 4

// subscript is the interval of some width that starts at perI*i + perJ*j + offset.
type subscript struct{ perI, perJ, offset, width int64 }

func (x subscript) at(i, j int64) int64 { return x.perI*i + x.perJ*j + x.offset }

func provesDisjoint(earlier, later subscript, alongI Direction) bool {
	var s bounds.Solver
	counter := func() bounds.Form {
		f := s.Unknown()
		s.AssumeAtMost(bounds.Const(0), f)
		s.AssumeAtMost(f, bounds.Const(trips-1))
		return f
	}
	box := func(x subscript, i bounds.Form) Box {
		return Box{span(bounds.Const(x.offset).PlusTimes(i, x.perI).PlusTimes(counter(), x.perJ), bounds.Const(x.width))}
	}
	first := counter()
	second := counter()
	alongI.Assume(&s, first, second)
	return Disjoint(&s, box(earlier, first), box(later, second))
}

func meet(earlier, later subscript, alongI Direction) bool {
	for m := range int64(trips * trips) {
		for n := range int64(trips * trips) {
			a := earlier.at(m/trips, m%trips)
			b := later.at(n/trips, n%trips)
			if alongI.holds(m/trips, n/trips) && a < b+later.width && b < a+earlier.width {
				return true
			}
		}
	}
	return false
}

func TestDisjoint(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later subscript
		want           bool
	}{
		"far apart":              {subscript{1, 1, 0, 1}, subscript{1, 1, 7, 1}, true},
		"even and odd":           {subscript{2, 4, 0, 1}, subscript{2, 4, 1, 1}, true},
		"halves of vectors":      {subscript{8, 8, 0, 4}, subscript{8, 8, 4, 4}, true},
		"vectors that overlap":   {subscript{8, 8, 0, 5}, subscript{8, 8, 4, 4}, false},
		"columns of a flat list": {subscript{1, 4, 0, 1}, subscript{1, 4, 0, 1}, true},
		"columns that wrap":      {subscript{1, 3, 0, 1}, subscript{1, 3, 0, 1}, false},
	} {
		assert.Equal(t, c.want, provesDisjoint(c.earlier, c.later, Forward), name)
	}
}

func TestWhatIsProvedDisjointNeverMeets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() subscript {
		return subscript{r.Int64N(17) - 8, 2 * (r.Int64N(9) - 4), r.Int64N(9), 1 + r.Int64N(2)}
	}
	proved := 0
	for range 5000 {
		earlier := random()
		later := random()
		direction := []Direction{Equal, Forward, Backward, Forward.Within(2)}[r.IntN(4)]
		if provesDisjoint(earlier, later, direction) {
			proved++
			require.False(t, meet(earlier, later, direction), "%v and %v, at %v", earlier, later, direction)
		}
	}
	assert.Greater(t, proved, 500)
}
