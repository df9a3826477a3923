package space

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/dialect/smt"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/payload"
)

// value is what a parameter of one entry holds, in terms of the choices. Nil is one that only a run tells.
type value struct {
	attr payload.Attr // A constant;
	// or an integer, where the condition holds;
	number, condition *solver.Term
	// or, without a number, one of two values by the condition.
	then, otherwise *value
}

func constant(attr payload.Attr) *value { return &value{attr: attr} }

func either(condition *solver.Term, then, otherwise *value) *value {
	switch {
	case condition.Is(true), then == otherwise:
		return then
	case condition.Is(false):
		return otherwise
	}
	return &value{condition: condition, then: then, otherwise: otherwise}
}

// integer returns the value as a number, and where that is known.
func (v *value) integer() (number, known *solver.Term) {
	switch {
	case v == nil:
	case v.attr != nil:
		if n, ok := v.attr.(payload.IntAttr); ok {
			return solver.Big(smt.Number(n)), solver.Bool(true)
		}
	case v.number != nil:
		return v.number, v.condition
	default:
		a, knownA := v.then.integer()
		b, knownB := v.otherwise.integer()
		return solver.Ite(v.condition, a, b), solver.Ite(v.condition, knownA, knownB)
	}
	return solver.Int(0), solver.Bool(false)
}

// element returns one element of an array of the given length.
func (v *value) element(index, length int) *value {
	if v == nil || v.number != nil {
		return nil
	}
	if v.attr == nil {
		return either(v.condition, v.then.element(index, length), v.otherwise.element(index, length))
	}
	if elems, _ := choice.Elems(v.attr); len(elems) == length {
		return constant(elems[index])
	}
	return nil
}

func (c *Choice) value() *value {
	if c.intType != nil {
		return &value{number: c.Var.Term(), condition: solver.Bool(true)}
	}
	last := len(c.Options.List) - 1
	v := constant(c.Options.List[last])
	for i := last - 1; i >= 0; i-- {
		v = either(solver.Eq(c.Var.Term(), solver.Int(int64(i))), constant(c.Options.List[i]), v)
	}
	return v
}

// leastResult is the value of transform.tinytile.param.min.
func leastResult(m *payload.AffineMap, inputs []*solver.Term, known *solver.Term) *value {
	var translate func(e *payload.AffineExpr) *solver.Term
	translate = func(e *payload.AffineExpr) *solver.Term {
		if n, ok := e.Const(); ok {
			return solver.Int(n)
		} else if i, ok := e.Dim(); ok {
			return inputs[i]
		} else if i, ok := e.Symbol(); ok {
			return inputs[m.NumDims()+i]
		}
		a := translate(e.LHS())
		b := translate(e.RHS())
		switch e.Kind() {
		case payload.AffineAdd:
			return solver.Add(a, b)
		case payload.AffineMul:
			return solver.Mul(a, b)
		}
		known = solver.And(known, solver.Lt(solver.Int(0), b)) // Only then is the division Euclidean.
		switch e.Kind() {
		case payload.AffineMod:
			return solver.Mod(a, b)
		case payload.AffineCeilDiv:
			a = solver.Add(a, b, solver.Int(-1))
		}
		return solver.Div(a, b)
	}
	least := translate(m.Result(0))
	for _, e := range m.Results()[1:] {
		next := translate(e)
		least = solver.Ite(solver.Lt(next, least), next, least)
	}
	return &value{number: solver.Ite(solver.Lt(least, solver.Int(1)), solver.Int(1), least), condition: known}
}
