package llvm

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

var weightsSlot = payload.AttrSlot{Name: "branch_weights", Kind: payload.DenseI32s, Optional: true}

// The branches have the slots of those in cf, whose helpers therefore read them.
func controlOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: "llvm.br", Doc: "Branches to a block.", Traits: payload.Terminator, Effects: payload.Pure,
			Operands:   []payload.Slot{{Name: "destOperands", Type: anyType, Arity: payload.Variadic}},
			Attrs:      carried(nil, "loop_annotation"),
			Successors: []payload.Slot{{Name: "dest"}},
			Format:     cf.BranchFormat, Verify: cf.VerifyEdges,
		},
		{
			Name: "llvm.cond_br", Doc: "Branches to one of two blocks.", Traits: payload.Terminator, Effects: payload.Pure,
			Operands: []payload.Slot{
				{Name: "condition", Type: payload.BoolOnly},
				{Name: "trueDestOperands", Type: anyType, Arity: payload.Variadic},
				{Name: "falseDestOperands", Type: anyType, Arity: payload.Variadic},
			},
			Attrs:      carried([]payload.AttrSlot{weightsSlot}, "loop_annotation"),
			Successors: []payload.Slot{{Name: "trueDest"}, {Name: "falseDest"}},
			Format:     cf.CondBranchFormat, Verify: cf.VerifyCondBranch,
		},
		{
			Name: "llvm.switch", Doc: "Branches to the block whose case equals an integer, or else to the default.",
			Traits: payload.Terminator, Effects: payload.Pure,
			Operands: []payload.Slot{
				{Name: "value", Type: integer}, {Name: "defaultOperands", Arity: payload.Variadic},
				{Name: "caseOperands", Arity: payload.Variadic},
			},
			Attrs: []payload.AttrSlot{
				{Name: "case_values", Optional: true}, {Name: "case_operand_segments", Kind: payload.DenseI32s}, weightsSlot,
			},
			Successors: []payload.Slot{{Name: "defaultDestination"}, {Name: "caseDestinations", Arity: payload.Variadic}},
			Format:     "$value `:` type($value) `,` custom<Cases>($case_values, $case_operand_segments) attr-dict",
			Impls:      directives(grammar.Directive{Name: "Cases", Parse: parseCases, Print: printSwitchCases}),
			Verify:     cf.VerifySwitch,
		},
		{
			Name: ReturnName, Doc: "Leaves a function, or gives a global its value.", Traits: payload.Terminator, Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "arg", Type: anyType, Arity: payload.Optional}},
			Format:   "attr-dict ($arg^ `:` type($arg))?",
			Verify: func(op *payload.Op) error {
				function := op.Parent()
				if !function.Is(FuncName) {
					return nil
				}
				return fn.MatchTypes(op, "operands", payload.TypesOf(op.Operands()), "@"+function.SymbolName(), SignatureOf(function).Results())
			},
		},
		{Name: "llvm.unreachable", Doc: "Ends a block that is never run.", Traits: payload.Terminator, Format: "attr-dict"},
	}
}

func parseCases(p *grammar.Parser, d *grammar.Draft, _ []string) {
	t := d.Type("value")
	if !t.IsInt() {
		p.Failf(d.Loc(), "llvm.switch: its value must be an integer, but is %v", t)
	}
	cf.ParseEdge(p, d, "defaultOperands")
	var values []payload.Attr
	var sizes []int64
	p.List("[", func() {
		values = append(values, payload.Int(t, p.Int()))
		p.Expect(":")
		sizes = append(sizes, cf.ParseEdge(p, d, "caseOperands"))
	})
	for _, attr := range cf.CaseAttrs(values, sizes) {
		d.SetAttr(attr.Name, attr.Value)
	}
}

func printSwitchCases(p *grammar.Printer, op *payload.Op, _ []string) {
	edges := cf.Edges(op)
	edges[0].Print(p)
	p.Print(" [")
	for i, value := range op.Ints("case_values") {
		if i > 0 {
			p.Print(",")
		}
		p.Newline(2)
		p.Print(value, ": ")
		edges[i+1].Print(p)
	}
	p.Newline(0)
	p.Print("]")
}
