// Package solver counts, lists and samples the solutions of constraints over finite integer variables,
// by itself or through an SMT solver.
package solver

import (
	"math/big"
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
)

type operator uint8

const (
	opConst operator = iota
	opVar
	opAdd
	opSub
	opMul
	opDiv
	opMod
	opAbs
	opIte
	opLe
	opLt
	opEq
	opNot
	opAnd
	opOr
)

// Term is an immutable integer or Boolean expression. Integers are unbounded; as a number, true is 1.
type Term struct {
	op       operator
	boolean  bool
	args     []*Term
	value    *big.Int
	variable *Var
}

// Int returns a constant.
func Int(n int64) *Term { return Big(big.NewInt(n)) }

// Big returns a constant of any size.
func Big(n *big.Int) *Term { return &Term{op: opConst, value: n} }

// Bool returns true or false.
func Bool(holds bool) *Term { return &Term{op: opConst, boolean: true, value: truth(holds)} }

func truth(holds bool) *big.Int {
	if holds {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// Constant is the value of a term without variables, and otherwise nil.
func (t *Term) Constant() *big.Int { return t.value }

// Is reports whether the term is that Boolean constant.
func (t *Term) Is(holds bool) bool { return t.value != nil && (t.value.Sign() != 0) == holds }

func build(op operator, args ...*Term) *Term {
	t := &Term{op: op, args: args, boolean: op >= opLe || op == opIte && args[1].boolean}
	if slices.ContainsFunc(args, func(arg *Term) bool { return arg.value == nil }) {
		return t
	}
	return &Term{op: opConst, boolean: t.boolean, value: t.Eval(nil)}
}

// Add returns the sum.
func Add(terms ...*Term) *Term { return associative(opAdd, terms) }

// Mul returns the product.
func Mul(terms ...*Term) *Term { return associative(opMul, terms) }

func associative(op operator, terms []*Term) *Term {
	if len(terms) == 1 {
		return terms[0]
	}
	return build(op, terms...)
}

// Sub returns a - b.
func Sub(a, b *Term) *Term { return build(opSub, a, b) }

// Div is Euclidean division, as in SMT-LIB. That leaves the result for b = 0 open, so callers must mask it.
func Div(a, b *Term) *Term { return build(opDiv, a, b) }

// Mod is the remainder of Div, which is never negative.
func Mod(a, b *Term) *Term { return build(opMod, a, b) }

// Abs returns the magnitude.
func Abs(a *Term) *Term { return build(opAbs, a) }

// Le returns a <= b.
func Le(a, b *Term) *Term { return build(opLe, a, b) }

// Lt returns a < b.
func Lt(a, b *Term) *Term { return build(opLt, a, b) }

// Eq compares two integers or two Booleans.
func Eq(a, b *Term) *Term { return build(opEq, a, b) }

// Not returns the negation.
func Not(a *Term) *Term {
	if a.op == opNot {
		return a.args[0]
	}
	return build(opNot, a)
}

// And returns the conjunction.
func And(terms ...*Term) *Term { return connect(opAnd, terms) }

// Or returns the disjunction.
func Or(terms ...*Term) *Term { return connect(opOr, terms) }

// Implies returns "if a then b".
func Implies(a, b *Term) *Term { return Or(Not(a), b) }

func connect(op operator, terms []*Term) *Term {
	var kept []*Term
	for _, t := range terms {
		if t.Is(op == opOr) {
			return t
		}
		if t.value == nil && !slices.Contains(kept, t) {
			kept = append(kept, t)
		}
	}
	return associative(op, kept)
}

// Ite returns a where the condition holds, and b elsewhere.
func Ite(condition, a, b *Term) *Term {
	switch {
	case condition.Is(true), a == b, a.value != nil && b.value != nil && a.value.Cmp(b.value) == 0:
		return a
	case condition.Is(false):
		return b
	}
	return build(opIte, condition, a, b)
}

// Eval returns the term's value, given that of each variable.
func (t *Term) Eval(valueOf func(*Var) int64) *big.Int {
	known := map[*Term]*big.Int{}
	var eval func(*Term) *big.Int
	eval = func(t *Term) *big.Int {
		switch {
		case t.op == opConst:
			return t.value
		case t.op == opVar:
			return big.NewInt(valueOf(t.variable))
		case known[t] == nil:
			known[t] = t.op.apply(lists.Map(t.args, eval))
		}
		return known[t]
	}
	return eval(t)
}

// apply computes an operator exactly. It does not change its arguments, and may return one.
func (op operator) apply(args []*big.Int) *big.Int {
	isZero := func(n *big.Int) bool { return n.Sign() == 0 }
	result := new(big.Int)
	switch op {
	case opAdd:
		for _, arg := range args {
			result.Add(result, arg)
		}
	case opMul:
		result.SetInt64(1)
		for _, arg := range args {
			result.Mul(result, arg)
		}
	case opSub:
		result.Sub(args[0], args[1])
	case opDiv:
		if !isZero(args[1]) {
			result.Div(args[0], args[1])
		}
	case opMod:
		if !isZero(args[1]) {
			result.Mod(args[0], args[1])
		}
	case opAbs:
		result.Abs(args[0])
	case opIte:
		if isZero(args[0]) {
			return args[2]
		}
		return args[1]
	case opLe:
		return truth(args[0].Cmp(args[1]) <= 0)
	case opLt:
		return truth(args[0].Cmp(args[1]) < 0)
	case opEq:
		return truth(args[0].Cmp(args[1]) == 0)
	case opNot:
		return truth(isZero(args[0]))
	case opAnd:
		return truth(!slices.ContainsFunc(args, isZero))
	case opOr:
		return truth(slices.ContainsFunc(args, func(n *big.Int) bool { return !isZero(n) }))
	}
	return result
}

// walk visits each distinct part of the terms once, after its arguments.
func walk(terms []*Term, visit func(*Term)) {
	seen := map[*Term]bool{}
	var descend func(*Term)
	descend = func(t *Term) {
		if !seen[t] {
			seen[t] = true
			for _, arg := range t.args {
				descend(arg)
			}
			visit(t)
		}
	}
	for _, t := range terms {
		descend(t)
	}
}

// Vars lists the variables in the term.
func (t *Term) Vars() (vars []*Var) {
	walk([]*Term{t}, func(part *Term) {
		if part.op == opVar && !slices.Contains(vars, part.variable) {
			vars = append(vars, part.variable)
		}
	})
	return vars
}
