package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

var matchedOperand = []payload.Slot{{Name: "operand_handle", Type: transform.OpHandle}}

const matchedFormat = "$operand_handle attr-dict `:` type($operand_handle)"

var matchOps = []*payload.OpDef{
	{
		Name: "transform.structured.match",
		Doc: "The ops in the one target, itself included, that pass every filter, in post-order. " +
			"It warns of an op name that does not exist.",
		Operands: targetOperand,
		Results:  []payload.Slot{{Name: "results", Type: transform.OpHandle}},
		Attrs: []payload.AttrSlot{
			{Name: "ops", Kind: payload.StringList, Optional: true},
			{
				Name: "interface", Optional: true,
				Kind: &payload.AttrKind{
					Name: "an interface", Type: payload.I32, Cases: []string{"LinalgOp", "TilingInterface", "LoopLikeInterface"},
				},
			},
			{Name: "op_attrs", Kind: payload.AnyDict, Optional: true},
			{Name: "filter_result_type", Kind: payload.AnyType, Optional: true},
			{Name: "filter_operand_types", Kind: payload.AnyArray, Optional: true},
		},
		Format: "(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)? " +
			"(`filter_result_type` `=` $filter_result_type^)? (`filter_operand_types` `=` $filter_operand_types^)? " +
			"`in` $target attr-dict `:` functional-type($target, results)",
		Impls: []any{&findsMatches, &transform.Semantics{Apply: matchNested}},
	},
	{
		Name:     "transform.match.operation_name",
		Doc:      "Checks that the one op has one of the names. Silenceable if not.",
		Operands: matchedOperand,
		Attrs:    []payload.AttrSlot{{Name: "op_names", Kind: payload.StringList}},
		Format:   "$operand_handle $op_names attr-dict `:` type($operand_handle)",
		Impls:    []any{&testsName, &transform.Semantics{Matcher: true, Apply: matchName}},
	},
	{
		Name: "transform.match.operation_empty", Operands: matchedOperand, Format: matchedFormat,
		Doc:   "Checks that a handle of at most one op is empty. Silenceable if not.",
		Impls: []any{&transform.Semantics{Matcher: true, Apply: matchEmpty}},
	},
}

func implements(op *payload.Op, interfaceName string) bool {
	structured := linalg.IsStructured(op)
	switch interfaceName {
	case "LinalgOp":
		return structured
	case "TilingInterface":
		return structured || tiling.Supports(op)
	}
	return trait.IsLoop(op)
}

// wantedNames returns the names to match, and warns of those that can match nothing.
func wantedNames(s transform.State, op *payload.Op, attr string) []string {
	names := stringsOf(op, attr)
	for _, name := range names {
		warnIfNoOp(s, name)
	}
	return names
}

func warnIfNoOp(s transform.State, name string) {
	if problem, hint := unknownOpName(s.Rewriter().Context(), name); problem != "" {
		s.Warn(nil, "%s%s", problem, hint)
	}
}

// unknownOpName explains a name that no op has, and is "" for any other. It trusts the names of dialects that are not built in.
func unknownOpName(ctx *payload.Context, name string) (problem, hint string) {
	if ctx.Def(name) != nil || linalg.FormerName(name) != nil {
		return "", ""
	}
	dialect, _, qualified := strings.Cut(name, ".")
	if qualified && !ctx.HasDialect(dialect) && spell.Nearest(dialect, commonDialects) == "" {
		return "", ""
	}
	if nearest := spell.Nearest(name, ctx.OpNames()); nearest != "" {
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return fmt.Sprintf("no op is named %q, so it matches nothing", name), hint
}

// commonDialects are those whose misspellings are not taken for other dialects.
var commonDialects = []string{"affine", "arith", "bufferization", "func", "linalg", "math", "memref", "scf", "tensor", "vector"}

func matchNested(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	root, err := soleOp(s, op.Operand(0))
	if err != nil {
		return nil, err
	}
	filter := newOpFilter(s, op)
	operandTypes := op.Elems("filter_operand_types")
	var found []*payload.Op
	root.Walk(func(candidate *payload.Op) {
		switch {
		case !filter.passes(candidate):
		case len(operandTypes) > 1 && len(operandTypes) != candidate.NumOperands():
			err = transform.Definite(candidate,
				"filter_operand_types lists %d types, but the op has %d operands; list one for each, or one for all",
				len(operandTypes), candidate.NumOperands())
		case hasOperandTypes(candidate, operandTypes):
			found = append(found, candidate)
		}
	})
	return []handles.Binding{handles.Ops(found...)}, err
}

// opFilter is the conditions of transform.structured.match that cannot fail, read once for all candidates.
type opFilter struct {
	byName        bool
	names         []string
	formerNames   []func(*payload.Op) bool // Each recognizes what became of an op that MLIR has dropped.
	interfaceName string
	resultType    payload.Attr
	attrs         []payload.NamedAttr
}

func newOpFilter(s transform.State, op *payload.Op) *opFilter {
	attrs, _ := op.Attr("op_attrs").(*payload.DictAttr)
	filter := &opFilter{
		byName: op.HasAttr("ops"), names: wantedNames(s, op, "ops"), interfaceName: op.Text("interface"),
		resultType: op.Attr("filter_result_type"), attrs: attrs.Entries(),
	}
	for _, name := range filter.names {
		if former := linalg.FormerName(name); former != nil {
			filter.formerNames = append(filter.formerNames, former)
		}
	}
	return filter
}

func (f *opFilter) passes(candidate *payload.Op) bool {
	wasNamed := func(former func(*payload.Op) bool) bool { return former(candidate) }
	lacks := func(want payload.NamedAttr) bool {
		return !candidate.HasAttr(want.Name) || candidate.Attr(want.Name) != want.Value
	}
	switch {
	case f.byName && !candidate.Is(f.names...) && !slices.ContainsFunc(f.formerNames, wasNamed):
		return false
	case f.interfaceName != "" && !implements(candidate, f.interfaceName):
		return false
	case f.resultType != nil && (candidate.NumResults() != 1 || candidate.Result(0).Type() != f.resultType):
		return false
	}
	return !slices.ContainsFunc(f.attrs, lacks)
}

// hasOperandTypes takes a type for each operand, or one for all, or none to allow any.
func hasOperandTypes(op *payload.Op, types []payload.Attr) bool {
	if len(types) == 0 {
		return true
	}
	for i := range op.NumOperands() {
		if op.Operand(i).Type() != types[i%len(types)] {
			return false
		}
	}
	return true
}

func matchName(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	target, err := soleOp(s, op.Operand(0))
	if err == nil && !target.Is(wantedNames(s, op, "op_names")...) {
		return nil, transform.Silenceable(target, "%s is not one of %v", target.Name(), op.Attr("op_names"))
	}
	return nil, err
}

func matchEmpty(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	if s.Binding(op.Operand(0)).Len() == 0 {
		return nil, nil
	}
	target, err := soleOp(s, op.Operand(0))
	if err != nil {
		return nil, err
	}
	return nil, transform.Silenceable(target, "the handle should be empty, but points to an op")
}
