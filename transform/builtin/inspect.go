package builtin

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// inspectionOps mark, show and check the payload.
var inspectionOps = []*payload.OpDef{
	&expectDef,
	{
		Name: "transform.annotate",
		Doc:  "Sets an attribute on each target: a unit, the parameter's one value, or one value per target.",
		Operands: []payload.Slot{
			{Name: "target", Type: transform.OpHandle}, {Name: "param", Type: transform.Param, Arity: payload.Optional},
		},
		Attrs:  []payload.AttrSlot{{Name: "name", Kind: payload.AnyString}},
		Format: "$target $name attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?",
		Impls:  []any{&transform.Semantics{WritesPayload: true, Apply: annotate}},
	},
	{
		Name:     "transform.print",
		Doc:      "Prints each target or, without one, the whole payload.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle, Arity: payload.Optional}},
		Attrs: []payload.AttrSlot{
			{Name: "name", Kind: payload.AnyString, Optional: true}, {Name: "assume_verified", Kind: payload.Unit},
			{Name: "use_local_scope", Kind: payload.Unit}, {Name: "skip_regions", Kind: payload.Unit},
		},
		Format: "$target attr-dict (`:` type($target)^)?",
		Impls:  []any{&transform.Semantics{Matcher: true, Apply: printTargets}},
	},
	{
		Name: "transform.verify", Operands: targetOperand, Format: targetFormat,
		Doc:   "Verifies each target. A fault is a definite failure.",
		Impls: []any{&transform.Semantics{Each: verifyTarget}},
	},
	{
		Name:     "transform.debug.emit_remark_at",
		Doc:      "Emits a remark at each op or value of a handle.",
		Operands: []payload.Slot{{Name: "at", Type: transform.OpOrValueHandle}},
		Attrs:    []payload.AttrSlot{{Name: "message", Kind: payload.AnyString}},
		Format:   "$at `,` $message attr-dict `:` type($at)",
		Impls:    []any{&transform.Semantics{Matcher: true, Apply: remarkAt}},
	},
	{
		Name: "transform.debug.emit_param_as_remark",
		Doc:  "Emits a parameter's values as a remark, at this step or at each op of the anchor.",
		Operands: []payload.Slot{
			{Name: "param", Type: transform.Param}, {Name: "anchor", Type: transform.OpHandle, Arity: payload.Optional},
		},
		Attrs:  []payload.AttrSlot{{Name: "message", Kind: payload.AnyString, Optional: true}},
		Format: "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?",
		Impls:  []any{&transform.Semantics{Matcher: true, Apply: remarkParam}},
	},
}

func annotate(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	values := []payload.Attr{payload.UnitAttr{}}
	if param := op.Named("param"); param != nil {
		values = s.Params(param)
	}
	if len(values) != 1 && len(values) != len(targets) {
		return nil, transform.Silenceable(nil, "there are %d values for %d targets; give one value, or one for each", len(values),
			len(targets))
	}
	for i, target := range targets {
		s.Rewriter().SetAttr(target, op.Text("name"), values[i%len(values)])
	}
	return nil, nil
}

func printTargets(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	heading := "[[[ IR printer: "
	targets := []*payload.Op{s.Root()}
	if op.HasAttr("name") {
		heading += op.Text("name") + " "
	}
	if op.NumOperands() > 0 {
		targets = s.Ops(op.Operand(0))
	} else {
		heading += "top-level "
	}
	s.Print(heading + "]]]\n")
	options := grammar.PrintOptions{LocalScope: op.Flag("use_local_scope"), SkipRegions: op.Flag("skip_regions")}
	for _, target := range targets {
		s.Print(grammar.Text(target, options) + "\n")
	}
	return nil, nil
}

func newRemark(loc payload.Loc, message string) *payload.Diagnostic {
	return &payload.Diagnostic{Severity: payload.SeverityRemark, Loc: loc, Message: message}
}

func remarkAt(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	ctx := s.Rewriter().Context()
	at := s.Binding(op.Operand(0))
	for _, target := range at.Ops() {
		ctx.Report(newRemark(target.Loc(), op.Text("message")))
	}
	for _, v := range at.Values() {
		role := "result"
		if v.IsArg() {
			role = "block argument"
		}
		ctx.Report(newRemark(v.Loc(), op.Text("message")).Note(v.Loc(), "the value is %s %d of %s", role, v.Index(), v.Owner().Name()))
	}
	return nil, nil
}

func remarkParam(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	var texts []string
	for _, param := range s.Params(op.Operand(0)) {
		texts = append(texts, param.String())
	}
	message := strings.Join(texts, ", ")
	anchors := []*payload.Op{op}
	if op.HasAttr("message") {
		message = op.Text("message") + " " + message
	}
	if anchor := op.Named("anchor"); anchor != nil {
		anchors = s.Ops(anchor)
	}
	for _, anchor := range anchors {
		s.Rewriter().Context().Report(newRemark(anchor.Loc(), message))
	}
	return nil, nil
}

func verifyTarget(_ transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if err := payload.Verify(target); err != nil {
		return nil, fmt.Errorf("the payload is not valid: %w", err)
	}
	return nil, nil
}
