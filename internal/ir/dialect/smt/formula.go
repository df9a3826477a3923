package smt

import (
	"math"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/payload"
)

// Formula is the meaning of a block of smt ops.
type Formula struct {
	// Assertions has one entry for each smt.assert, and one for smt.yield, whose values must be defined.
	Assertions []Assertion
	Yields     []*solver.Term
	// Free has a hidden variable for each smt.declare_fun.
	Free   []*solver.Var
	values map[*payload.Value]partial
}

// Assertion is what one op requires.
type Assertion struct {
	Op    *payload.Op
	Holds *solver.Term
}

// partial is a value that a division by zero may leave undefined.
type partial struct{ term, defined *solver.Term }

func (p partial) is(holds bool) *solver.Term {
	if holds {
		return solver.And(p.defined, p.term)
	}
	return solver.And(p.defined, solver.Not(p.term))
}

// Translate reads a verified block, given a term for each argument. Those for !smt.bool are integers too, 0 for false.
func Translate(block *payload.Block, args []*solver.Term) *Formula {
	f := &Formula{values: map[*payload.Value]partial{}}
	for i, arg := range block.Args() {
		f.values[arg] = partial{asSort(args[i], arg.Type()), solver.Bool(true)}
	}
	for op := range block.Ops() {
		operands := make([]partial, op.NumOperands())
		terms := make([]*solver.Term, len(operands))
		defined := solver.Bool(true)
		for i, operand := range op.Operands() {
			operands[i] = f.values[operand]
			terms[i] = operands[i].term
			defined = solver.And(defined, operands[i].defined)
		}
		switch op.Name() {
		case "smt.assert":
			f.Assertions = append(f.Assertions, Assertion{op, operands[0].is(true)})
		case "smt.yield":
			f.Assertions = append(f.Assertions, Assertion{op, defined})
			f.Yields = terms
		default:
			f.values[op.Result(0)] = partial{f.compute(op, terms), whereDefined(op, operands, defined)}
		}
	}
	return f
}

func asSort(number *solver.Term, sort *payload.Type) *solver.Term {
	if IsBool(sort) {
		return solver.Not(solver.Eq(number, solver.Int(0)))
	}
	return number
}

func (f *Formula) compute(op *payload.Op, x []*solver.Term) *solver.Term {
	switch op.Name() {
	case "smt.int.constant":
		return solver.Big(constantOf(op))
	case "smt.constant":
		return solver.Bool(op.Flag("value"))
	case "smt.declare_fun":
		free := &solver.Var{Name: op.Text("namePrefix"), First: math.MinInt32, Step: 1, Size: 1 << 32, Hidden: true}
		if IsBool(op.Result(0).Type()) {
			free.First = 0
			free.Size = 2
		}
		f.Free = append(f.Free, free)
		return asSort(free.Term(), op.Result(0).Type())
	case "smt.int.add":
		return solver.Add(x...)
	case "smt.int.mul":
		return solver.Mul(x...)
	case "smt.int.sub":
		return solver.Sub(x[0], x[1])
	case "smt.int.div":
		return solver.Div(x[0], x[1])
	case "smt.int.mod":
		return solver.Mod(x[0], x[1])
	case "smt.int.abs":
		return solver.Abs(x[0])
	case "smt.int.cmp":
		return Compare(op.Text("pred"), x[0], x[1])
	case "smt.eq", "smt.distinct":
		var pairs []*solver.Term
		for i := 1; i < len(x); i++ {
			if op.Is("smt.eq") {
				pairs = append(pairs, solver.Eq(x[i-1], x[i]))
				continue
			}
			for _, earlier := range x[:i] {
				pairs = append(pairs, Compare("ne", earlier, x[i]))
			}
		}
		return solver.And(pairs...)
	case "smt.not":
		return solver.Not(x[0])
	case "smt.and":
		return solver.And(x...)
	case "smt.or":
		return solver.Or(x...)
	case "smt.xor":
		odd := solver.Bool(false)
		for _, term := range x {
			odd = Compare("ne", odd, term)
		}
		return odd
	case "smt.implies":
		return solver.Implies(x[0], x[1])
	case "smt.ite":
		return solver.Ite(x[0], x[1], x[2])
	}
	panic("no meaning is given to " + op.Name())
}

// Compare applies the predicate eq, ne, lt, le, gt or ge.
func Compare(predicate string, a, b *solver.Term) *solver.Term {
	switch predicate {
	case "eq":
		return solver.Eq(a, b)
	case "ne":
		return solver.Not(solver.Eq(a, b))
	case "lt":
		return solver.Lt(a, b)
	case "le":
		return solver.Le(a, b)
	case "gt":
		return solver.Lt(b, a)
	}
	return solver.Le(b, a)
}

// whereDefined lets an operand that settles the result hide another that is undefined,
// so that "n = 0 or m mod n = 0" means what it says.
func whereDefined(op *payload.Op, operands []partial, allDefined *solver.Term) *solver.Term {
	switch op.Name() {
	case "smt.int.div", "smt.int.mod":
		return solver.And(allDefined, Compare("ne", operands[1].term, solver.Int(0)))
	case "smt.ite":
		return solver.And(operands[0].defined, solver.Ite(operands[0].term, operands[1].defined, operands[2].defined))
	case "smt.implies":
		return solver.Or(allDefined, operands[0].is(false), operands[1].is(true))
	case "smt.and", "smt.or":
		ways := []*solver.Term{allDefined}
		for _, operand := range operands {
			ways = append(ways, operand.is(op.Is("smt.or")))
		}
		return solver.Or(ways...)
	}
	return allDefined
}
