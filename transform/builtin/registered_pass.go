package builtin

import (
	"errors"
	"fmt"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var registeredPassOps = []*payload.OpDef{{
	Name: "transform.apply_registered_pass",
	Doc: "Runs a pass on each target, whose handle it consumes, and returns a fresh one. An option's value may be a parameter. " +
		"Silenceable if the pass fails; definite if it or an option is unknown. " +
		"With --mlir-opt=PATH, a pass that is not built in runs in that program.",
	Operands: []payload.Slot{
		{Name: "target", Type: transform.OpHandle}, {Name: "dynamic_options", Type: transform.Param, Arity: payload.Variadic},
	},
	Results: oneResult,
	Attrs: []payload.AttrSlot{
		{Name: "pass_name", Kind: payload.AnyString}, {Name: "options", Kind: payload.AnyDict, Default: payload.EmptyDict},
	},
	Format: "$pass_name `` custom<PassOptions>($options, $dynamic_options) `to` " + functionalFormat,
	Verify: verifyPassOptions,
	Impls: []any{
		&grammar.Syntax{
			Directives: []grammar.Directive{{Name: "PassOptions", Parse: parsePassOptions, Print: printPassOptions}},
			Finish:     upgradePassOptions,
		},
		&runsPass,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: applyRegisteredPass},
	},
}}

func applyRegisteredPass(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	stage, err := pipeline.NewStage(s.Rewriter().Context(), op.Text("pass_name"), passOptionText(s, op))
	if err != nil {
		return nil, err
	}
	targets := s.Ops(op.Operand(0))
	for _, target := range targets {
		if err := refuseOwnSchedule(op, target); err != nil {
			return nil, err
		}
		err := pipeline.Pipeline{stage}.Run(s.Rewriter(), target)
		if errors.As(err, new(pipeline.Unrunnable)) {
			return nil, fmt.Errorf("the pass %s is not built in, and %w", stage.Pass.Name, err)
		}
		if err != nil {
			return nil, transform.Silenceable(target, "the pass %s failed: %w", stage.Pass.Name, err)
		}
	}
	return []handles.Binding{handles.Ops(targets...)}, nil
}
