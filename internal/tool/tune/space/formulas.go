package space

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/formula"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/payload"
)

// computed is the value of an op's formula.
func computed(op *payload.Op, operands []*value) *value {
	return formula.Algebra[*value]{
		Number:  func(n int64) *value { return constant(payload.Int(payload.I64, n)) },
		Operand: func(position int) *value { return operands[position] },
		Apply:   applyOperator,
	}.Of(op.Attr(formula.AttrName))
}

func applyOperator(operator string, args []*value) *value {
	numbers, known := integers(args)
	zero := solver.Int(0)
	one := solver.Int(1)
	truth := func(holds *solver.Term) *solver.Term { return solver.Ite(holds, one, zero) }
	isSet := func(number *solver.Term) *solver.Term { return solver.Not(solver.Eq(number, zero)) }
	a := numbers[0]
	b := numbers[len(numbers)-1]
	if operator == "floordiv" || operator == "ceildiv" || operator == "mod" {
		known = solver.And(known, solver.Lt(zero, b))
	}
	meanings := map[string]func() *solver.Term{
		"+":        func() *solver.Term { return solver.Add(a, b) },
		"-":        func() *solver.Term { return solver.Sub(a, b) },
		"*":        func() *solver.Term { return solver.Mul(a, b) },
		"floordiv": func() *solver.Term { return solver.Div(a, b) },
		"ceildiv":  func() *solver.Term { return solver.Div(solver.Add(a, b, solver.Int(-1)), b) },
		"mod":      func() *solver.Term { return solver.Mod(a, b) },
		"min":      func() *solver.Term { return solver.Ite(solver.Lt(a, b), a, b) },
		"max":      func() *solver.Term { return solver.Ite(solver.Lt(a, b), b, a) },
		"select":   func() *solver.Term { return solver.Ite(isSet(a), numbers[1], b) },
		"==":       func() *solver.Term { return truth(solver.Eq(a, b)) },
		"!=":       func() *solver.Term { return truth(solver.Not(solver.Eq(a, b))) },
		"<":        func() *solver.Term { return truth(solver.Lt(a, b)) },
		"<=":       func() *solver.Term { return truth(solver.Le(a, b)) },
		">":        func() *solver.Term { return truth(solver.Lt(b, a)) },
		">=":       func() *solver.Term { return truth(solver.Le(b, a)) },
		"and":      func() *solver.Term { return truth(solver.And(isSet(a), isSet(b))) },
		"or":       func() *solver.Term { return truth(solver.Or(isSet(a), isSet(b))) },
		"not":      func() *solver.Term { return truth(solver.Eq(a, zero)) },
	}
	return &value{number: meanings[operator](), condition: known}
}
