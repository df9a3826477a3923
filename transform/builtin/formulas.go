package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/formula"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var (
	formulaAttr   = []payload.AttrSlot{{Name: formula.AttrName}}
	formulaSyntax = grammar.Syntax{Directives: []grammar.Directive{{
		Name:  "Formula",
		Parse: func(p *grammar.Parser, d *grammar.Draft, _ []string) { parseFormula(p, d) },
		Print: func(p *grammar.Printer, op *payload.Op, _ []string) { formula.Print(p, op) },
	}}}
)

// formulaOps are arithmetic on parameters, and a conditional.
var formulaOps = []*payload.OpDef{
	{
		Name: formula.ComputeName,
		Doc: "Evaluates a formula on parameters of one integer each. It has `+`, `-`, `*`, `floordiv`, `ceildiv`, `mod`, " +
			"the six comparisons, `and`, `or`, `not(a)`, `min(a, b)`, `max(a, b)` and `select(condition, a, b)`. " +
			"A comparison gives 0 or 1. Silenceable on overflow, or if a divisor is not positive.",
		Operands: []payload.Slot{{Name: "inputs", Type: transform.Param, Arity: payload.Variadic, SameAs: "result"}},
		Results:  oneParam,
		Attrs:    formulaAttr,
		Format:   "custom<Formula>($formula, $inputs) attr-dict `:` type($result)",
		Verify:   verifyFormula,
		Impls: []any{&formulaSyntax, &transform.Semantics{Matcher: true,
			Apply: func(s transform.State, op *payload.Op) ([]handles.Binding, error) {
				number, err := evaluateFormula(s, op)
				return numberBindings(number), err
			}}},
	},
	{
		Name: formula.IfName,
		Doc: "Runs its first region if a formula, as in transform.tinytile.compute, is not 0, and else the second, if there is one. " +
			"Gives what that region yields. The first failure in the region is the step's own, so a step that does not apply " +
			"and one that fails stay different things. The parameters are of type `!transform.param<i64>`.",
		Operands: []payload.Slot{{Name: "inputs", Type: transform.Param, Arity: payload.Variadic}},
		Results:  []payload.Slot{{Name: "results", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Attrs:    formulaAttr,
		Regions: []payload.RegionSlot{
			{Name: "then", Terminator: "transform.yield"}, {Name: "else", Terminator: "transform.yield", Blocks: payload.Optional},
		},
		Verify: verifyIf,
		Impls:  []any{&grammar.Syntax{Parse: parseIf, Print: printIf}, &transform.Semantics{WritesPayload: true, Apply: applyIf}},
	},
}

func verifyFormula(op *payload.Op) error {
	if err := formula.Verify(op.Attr(formula.AttrName), op.NumOperands()); err != nil {
		return op.Errorf("in its formula, %v", err)
	}
	return nil
}

func evaluateFormula(s transform.State, op *payload.Op) (int64, error) {
	inputs, err := singleNumbers(s, op.Operands())
	if err != nil {
		return 0, err
	}
	number, err := formula.Evaluate(op.Attr(formula.AttrName), inputs)
	return number, declined(nil, err)
}

func conditionType() *payload.Type { return payload.DialectType("transform.param", "i64") }

func parseFormula(p *grammar.Parser, d *grammar.Draft) (operands int) {
	parsed, inputs := formula.Parse(p)
	d.SetAttr(formula.AttrName, parsed)
	d.AddOperands("inputs", inputs...)
	return len(inputs)
}

func parseIf(p *grammar.Parser, d *grammar.Draft) {
	operands := parseFormula(p, d)
	d.SetTypes("inputs", slices.Repeat([]*payload.Type{conditionType()}, operands)...)
	affine.ParseBranches(p, d)
}

func printIf(p *grammar.Printer, op *payload.Op) {
	p.Print(" ")
	formula.Print(p, op)
	p.ArrowTypes(op.ResultTypes())
	affine.PrintBranches(p, op)
}

func verifyIf(op *payload.Op) error {
	for _, input := range op.Operands() {
		if input.Type() != conditionType() {
			return op.Errorf("its condition takes parameters of type %v, not %v", conditionType(), input.Type())
		}
	}
	for _, region := range op.Regions() {
		var yielded []*payload.Type
		if block := region.Entry(); block != nil {
			if block.NumArgs() > 0 {
				return op.Errorf("its regions take no arguments")
			}
			yielded = payload.TypesOf(block.Last().Operands())
		}
		if !slices.Equal(yielded, op.ResultTypes()) {
			return op.Errorf("both regions must yield its results, %v, but one yields %v", op.ResultTypes(), yielded)
		}
	}
	return verifyFormula(op)
}

func applyIf(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	condition, err := evaluateFormula(s, op)
	taken := op.Region(0).Entry()
	if condition == 0 {
		taken = op.Region(1).Entry()
	}
	if err != nil || taken == nil {
		return nil, err
	}
	return s.Run(taken)
}
