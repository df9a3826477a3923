package builtin

import (
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon/calls"
)

var inlinePass = &payload.Pass{
	Name: "inline",
	Doc: "Replaces calls by the bodies of their callees, and erases the private functions that are then unused. " +
		"It leaves calls that are recursive or marked no_inline, and those of functions with unknown ops.",
	Options: []payload.PassOption{
		{Name: "default-pipeline", Kind: payload.TextOption, Default: "canonicalize",
			Doc: "what to run on each function, before and after"},
		{Name: "op-pipelines", Kind: payload.TextListOption, Doc: "what to run on each kind of op instead, as in func.func(cse)"},
		{Name: "max-iterations", Kind: payload.IntOption, Default: "4", Doc: "the most rounds of inlining in one function"},
		{Name: "inlining-threshold", Kind: payload.IntOption, Default: "-1",
			Doc: "the largest callee, in percent of its caller; -1 for no limit"},
	},
	Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
		simplify, err := pipeline.Parse(rw.Context(), options["default-pipeline"])
		if err != nil {
			return err
		}
		byOp, err := pipeline.Parse(rw.Context(), options["op-pipelines"])
		if err != nil {
			return err
		}
		for _, stage := range byOp {
			if stage.Anchor == "func.func" {
				simplify = stage.Nested
			}
		}
		if err := needSymbolTable(op, "inline"); err != nil {
			return err
		}
		return calls.Inline(rw, op, calls.InlineOptions{
			Simplify: simplify.ForEach(rw),
			Rounds:   options.Int("max-iterations"), Threshold: options.Int("inlining-threshold"),
		})
	},
}

var symbolDCEPass = &payload.Pass{
	Name: "symbol-dce",
	Doc:  "Erases the private functions, globals and other symbols that no public one leads to.",
	Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
		if err := needSymbolTable(op, "symbol-dce"); err != nil {
			return err
		}
		calls.EraseDeadSymbols(rw, op, func(*payload.Op) bool { return true })
		return nil
	},
}

func needSymbolTable(op *payload.Op, pass string) error {
	if op.Has(payload.SymbolTable) {
		return nil
	}
	return payload.Errorf(op.Loc(), "the pass %s runs on a module, not on %s", pass, op.Name())
}
