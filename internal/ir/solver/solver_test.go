package solver

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/support/testenv"
)

func from(first, last int64) *Var {
	return &Var{Name: "x", First: first, Step: 1, Size: last - first + 1}
}

func problemOf(vars []*Var, terms ...*Term) Problem {
	return Problem{Vars: vars, Constraints: lists.Map(terms, func(t *Term) Constraint { return Constraint{Holds: t} })}
}

// randomProblem uses every operator, on small variables and on numbers that overflow 64 bits.
func randomProblem(seed uint64, huge bool) Problem {
	r := rand.New(rand.NewPCG(seed, 0))
	var vars []*Var
	for i := range 1 + r.IntN(4) {
		v := &Var{Name: []string{"div", "a b", "a b", "4"}[i], First: r.Int64N(9) - 5, Step: 1 + r.Int64N(2), Size: 1 + r.Int64N(7)}
		if r.IntN(3) == 0 {
			v.Values = []int64{-3, 0, 2, 8}
		}
		v.Hidden = i > 0 && r.IntN(5) == 0
		vars = append(vars, v)
	}
	var number, condition func(depth int) *Term
	number = func(depth int) *Term {
		switch kind := r.IntN(8); {
		case depth == 0 && huge && kind == 0:
			return Big(new(big.Int).Lsh(big.NewInt(r.Int64N(5)-2), uint(50+r.IntN(20))))
		case depth == 0 && kind < 3:
			return Int(r.Int64N(13) - 4)
		case depth == 0 || kind == 7:
			return vars[r.IntN(len(vars))].Term()
		case kind == 0:
			return Abs(number(depth - 1))
		case kind == 1:
			return Ite(condition(depth-1), number(depth-1), number(depth-1))
		case kind < 4:
			a := number(depth - 1)
			b := number(depth - 1)
			return Ite(Eq(b, Int(0)), Int(1), []*Term{Div(a, b), Mod(a, b)}[kind-2])
		default:
			a := number(depth - 1)
			b := number(depth - 1)
			return []*Term{Add(a, b, a), Sub(a, b), Mul(a, b)}[kind-4]
		}
	}
	condition = func(depth int) *Term {
		if kind := r.IntN(7); kind < 4 && depth > 0 {
			a := condition(depth - 1)
			b := condition(depth - 1)
			return []*Term{And(a, b), Or(a, b), Not(a), Eq(a, b)}[kind]
		}
		a := number(depth)
		b := number(depth)
		return []*Term{Le(a, b), Lt(a, b), Eq(a, b), Not(Eq(a, b))}[r.IntN(4)]
	}
	var terms []*Term
	for range 1 + r.IntN(3) {
		terms = append(terms, condition(r.IntN(3)))
	}
	return problemOf(vars, terms...)
}

func shown(p Problem, values []int64) (text string) {
	for i, v := range p.Vars {
		if !v.Hidden {
			text += fmt.Sprint(values[i], " ")
		}
	}
	return text
}

func holds(p Problem, values []int64) bool {
	return And(p.terms()...).Eval(func(v *Var) int64 { return values[slices.Index(p.Vars, v)] }).Sign() != 0
}

func everyPoint(p Problem, prefix []int64, visit func([]int64)) {
	if len(prefix) == len(p.Vars) {
		visit(slices.Clone(prefix))
		return
	}
	for i := range p.Vars[len(prefix)].Len() {
		everyPoint(p, append(prefix, p.Vars[len(prefix)].At(i)), visit)
	}
}

func listed(t *testing.T, solve Solver, p Problem) (all []string) {
	solutions, err := solve(t.Context(), p)
	require.NoError(t, err, p.SMTLIB())
	for i := range solutions.Count().Int64() {
		all = append(all, shown(p, solutions.At(big.NewInt(i))))
	}
	slices.Sort(all)
	return all
}

func TestBuiltinAgreesWithTryingEveryPoint(t *testing.T) {
	for seed := range uint64(2000) {
		p := randomProblem(seed, true)
		var want []string
		everyPoint(p, nil, func(values []int64) {
			if holds(p, values) {
				want = append(want, shown(p, values))
			}
		})
		slices.Sort(want)
		require.Equal(t, slices.Compact(slices.Clone(want)), listed(t, Builtin, p), "seed %d\n%s", seed, p.SMTLIB())

		values := lists.Map(p.Vars, func(v *Var) int64 { return v.At(int64(seed) % v.Len()) })
		found, err := Complete(p, values)
		require.NoError(t, err)
		require.Equal(t, slices.Contains(want, shown(p, values)), found, "seed %d", seed)
		require.Equal(t, found, found && holds(p, values), "seed %d", seed)
	}
}

func TestSMTSolversAgreeWithBuiltin(t *testing.T) {
	for _, name := range []string{"z3", "cvc5"} {
		t.Run(name, func(t *testing.T) {
			testenv.Program(t, name)
			for seed := range uint64(60) {
				p := randomProblem(seed, false)
				want := listed(t, Builtin, p)
				require.Equal(t, want, listed(t, Named(name), p), "seed %d\n%s", seed, p.SMTLIB())
			}
		})
	}
}

// largeProblems have from a billion points up, and counts that follow from number theory or a direct loop.
func largeProblems() map[string]func() (Problem, int64) {
	many := func(n int, last int64) ([]*Var, []*Term) {
		var vars []*Var
		for range n {
			vars = append(vars, from(1, last))
		}
		return vars, lists.Map(vars, (*Var).Term)
	}
	sum := func(last int64, f func(i int64) int64) (total int64) {
		for i := int64(1); i <= last; i++ {
			total += f(i)
		}
		return total
	}
	divides := func(a, b *Term) *Term { return Eq(Mod(b, a), Int(0)) }
	return map[string]func() (Problem, int64){
		"three pairs of divisors": func() (Problem, int64) {
			vars, x := many(6, 256)
			pairs := sum(256, func(i int64) int64 { return 256 / i })
			return problemOf(vars, divides(x[1], x[0]), divides(x[3], x[2]), divides(x[5], x[4])), pairs * pairs * pairs
		},
		"wide divisors": func() (Problem, int64) {
			vars, x := many(2, 1<<15)
			return problemOf(vars, divides(x[1], x[0])), sum(1<<15, func(i int64) int64 { return 1 << 15 / i })
		},
		"chain of divisors": func() (Problem, int64) {
			vars, x := many(4, 512)
			return problemOf(vars, divides(x[0], x[1]), divides(x[1], x[2]), divides(x[2], x[3])), sum(512, func(a int64) int64 {
				return sum(512/a, func(b int64) int64 { return sum(512/a/b, func(c int64) int64 { return 512 / a / b / c }) })
			})
		},
		"cache footprint": func() (Problem, int64) {
			vars, x := many(3, 1024)
			return problemOf(vars, Le(Add(Mul(x[0], x[1]), Mul(x[1], x[2]), Mul(x[0], x[2])), Int(131072))), sum(1024, func(m int64) int64 {
				return sum(1024, func(n int64) int64 { return min(max(131072-m*n, 0)/(m+n), 1024) })
			})
		},
		"sum of eight": func() (Problem, int64) {
			vars, x := many(8, 64)
			return problemOf(vars, Le(Add(x...), Int(64))), new(big.Int).Binomial(64, 8).Int64()
		},
		"ascending": func() (Problem, int64) {
			vars, x := many(6, 128)
			return problemOf(vars, Lt(x[0], x[1]), Lt(x[1], x[2]), Lt(x[2], x[3]), Lt(x[3], x[4]), Lt(x[4], x[5])), new(
				big.Int,
			).Binomial(128, 6).
				Int64()
		},
		"one long range": func() (Problem, int64) {
			vars, x := many(1, 1<<60)
			return problemOf(vars, Le(Mul(x[0], x[0]), Big(new(big.Int).Lsh(big.NewInt(1), 80)))), 1 << 40
		},
	}
}

func TestLargeProblems(t *testing.T) {
	for name, make := range largeProblems() {
		p, want := make()
		solutions, err := Builtin(t.Context(), p)
		require.NoError(t, err)
		assert.Equal(t, want, solutions.Count().Int64(), name)
		random := rand.New(rand.NewPCG(1, 2))
		for range 20 {
			assert.True(t, holds(p, solutions.Sample(random)), name)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	for name, make := range largeProblems() {
		p, _ := make()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Builtin(b.Context(), p)
			}
		})
	}
}

func TestSamplesAreUniform(t *testing.T) {
	a := from(1, 6)
	b := from(1, 6)
	p := problemOf([]*Var{a, b}, Le(Mul(a.Term(), b.Term()), Int(6)))
	solutions, err := Builtin(t.Context(), p)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]int{}
	for range 14_000 {
		seen[shown(p, solutions.Sample(random))]++
	}
	require.Len(t, seen, 14)
	for point, n := range seen {
		assert.InDelta(t, 1000, n, 120, point)
	}
}

func TestConflictIsMinimal(t *testing.T) {
	a := from(1, 1000)
	b := from(1, 1000)
	x := a.Term()
	y := b.Term()
	p := problemOf([]*Var{a, b}, Lt(x, y), Le(Int(3), y), Le(y, Int(10)), Le(x, Int(500)), Le(Int(10), x))
	for _, name := range []string{"builtin", "z3"} {
		if name == "z3" {
			testenv.Z3(t)
		}
		conflict, err := Conflict(t.Context(), Named(name), p)
		require.NoError(t, err)
		assert.Equal(t, []int{0, 2, 4}, conflict)
	}
}

func TestCountingCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	a := from(1, 1<<60)
	_, err := Builtin(ctx, problemOf([]*Var{a}, Eq(Mod(Mul(a.Term(), a.Term()), Int(7)), Int(2))))
	assert.ErrorIs(t, err, context.Canceled)
}
