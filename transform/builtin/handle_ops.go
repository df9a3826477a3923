package builtin

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var (
	anyHandleOperand = []payload.Slot{{Name: "handle", Type: transform.AnyHandle}}
	oneParam         = []payload.Slot{{Name: "result", Type: transform.Param}}
	trueAttr         = payload.IntAttr{Type: payload.I1, Value: 1}
)

const handleFormat = "$handle attr-dict `:` functional-type(operands, results)"

// handleOps rearrange handles and parameters, without looking at the payload.
var handleOps = []*payload.OpDef{
	{
		Name: "transform.split_handle",
		Doc: "Gives each entry of a handle to one result. Silenceable if the numbers differ, unless the handle is empty, " +
			"overflow_result takes the rest, or fail_on_payload_too_small is false.",
		Operands: anyHandleOperand,
		Results:  []payload.Slot{{Name: "results", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Attrs: []payload.AttrSlot{
			{Name: "pass_through_empty_handle", Kind: payload.Boolean, Default: trueAttr},
			{Name: "fail_on_payload_too_small", Kind: payload.Boolean, Default: trueAttr},
			{Name: "overflow_result", Kind: payload.NaturalInt, Optional: true},
		},
		Format: handleFormat,
		Verify: verifySplitHandle,
		Impls:  []any{&picks, &transform.Semantics{Apply: splitHandle}},
	},
	{
		Name:     "transform.merge_handles",
		Doc:      "Joins handles in order, optionally without repeats. It consumes none of them.",
		Operands: []payload.Slot{{Name: "handles", Type: transform.AnyHandle, Arity: payload.Variadic, SameAs: "result"}},
		Results:  []payload.Slot{{Name: "result", Type: transform.AnyHandle}},
		Attrs:    []payload.AttrSlot{{Name: "deduplicate", Kind: payload.Unit}},
		Format:   "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)",
		Impls:    []any{&joins, &transform.Semantics{Matcher: true, Apply: mergeHandles}},
	},
	{
		Name: "transform.replicate",
		Doc:  "Repeats each handle's list once per op of the pattern.",
		Operands: []payload.Slot{
			{Name: "pattern", Type: transform.OpHandle}, {Name: "handles", Type: transform.AnyHandle, Arity: payload.Variadic},
		},
		Results: []payload.Slot{{Name: "replicated", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Format:  "`num` `(` $pattern `)` $handles attr-dict `:` type($pattern) `,` type($handles)",
		Verify: func(op *payload.Op) error {
			if given := payload.TypesOf(op.Group("handles")); !slices.Equal(given, op.ResultTypes()) {
				return op.Errorf("it repeats %v, but returns %v", given, op.ResultTypes())
			}
			return nil
		},
		Impls: []any{&replicateSyntax, &replicates, &transform.Semantics{Apply: replicate}},
	},
	{
		Name:     "transform.select",
		Doc:      "Keeps the ops of a handle that have a name.",
		Operands: targetOperand, Results: oneResult,
		Attrs:  []payload.AttrSlot{{Name: "op_name", Kind: payload.AnyString}},
		Format: "$op_name `in` " + functionalFormat,
		Impls:  []any{&selects, &transform.Semantics{Each: selectByName}},
	},
	{
		Name:     "transform.cast",
		Doc:      "Gives a handle another type. It fails if an op does not fit that type.",
		Operands: []payload.Slot{{Name: "input", Type: transform.OpHandle}},
		Results:  []payload.Slot{{Name: "output", Type: transform.OpHandle}},
		Format:   "$input attr-dict `:` type($input) `to` type($output)",
		Impls:    []any{&joins, &transform.Semantics{Each: castHandle}},
	},
	{
		Name:     "transform.num_associations",
		Doc:      "Counts the entries of a handle.",
		Operands: anyHandleOperand,
		Results:  []payload.Slot{{Name: "num", Type: transform.Param}},
		Format:   handleFormat,
		Verify: func(op *payload.Op) error {
			if t := op.Result(0).Type(); t.String() != "!transform.param<i64>" && t.String() != "!transform.any_param" {
				return op.Errorf("the count is an i64, which %v cannot hold", t)
			}
			return nil
		},
		Impls: []any{&transform.Semantics{Matcher: true, Apply: countEntries}},
	},
	{
		Name:    "transform.param.constant",
		Doc:     "A parameter that holds one attribute.",
		Results: []payload.Slot{{Name: "param", Type: transform.Param}},
		Attrs:   []payload.AttrSlot{{Name: "value"}},
		Format:  "$value attr-dict `->` type($param)",
		Impls:   []any{&transform.Semantics{Matcher: true, Apply: constantParam}},
	},
	{
		Name:     "transform.match.param.cmpi",
		Doc:      "Compares two integer parameters, entry by entry. Silenceable if a comparison is false or the lengths differ.",
		Operands: []payload.Slot{{Name: "param", Type: transform.Param}, {Name: "reference", Type: transform.Param, SameAs: "param"}},
		Attrs:    []payload.AttrSlot{{Name: "predicate", Kind: &comparisonKind}},
		Format:   "$predicate $param `,` $reference attr-dict `:` type($param)",
		Impls:    []any{&compareParamsSyntax, &transform.Semantics{Matcher: true, Apply: compareParams}},
	},
}

func verifySplitHandle(op *payload.Op) error {
	if op.HasAttr("overflow_result") && op.Int("overflow_result") >= int64(op.NumResults()) {
		return op.Errorf("overflow_result is %d, but there are only %d results", op.Int("overflow_result"), op.NumResults())
	}
	for _, t := range op.ResultTypes() {
		for _, kind := range []*payload.Constraint{transform.OpHandle, transform.ValueHandle} {
			if kind.Allows(t) != kind.Allows(op.Operand(0).Type()) {
				return op.Errorf("it cannot split %v into %v", op.Operand(0).Type(), t)
			}
		}
	}
	return nil
}

func splitHandle(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	list := s.Binding(op.Operand(0))
	results := make([]handles.Binding, op.NumResults())
	tooMany := list.Len() > len(results) && !op.HasAttr("overflow_result")
	passesThrough := list.Len() == 0 && op.Flag("pass_through_empty_handle")
	tooFew := list.Len() < len(results) && op.Flag("fail_on_payload_too_small") && !passesThrough
	if tooMany || tooFew {
		mismatch := payload.Errorf(payload.Loc{}, "the handle has %d entries, but is split into %d results", list.Len(), len(results))
		const mostShown = 5
		for i, entry := range list.Ops()[:min(len(list.Ops()), mostShown)] {
			mismatch.Note(entry.Loc(), "entry %d is this %s", i, entry.Name())
		}
		return nil, transform.Silenceable(nil, "%w", mismatch)
	}
	for i := range list.Len() {
		if i < len(results) {
			results[i] = list.At(i)
		} else {
			results[op.Int("overflow_result")].Append(list.At(i))
		}
	}
	return results, nil
}

var comparisonKind = payload.AttrKind{Name: "a comparison", Type: payload.I32, Cases: []string{"eq", "ne", "lt", "le", "gt", "ge"}}

// comparisons is in the order of comparisonKind's cases.
var comparisons = [...]struct {
	sign  string
	holds func(x, y int64) bool
}{
	{"==", func(x, y int64) bool { return x == y }},
	{"!=", func(x, y int64) bool { return x != y }},
	{"<", func(x, y int64) bool { return x < y }},
	{"<=", func(x, y int64) bool { return x <= y }},
	{">", func(x, y int64) bool { return x > y }},
	{">=", func(x, y int64) bool { return x >= y }},
}

func compareParams(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	params := s.Params(op.Operand(0))
	references := s.Params(op.Operand(1))
	if len(params) != len(references) {
		return nil, transform.Silenceable(nil, "a parameter of %d entries is compared with one of %d", len(params), len(references))
	}
	for i := range params {
		a, okA := params[i].(payload.IntAttr)
		b, okB := references[i].(payload.IntAttr)
		if !okA || !okB || a.Type != b.Type {
			return nil, fmt.Errorf("only integers of one type can be compared, not %v and %v", params[i], references[i])
		}
		comparison := comparisons[op.Int("predicate")]
		if !comparison.holds(a.Value, b.Value) {
			return nil, transform.Silenceable(nil, "%d %s %d does not hold, at entry %d", a.Value, comparison.sign, b.Value, i)
		}
	}
	return nil, nil
}

func mergeHandles(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	var merged handles.Binding
	for _, handle := range op.Operands() {
		merged.Append(s.Binding(handle))
	}
	if op.Flag("deduplicate") {
		merged = merged.Distinct()
	}
	return []handles.Binding{merged}, nil
}

func replicate(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	results := make([]handles.Binding, op.NumResults())
	for range s.Ops(op.Operand(0)) {
		for i := range results {
			results[i].Append(s.Binding(op.Operand(i + 1)))
		}
	}
	return results, nil
}

func selectByName(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if !target.Is(op.Text("op_name")) {
		warnIfNoOp(s, op.Text("op_name"))
		return nil, nil
	}
	return bind(target), nil
}

func castHandle(_ transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return bind(target), nil
}

func countEntries(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	return []handles.Binding{handles.Ints(s.Binding(op.Operand(0)).Len())}, nil
}

func constantParam(_ transform.State, op *payload.Op) ([]handles.Binding, error) {
	return []handles.Binding{handles.Params(op.Attr("value"))}, nil
}
