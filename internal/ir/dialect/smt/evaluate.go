package smt

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/payload"
)

// Evaluate runs a block on numbers, and returns what it yields. If its assertions cannot hold,
// the error is a *payload.Diagnostic that shows the values.
func Evaluate(block *payload.Block, args []*big.Int) ([]*big.Int, error) {
	terms := make([]*solver.Term, len(args))
	for i, arg := range args {
		terms[i] = solver.Big(arg)
	}
	f := Translate(block, terms)
	problem := solver.Problem{Vars: f.Free}
	free := make([]int64, len(f.Free))
	for _, assertion := range f.Assertions {
		problem.Constraints = append(problem.Constraints, solver.Constraint{Holds: assertion.Holds})
		if found, err := solver.Complete(problem, free); err != nil {
			return nil, err
		} else if !found {
			return nil, f.violation(block, assertion.Op)
		}
	}
	results := make([]*big.Int, len(f.Yields))
	for i, term := range f.Yields {
		results[i] = term.Eval(func(v *solver.Var) int64 { return free[slices.Index(f.Free, v)] })
	}
	return results, nil
}

func (f *Formula) violation(block *payload.Block, op *payload.Op) *payload.Diagnostic {
	message := "the constraint does not hold"
	for i, arg := range block.Args() {
		message += fmt.Sprintf("%s %s = %s", [...]string{" for", ","}[min(i, 1)], argName(arg), f.show(arg))
	}
	return payload.Errorf(payload.Loc{}, "%s", message).Note(op.Loc(), "%s", f.reason(op))
}

func (f *Formula) reason(op *payload.Op) string {
	if op.Is("smt.yield") || f.values[op.Operand(0)].defined.Is(false) {
		return "this depends on a division by zero"
	}
	asserted := op.Operand(0)
	if f.values[asserted].term.Constant() == nil {
		return "no value of the free variables satisfies this, with the assertions before it"
	}
	for asserted.DefinedBy("smt.and") != nil {
		parts := asserted.Op().Operands()
		i := slices.IndexFunc(parts, func(part *payload.Value) bool { return f.values[part].is(false).Is(true) })
		if i < 0 {
			break
		}
		asserted = parts[i]
	}
	comparison := asserted.DefinedBy("smt.int.cmp", "smt.eq", "smt.distinct")
	if comparison == nil {
		return "this assertion is false"
	}
	relation := map[string]string{"lt": " < ", "le": " <= ", "gt": " > ", "ge": " >= ", "smt.eq": " == ", "smt.distinct": " != "}
	var sides []string
	for _, operand := range comparison.Operands() {
		sides = append(sides, f.show(operand))
	}
	return "this needs " + strings.Join(sides, cmp.Or(relation[comparison.Name()], relation[comparison.Text("pred")]))
}

func (f *Formula) show(v *payload.Value) string {
	term := f.values[v].term
	if IsBool(v.Type()) {
		return fmt.Sprint(term.Is(true))
	}
	return term.Constant().String()
}

// argName finds the name that the source gives an argument.
func argName(arg *payload.Value) string {
	_, column := arg.Loc().Position()
	line := arg.Loc().LineText()
	if name, _, found := strings.Cut(line[min(max(column-1, 0), len(line)):], ":"); found && strings.HasPrefix(name, "%") {
		return strings.TrimSpace(name)
	}
	return fmt.Sprint("argument ", arg.Index())
}
