package solver

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
)

// Builtin is a Solver that never walks the product of the variables' values. It multiplies the counts of
// groups of constraints that share no variable. Within a group it tries the values of one variable, which
// tends to split the rest into groups again, and counts each group that is left only once.
func Builtin(ctx context.Context, p Problem) (*Solutions, error) {
	c := newCounter(ctx, p)
	all := make([]int, len(p.Vars))
	for i := range all {
		all[i] = i
	}
	solutions := c.solve(c.convert(p.terms()), all)
	if err := cmp.Or(ctx.Err(), c.err); err != nil {
		return nil, err
	}
	return &Solutions{p.Vars, solutions}, nil
}

// Complete looks for a solution in which the variables that are not hidden have the given values.
// If there is one, it stores the values of the hidden ones.
func Complete(p Problem, values []int64) (found bool, err error) {
	if !slices.ContainsFunc(p.Vars, func(v *Var) bool { return v.Hidden }) {
		valueOf := func(v *Var) int64 { return values[slices.Index(p.Vars, v)] }
		return !slices.ContainsFunc(p.Constraints, func(c Constraint) bool { return c.Holds.Eval(valueOf).Sign() == 0 }), nil
	}
	c := newCounter(context.Background(), p)
	left := c.convert([]*Term{And(p.terms()...)})
	for i, v := range p.Vars {
		if !v.Hidden {
			left = c.substitute(left, i, values[i])
		} else if _, hasZero := v.Position(0); hasZero {
			values[i] = 0
		} else {
			values[i] = v.At(0)
		}
	}
	if left[0].value != nil {
		return left[0].value.Sign() != 0, nil
	}
	for _, group := range c.groupsOf(left[0]) {
		point := c.spans(group.vars)
		if found, err := newJudge(p.Vars, group).find(point); !found {
			return false, err
		}
		for _, s := range point {
			values[s.variable] = p.Vars[s.variable].At(s.first)
		}
	}
	return true, nil
}

type counter struct {
	pool
	ctx    context.Context
	solved map[*node]set
	err    error
}

func newCounter(ctx context.Context, p Problem) *counter {
	return &counter{pool: pool{vars: p.Vars, nodes: map[string]*node{}}, ctx: ctx, solved: map[*node]set{}}
}

func (c *counter) spans(vars []int) []span {
	return lists.Map(vars, func(v int) span { return span{v, 0, c.vars[v].Len() - 1} })
}

func conjuncts(n *node) []*node {
	if n.op == opAnd {
		return n.args
	}
	return []*node{n}
}

// groupsOf splits a constraint into ones that share no variable.
func (c *counter) groupsOf(constraint *node) []*node {
	return lists.Map(groups(conjuncts(constraint), func(n *node) []int { return n.vars }, len(c.vars)),
		func(group []*node) *node { return c.joined(opAnd, group) })
}

// solve returns the assignments to vars that satisfy the constraints.
func (c *counter) solve(constraints []*node, vars []int) set {
	all := c.make(opAnd, constraints)
	var parts []*node
	if all.value == nil {
		parts = c.groupsOf(all)
	} else if all.value.Sign() == 0 {
		return &union{}
	}
	var factors []set
	for _, s := range c.spans(vars) {
		if len(parts) > 0 && parts[0].vars[0] == s.variable {
			factor := c.solveGroup(parts[0])
			if factor.count().Sign() == 0 {
				return factor
			}
			factors = append(factors, factor)
			parts = parts[1:]
		} else if !c.vars[s.variable].Hidden && !slices.Contains(all.vars, s.variable) {
			factors = append(factors, s)
		}
	}
	return productOf(factors...)
}

func (c *counter) solveGroup(group *node) (solutions set) {
	if known := c.solved[group]; known != nil {
		return known
	}
	j := newJudge(c.vars, group)
	sides := c.spans(group.vars)
	shown := slices.DeleteFunc(slices.Clone(group.vars), func(v int) bool { return c.vars[v].Hidden })
	switch {
	case len(shown) == 0:
		found, err := j.find(sides)
		solutions = (&union{})
		c.err = cmp.Or(c.err, err)
		if found {
			solutions = productOf()
		}
	case len(shown) == len(sides) && (len(sides) == 1 || len(sides) == 2 && sides[0].len() < math.MaxInt64/sides[1].len()):
		solutions = newPlane(c.ctx, j, sides)
	default:
		solutions = c.branch(group, j, c.mostTelling(group, shown))
	}
	c.solved[group] = solutions
	return solutions
}

// mostTelling chooses the variable with the fewest possible values for each constraint that ties it to others.
func (c *counter) mostTelling(group *node, vars []int) int {
	cost := func(v int) float64 {
		var own []*node
		values := float64(c.vars[v].Len())
		ties := 0.0
		for _, n := range conjuncts(group) {
			if slices.Equal(n.vars, []int{v}) {
				own = append(own, n)
			} else if slices.Contains(n.vars, v) {
				ties++
			}
		}
		if own != nil {
			values, _ = c.solve(own, []int{v}).count().Float64()
		}
		return values / ties
	}
	costs := lists.Map(vars, cost)
	return vars[slices.Index(costs, slices.Min(costs))]
}

// branch goes through the values of one variable, and takes at once each run of them that bounds decide.
func (c *counter) branch(group *node, j *judge, variable int) set {
	solutions := &union{}
	box := c.spans(group.vars)
	side := slices.Index(group.vars, variable)
	others := slices.Delete(slices.Clone(group.vars), side, side+1)
	var visit func(span)
	visit = func(s span) {
		box[side] = s
		switch truth := j.over(box); {
		case truth.hi == 0 || c.err != nil || c.ctx.Err() != nil:
		case truth.lo == 1:
			solutions.add(productOf(s, c.solve(nil, others)))
		case s.len() == 1:
			if rest := c.solve(c.substitute([]*node{group}, variable, c.vars[variable].At(s.first)), others); rest.count().Sign() > 0 {
				solutions.add(productOf(s, rest))
			}
		default:
			low, high := s.halves()
			visit(low)
			visit(high)
		}
	}
	visit(box[side])
	return solutions
}
