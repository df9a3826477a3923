package builtin

import (
	"errors"
	"math/big"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/dialect/smt"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var constraintOps = []*payload.OpDef{{
	Name: choice.ConstrainName,
	Doc: "Evaluates smt ops on integer parameters, entry by entry, and returns the parameters that they yield. " +
		"Silenceable if an assertion does not hold, and `tune` leaves out the choices for which it would not. " +
		"In `opt`, as in mlir-opt, it always fails silenceably.",
	Operands: []payload.Slot{{Name: "params", Type: transform.Param, Arity: payload.Variadic}},
	Results:  manyParams,
	Regions:  []payload.RegionSlot{{Name: "body", Terminator: "smt.yield"}},
	Format:   "`(` $params `)` attr-dict `:` functional-type(operands, results) $body",
	Verify:   verifyConstraint,
	Impls:    []any{&transform.Semantics{Matcher: true, Apply: evaluateConstraint}},
}}

func verifyConstraint(op *payload.Op) error {
	body := op.Body()
	yield := op.Body().Last()
	if body.NumArgs() != op.NumOperands() {
		return op.Errorf("it has %d operands, but its body takes %d arguments", op.NumOperands(), body.NumArgs())
	}
	for inner := range body.Ops() {
		if inner.Dialect() != "smt" {
			return op.Errorf("it may hold only smt ops").Note(inner.Loc(), "%s is not one", inner.Name())
		}
		for _, operand := range inner.Operands() {
			if operand.Block() != body {
				return inner.Errorf("it uses a value from outside the constraint").Helpf("pass parameters in as operands of %s", op.Name())
			}
		}
	}
	for i, arg := range body.Args() {
		if !carries(op.Operand(i).Type(), arg.Type()) {
			return op.Errorf("operand %d, of type %v, cannot be an argument of type %v", i, op.Operand(i).Type(), arg.Type()).
				Helpf(sortsHelp)
		}
	}
	if yield.NumOperands() != op.NumResults() {
		return yield.Errorf("it gives %d values, for %d results", yield.NumOperands(), op.NumResults()).Note(op.Loc(),
			"the results are declared here")
	}
	for i, value := range yield.Operands() {
		if !carries(op.Result(i).Type(), value.Type()) {
			return op.Errorf("result %d, of type %v, cannot hold a value of type %v", i, op.Result(i).Type(), value.Type()).
				Note(yield.Loc(), "it is yielded here").Helpf(sortsHelp)
		}
	}
	return nil
}

const sortsHelp = "!smt.int goes with any integer parameter, !smt.bool with !transform.param<i1>, and both with !transform.any_param"

func carries(param, sort *payload.Type) bool {
	elem := smt.ElemType(param)
	holdsEither := param.String() == "!transform.any_param" || elem == payload.I1
	return smt.Sort.Allows(sort) && (holdsEither || elem != nil && !smt.IsBool(sort))
}

func evaluateConstraint(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	entries := 1
	for i, operand := range op.Operands() {
		n := len(s.Params(operand))
		if n == 0 || n != 1 && entries != 1 && n != entries {
			return nil, transform.Silenceable(nil, "operand %d has %d entries; each needs one, or as many as the longest", i, n)
		}
		entries = max(entries, n)
	}
	results := make([]handles.Binding, op.NumResults())
	args := make([]*big.Int, op.NumOperands())
	for entry := range entries {
		for i, operand := range op.Operands() {
			params := s.Params(operand)
			param := params[entry%len(params)] // A single entry serves for all.
			n, ok := param.(payload.IntAttr)
			if !ok {
				return nil, transform.Silenceable(nil, "operand %d holds %v, which is neither an integer nor true or false", i, param)
			}
			args[i] = smt.Number(n)
		}
		yielded, err := smt.Evaluate(op.Body(), args)
		if errors.Is(err, solver.ErrUndecided) {
			return nil, err
		}
		if err != nil {
			return nil, transform.Silenceable(nil, "%w", err).
				Helpf("`tinytile-interp tune --list` shows the choices that satisfy the constraints")
		}
		for i, n := range yielded {
			param, fits := smt.Param(n, op.Body().Last().Operand(i).Type(), op.Result(i).Type())
			if !fits {
				return nil, transform.Silenceable(nil, "result %d is %v, which does not fit in %v", i, n, param.Type)
			}
			results[i].Append(handles.Params(param))
		}
	}
	return results, nil
}
