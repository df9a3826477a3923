package solver

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
)

// Var is an integer with finitely many values.
type Var struct {
	Name string
	// Comment goes with its declaration in SMT-LIB.
	Comment string
	// Values lists the values in ascending order. If it is nil, there are Size of them, Step apart from First.
	Values            []int64
	First, Step, Size int64
	// Hidden marks a variable that only needs to exist: solutions that differ in it alone are one.
	Hidden bool
}

// Term is the variable as an expression.
func (v *Var) Term() *Term { return &Term{op: opVar, variable: v} }

// Len is the number of values.
func (v *Var) Len() int64 {
	if v.Values != nil {
		return int64(len(v.Values))
	}
	return v.Size
}

// At is the value at a position.
func (v *Var) At(position int64) int64 {
	if v.Values != nil {
		return v.Values[position]
	}
	return v.First + position*v.Step
}

// Position is the inverse of At.
func (v *Var) Position(value int64) (position int64, found bool) {
	if v.Values != nil {
		i, found := slices.BinarySearch(v.Values, value)
		return int64(i), found
	}
	position = (value - v.First) / v.Step
	return position, position >= 0 && position < v.Size && v.At(position) == value
}

// Constraint is a Boolean term that must hold.
type Constraint struct {
	Holds *Term
	// Comment goes with its assertion in SMT-LIB.
	Comment string
}

// Problem is variables and what they must satisfy. A solution has one value for each of Vars, in order.
type Problem struct {
	Vars        []*Var
	Constraints []Constraint
	// onlyDecide lets a solver stop at the first solution.
	onlyDecide bool
}

func (p Problem) terms() []*Term {
	return lists.Map(p.Constraints, func(c Constraint) *Term { return c.Holds })
}

// A Solver finds all the solutions of a problem.
type Solver func(context.Context, Problem) (*Solutions, error)

// Solutions numbers the solutions of a problem, without necessarily holding them.
type Solutions struct {
	vars []*Var
	all  set
}

// Count is the number of solutions.
func (s *Solutions) Count() *big.Int { return s.all.count() }

// At returns the solution with a number below Count. The values of hidden variables mean nothing.
func (s *Solutions) At(number *big.Int) []int64 {
	solution := make([]int64, len(s.vars))
	s.all.pick(new(big.Int).Set(number), solution)
	for i, v := range s.vars {
		solution[i] = v.At(solution[i])
	}
	return solution
}

// Sample returns each solution with the same probability. There must be one.
func (s *Solutions) Sample(random *rand.Rand) []int64 {
	number := new(big.Int)
	for range s.Count().BitLen()/64 + 2 { // With 64 bits to spare, the remainder has no bias to speak of.
		number.Lsh(number, 64).Or(number, new(big.Int).SetUint64(random.Uint64()))
	}
	return s.At(number.Mod(number, s.Count()))
}

// Conflict returns, for a problem without solutions, the positions of constraints that cannot all hold,
// none of which can be left out.
func Conflict(ctx context.Context, solve Solver, p Problem) ([]int, error) {
	needed := make([]int, len(p.Constraints))
	for i := range needed {
		needed[i] = i
	}
	for i := len(needed) - 1; i >= 0; i-- {
		rest := slices.Delete(slices.Clone(needed), i, i+1)
		solutions, err := solve(ctx, Problem{p.Vars, lists.Map(rest, func(c int) Constraint { return p.Constraints[c] }), true})
		if err != nil {
			return nil, err
		}
		if solutions.Count().Sign() == 0 {
			needed = rest
		}
	}
	return needed, nil
}
