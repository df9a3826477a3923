// Package formula is the arithmetic that schedules do on parameters: its syntax, its form as an attribute, and its meaning.
//
//	min(%a * 2, 64)  =>  ["min", ["*", ["operand", 0], 2], 64]
//
// Every value is an integer of 64 bits. A comparison gives 0 or 1, and any number but 0 counts as true.
package formula

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// The ops that hold a formula, and the attribute in which they do.
const (
	ComputeName = "transform.tinytile.compute"
	IfName      = "transform.tinytile.if"
	AttrName    = "formula"
)

const operandTag = "operand"

// The binary operators, from those that bind least to those that bind most.
var levels = [][]string{{"or"}, {"and"}, {"==", "!=", "<=", ">=", "<", ">"}, {"+", "-"}, {"*", "floordiv", "ceildiv", "mod"}}

// A function is written with its arguments in parentheses.
type function struct {
	name  string
	arity int
}

var functions = []function{{"min", 2}, {"max", 2}, {"select", 3}, {"not", 1}}

// levelOf is the position of a binary operator in levels, or -1.
func levelOf(name string) int {
	return slices.IndexFunc(levels, func(level []string) bool { return slices.Contains(level, name) })
}

// Algebra gives formulas a meaning in some domain.
type Algebra[T any] struct {
	Number  func(n int64) T
	Operand func(position int) T
	Apply   func(operator string, args []T) T
}

// Of gives the meaning of a formula that Verify accepts.
func (a Algebra[T]) Of(formula payload.Attr) T {
	if number, ok := formula.(payload.IntAttr); ok {
		return a.Number(number.Value)
	}
	name, parts := split(formula)
	if name == operandTag {
		return a.Operand(int(parts[0].(payload.IntAttr).Value))
	}
	args := make([]T, len(parts))
	for i, part := range parts {
		args[i] = a.Of(part)
	}
	return a.Apply(name, args)
}

func node(name string, args ...payload.Attr) payload.Attr {
	return payload.Array(append([]payload.Attr{payload.StringAttr(name)}, args...)...)
}

// split undoes node. The name is "" for any other attribute.
func split(formula payload.Attr) (name string, args []payload.Attr) {
	list, ok := formula.(*payload.ArrayAttr)
	if !ok || len(list.Elems()) == 0 {
		return "", nil
	}
	head, _ := list.Elems()[0].(payload.StringAttr)
	return string(head), list.Elems()[1:]
}

// Verify checks that an attribute is a formula over so many operands.
func Verify(formula payload.Attr, operands int) error {
	if number, ok := formula.(payload.IntAttr); ok && number.Type == payload.I64 {
		return nil
	}
	name, args := split(formula)
	if name == operandTag && len(args) == 1 {
		position, ok := args[0].(payload.IntAttr)
		if !ok || position.Value < 0 || position.Value >= int64(operands) {
			return fmt.Errorf("%v is not one of its %d operands", formula, operands)
		}
		return nil
	}
	isBinary := levelOf(name) >= 0 && len(args) == 2
	if !isBinary && !slices.Contains(functions, function{name, len(args)}) {
		return fmt.Errorf("%v is not a number, an operand, or an operator with its arguments", formula)
	}
	for _, arg := range args {
		if err := Verify(arg, operands); err != nil {
			return err
		}
	}
	return nil
}

// outcome is a number, or why there is none.
type outcome struct {
	number int64
	err    error
}

// Evaluate computes a formula. An argument that `and`, `or` or `select` does not need may have no value.
func Evaluate(formula payload.Attr, operands []int64) (int64, error) {
	result := Algebra[outcome]{
		Number:  func(n int64) outcome { return outcome{number: n} },
		Operand: func(position int) outcome { return outcome{number: operands[position]} },
		Apply:   apply,
	}.Of(formula)
	return result.number, result.err
}

func truth(holds bool) outcome {
	if holds {
		return outcome{number: 1}
	}
	return outcome{}
}

func apply(operator string, args []outcome) outcome {
	a := args[0].number
	switch {
	case args[0].err != nil:
		return args[0]
	case operator == "not":
		return truth(a == 0)
	case operator == "select" && a != 0:
		return args[1]
	case operator == "select":
		return args[2]
	case operator == "and" && a == 0, operator == "or" && a != 0:
		return truth(a != 0)
	case args[1].err != nil:
		return args[1]
	}
	b := args[1].number
	switch operator {
	case "and", "or":
		return truth(b != 0)
	case "min":
		return outcome{number: min(a, b)}
	case "max":
		return outcome{number: max(a, b)}
	case "==", "!=":
		return truth((a == b) == (operator == "=="))
	case "<", ">=":
		return truth((a < b) == (operator == "<"))
	case ">", "<=":
		return truth((a > b) == (operator == ">"))
	}
	return calculate(operator, big.NewInt(a), big.NewInt(b))
}

func calculate(operator string, a, b *big.Int) outcome {
	result := new(big.Int)
	switch {
	case operator == "+":
		result.Add(a, b)
	case operator == "-":
		result.Sub(a, b)
	case operator == "*":
		result.Mul(a, b)
	case b.Sign() <= 0:
		return outcome{err: fmt.Errorf("the divisor in %v %s %v must be positive", a, operator, b)}
	case operator == "floordiv":
		result.Div(a, b)
	case operator == "ceildiv":
		result.Neg(result.Div(result.Neg(a), b))
	default:
		result.Mod(a, b)
	}
	if !result.IsInt64() {
		return outcome{err: fmt.Errorf("%v %s %v does not fit in 64 bits", a, operator, b)}
	}
	return outcome{number: result.Int64()}
}
