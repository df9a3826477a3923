package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/convert/raise"
)

var raisingOps = []*payload.OpDef{{
	Name: "transform.tinytile.raise_loops", Operands: targetOperand, Format: functionalFormat,
	Doc: "Lifts the affine.for and scf.for nests over memrefs in each target to linalg ops, " +
		"and returns those in the order in which they run. " +
		"A loop that cannot be raised stays, and the loops inside it are tried; with {explain}, a remark says why. " +
		"A target that is itself such a loop is raised whole, or the failure is silenceable. Handles lose the ops that were replaced.",
	Attrs:   []payload.AttrSlot{{Name: "explain", Kind: payload.Unit}},
	Results: []payload.Slot{{Name: "raised", Type: transform.OpHandle}},
	Impls:   []any{&transform.Semantics{WritesPayload: true, DropsLostOps: true, Each: raiseLoops}},
}}

var raisingPasses = []*payload.Pass{{
	Name: "raise-loops-to-linalg",
	Doc:  "Lifts affine.for and scf.for nests over memrefs to linalg ops: named ones where they fit, else linalg.generic.",
	Options: []payload.PassOption{
		{Name: "explain", Kind: payload.BoolOption, Default: "false", Doc: "Give a remark for each loop that is not raised, with the reason."},
	},
	Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
		raiseAll(rw, op, options.Bool("explain"))
		return nil
	},
}}

func raiseLoops(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	switch {
	case target.IsErased(): // It was part of an earlier target.
		return []handles.Binding{{}}, nil
	case !raise.IsLoop(target):
		return []handles.Binding{handles.Ops(raiseAll(s.Rewriter(), target, op.Flag("explain"))...)}, nil
	}
	raised, refusal := raise.Nest(s.Rewriter(), target)
	if refusal != nil {
		return nil, transform.Silenceable(target, "%w", refusal.Diagnostic(payload.SeverityError))
	}
	return []handles.Binding{handles.Ops(raised...)}, nil
}

func raiseAll(rw *payload.Rewriter, scope *payload.Op, explain bool) []*payload.Op {
	raised, refusals := raise.All(rw, scope)
	for _, refusal := range refusals {
		if explain {
			rw.Context().Report(refusal.Diagnostic(payload.SeverityRemark))
		}
	}
	return raised
}
