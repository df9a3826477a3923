package affine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

func TestSimplify(t *testing.T) {
	d0 := affine.D(0)
	d1 := affine.D(1)
	s0 := affine.S(0)
	four := payload.ConstExpr(4)
	for want, e := range map[string]*payload.AffineExpr{
		"d1":            d0.Add(d1).Sub(d0),
		"d0 * 2 + s0":   s0.Add(d0).Add(d0),
		"d0":            d0.FloorDiv(four).Times(4).Add(d0.Mod(four)),
		"d0 floordiv 2": d0.Times(2).FloorDiv(four),
		"d0 + 1":        d0.Plus(1).Mul(s0).FloorDiv(s0),
	} {
		assert.Equal(t, want, affine.Simplify(e).String())
	}
}

func TestCoefficient(t *testing.T) {
	d0 := affine.D(0)
	d1 := affine.D(1)
	s0 := affine.S(0)
	two := payload.ConstExpr(2)
	for want, e := range map[string]*payload.AffineExpr{
		"0":          d1.Plus(3),
		"3":          d0.Add(d1.FloorDiv(two)).Add(d0.Times(2)),
		"s0 * 2 + 1": d0.Times(2).Add(d1).Mul(s0).Add(d0),
	} {
		got, ok := affine.Coefficient(e, 0)
		require.True(t, ok, "%v", e)
		assert.Equal(t, want, got.String())
	}
	for _, e := range []*payload.AffineExpr{d0.Mod(two), d0.Add(d1).FloorDiv(two), d0.FloorDiv(two).Mul(s0)} {
		_, ok := affine.Coefficient(e, 0)
		assert.False(t, ok, "%v", e)
	}
}

func randomExpr(r *rand.Rand, depth int) *payload.AffineExpr {
	if depth == 0 {
		return []*payload.AffineExpr{affine.D(0), affine.D(1), affine.S(0), payload.ConstExpr(r.Int64N(9) - 4)}[r.IntN(4)]
	}
	switch kind := payload.AffineKind(r.IntN(6)); {
	case kind == payload.AffineAdd || kind > payload.AffineCeilDiv:
		return randomExpr(r, depth-1).Sub(randomExpr(r, r.IntN(depth)))
	case r.IntN(5) == 0:
		return randomExpr(r, depth-1).Combine(kind, affine.S(0))
	default:
		return randomExpr(r, depth-1).Combine(kind, payload.ConstExpr(1+r.Int64N(6)))
	}
}

// eachPoint visits d0 in [-5, 5], d1 in [0, 3] and s0 in [1, 3].
func eachPoint(visit func(dims, symbols []int64)) {
	for n := range int64(11 * 4 * 3) {
		visit([]int64{n%11 - 5, n / 11 % 4}, []int64{n/44 + 1})
	}
}

func TestSimplifyKeepsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		e := randomExpr(r, 4)
		simpler := affine.Simplify(e)
		eachPoint(func(dims, symbols []int64) {
			want, _ := e.Eval(dims, symbols)
			if got, _ := simpler.Eval(dims, symbols); got != want {
				require.Equal(t, want, got, "%v became %v, at %v %v", e, simpler, dims, symbols)
			}
		})
	}
}

func TestBoundsHold(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	bounded := 0
	for range 2000 {
		var s bounds.Solver
		within := func(low, high int64) bounds.Form {
			f := s.Unknown()
			s.AssumeAtMost(bounds.Const(low), f)
			s.AssumeAtMost(f, bounds.Const(high))
			return f
		}
		leaves := map[*payload.AffineExpr]bounds.Form{affine.D(0): within(-5, 5), affine.D(1): within(0, 3), affine.S(0): within(1, 3)}
		e := randomExpr(r, 4)
		least, ok := s.Least(s.Expr(e, func(leaf *payload.AffineExpr) bounds.Form { return leaves[leaf] }))
		if !ok {
			require.False(t, affine.IsPure(e), "%v has a lower bound", e)
			continue
		}
		bounded++
		eachPoint(func(dims, symbols []int64) {
			if value, _ := e.Eval(dims, symbols); value < least {
				require.GreaterOrEqual(t, value, least, "%v at %v %v", e, dims, symbols)
			}
		})
	}
	assert.Greater(t, bounded, 1000)
}
