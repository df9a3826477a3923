package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var (
	oneValueHandle = []payload.Slot{{Name: "result", Type: transform.ValueHandle}}
	positionAttrs  = []payload.AttrSlot{
		{Name: "raw_position_list", Kind: payload.DenseI64s}, {Name: "is_inverted", Kind: payload.Unit},
		{Name: "is_all", Kind: payload.Unit},
	}
)

const (
	positionsFormat  = "`[` custom<Positions>($raw_position_list, $is_inverted, $is_all) `]` attr-dict `:` "
	functionalSuffix = "functional-type(operands, results)"
)

// navigationOps go from ops and values to their neighbours in the payload.
var navigationOps = []*payload.OpDef{
	{
		Name: "transform.get_parent_op",
		Doc: "The nearest, or nth, enclosing op of each target that meets the conditions. " +
			"Silenceable if there is none, unless allow_empty_results is set.",
		Operands: targetOperand,
		Results:  []payload.Slot{{Name: "parent", Type: transform.OpHandle}},
		Attrs: []payload.AttrSlot{
			{Name: "isolated_from_above", Kind: payload.Unit}, {Name: "allow_empty_results", Kind: payload.Unit},
			{Name: "op_name", Kind: payload.AnyString, Optional: true}, {Name: "deduplicate", Kind: payload.Unit},
			{Name: "nth_parent", Kind: payload.PositiveInt, Default: payload.IntAttr{Type: payload.I64, Value: 1}},
		},
		Format: functionalFormat,
		Impls:  []any{&findsParent, &transform.Semantics{Matcher: true, Apply: getParent}},
	},
	{
		Name:     "transform.get_producer_of_operand",
		Doc:      "The op that defines an operand of each target. Silenceable if there is none.",
		Operands: targetOperand,
		Results:  []payload.Slot{{Name: "producer", Type: transform.OpHandle}},
		Attrs:    []payload.AttrSlot{{Name: "operand_number", Kind: payload.Int64}},
		Format:   "$target `[` $operand_number `]` attr-dict `:` " + functionalSuffix,
		Impls: []any{&findsNeighbours, &transform.Semantics{Matcher: true, Apply: allOrNothing(func(op, target *payload.Op) (handles.Binding, error) {
			n := op.Int("operand_number")
			if n < 0 || n >= int64(target.NumOperands()) {
				return handles.Binding{}, transform.Silenceable(target, "there is no operand %d; the op has %d", n, target.NumOperands())
			}
			if target.Operand(int(n)).IsArg() {
				return handles.Binding{}, transform.Silenceable(target, "operand %d is a block argument, which no op produces", n)
			}
			return handles.Ops(target.Operand(int(n)).Op()), nil
		})}},
	},
	{
		Name:     "transform.get_consumers_of_result",
		Doc:      "The ops that use a result of the one target, the latest use first.",
		Operands: targetOperand,
		Results:  []payload.Slot{{Name: "consumers", Type: transform.OpHandle}},
		Attrs:    []payload.AttrSlot{{Name: "result_number", Kind: payload.Int64}},
		Format:   "$target `[` $result_number `]` attr-dict `:` " + functionalSuffix,
		Impls:    []any{&findsNeighbours, &transform.Semantics{Apply: getConsumers}},
	},
	{
		Name:     "transform.get_operand",
		Doc:      "The listed operands of each target; negative positions count from the end. Silenceable if one is out of range.",
		Operands: targetOperand, Results: oneValueHandle, Attrs: positionAttrs,
		Format: "$target " + positionsFormat + functionalSuffix,
		Verify: verifyPositions,
		Impls: []any{&positionsSyntax,
			&findsNeighbours,
			&transform.Semantics{Matcher: true, Apply: allOrNothing(func(op, target *payload.Op) (handles.Binding, error) {
				values, err := pickPositions(op, target, "operand", target.Operands())
				return handles.Values(values...), err
			})}},
	},
	{
		Name:     "transform.get_result",
		Doc:      "The listed results of each target; negative positions count from the end. Silenceable if one is out of range.",
		Operands: targetOperand, Results: oneValueHandle, Attrs: positionAttrs,
		Format: "$target " + positionsFormat + functionalSuffix,
		Verify: verifyPositions,
		Impls: []any{&positionsSyntax, &findsResults, &transform.Semantics{Apply: allOrNothing(func(op, target *payload.Op) (handles.Binding, error) {
			values, err := pickPositions(op, target, "result", target.Results())
			return handles.Values(values...), err
		})}},
	},
	{
		Name:     "transform.get_defining_op",
		Doc:      "The op that defines each value. Silenceable for a block argument.",
		Operands: []payload.Slot{{Name: "target", Type: transform.ValueHandle}},
		Results:  oneResult,
		Format:   functionalFormat,
		Impls:    []any{&findsNeighbours, &transform.Semantics{Matcher: true, Apply: getDefiningOps}},
	},
	{
		Name:     "transform.get_type",
		Doc:      "The type, or the element type, of each value.",
		Operands: []payload.Slot{{Name: "value", Type: transform.ValueHandle}},
		Results:  []payload.Slot{{Name: "type_param", Type: transform.Param}},
		Attrs:    []payload.AttrSlot{{Name: "elemental", Kind: payload.Unit}},
		Format:   "(`elemental` $elemental^)? $value attr-dict `:` " + functionalSuffix,
		Impls:    []any{&transform.Semantics{Matcher: true, Apply: getTypes}},
	},
}

// soleOp returns the op of a handle that must have exactly one; anything else is a definite failure.
func soleOp(s transform.State, handle *payload.Value) (*payload.Op, error) {
	ops := s.Ops(handle)
	if len(ops) != 1 {
		return nil, transform.Definite(nil, "this step takes a handle to exactly one op, but is given %d", len(ops)).
			Helpf("transform.foreach runs steps for each op of a handle")
	}
	return ops[0], nil
}

// allOrNothing joins a look-up over the targets. The first failure leaves the result empty.
func allOrNothing(look func(op, target *payload.Op) (handles.Binding, error)) func(transform.State, *payload.Op) ([]handles.Binding,
	error) {
	return func(s transform.State, op *payload.Op) ([]handles.Binding, error) {
		var all handles.Binding
		for _, target := range s.Ops(op.Operand(0)) {
			found, err := look(op, target)
			if err != nil {
				return nil, err
			}
			all.Append(found)
		}
		return []handles.Binding{all}, nil
	}
}

func getParent(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	if op.HasAttr("op_name") {
		warnIfNoOp(s, op.Text("op_name"))
	}
	qualifies := func(parent *payload.Op) bool {
		if op.Flag("isolated_from_above") && !parent.Has(payload.Isolated) {
			return false
		}
		return !op.HasAttr("op_name") || parent.Is(op.Text("op_name"))
	}
	var parents handles.Binding
	for _, target := range s.Ops(op.Operand(0)) {
		parent := target
		left := op.Int("nth_parent")
		for left > 0 && parent != nil {
			parent = parent.Parent()
			if parent != nil && qualifies(parent) {
				left--
			}
		}
		if parent == nil && op.Flag("allow_empty_results") {
			break
		}
		if parent == nil {
			return nil, transform.Silenceable(target, "parent number %d is asked for, but only %d of the enclosing ops meet the conditions",
				op.Int("nth_parent"), op.Int("nth_parent")-left)
		}
		parents.Append(handles.Ops(parent))
	}
	if op.Flag("deduplicate") {
		parents = parents.Distinct()
	}
	return []handles.Binding{parents}, nil
}

func getConsumers(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	if s.Binding(op.Operand(0)).Len() == 0 {
		return nil, nil
	}
	target, err := soleOp(s, op.Operand(0))
	if err != nil {
		return nil, err
	}
	n := op.Int("result_number")
	if n < 0 || n >= int64(target.NumResults()) {
		return nil, transform.Definite(target, "there is no result %d; the op has %d", n, target.NumResults())
	}
	return []handles.Binding{handles.Ops(target.Result(int(n)).Users()...)}, nil
}

func getDefiningOps(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	var ops []*payload.Op
	for _, v := range s.Values(op.Operand(0)) {
		if v.IsArg() {
			return nil, transform.Silenceable(v.Owner(), "the value is argument %d of a block, which no op defines", v.Index())
		}
		ops = append(ops, v.Op())
	}
	return []handles.Binding{handles.Ops(ops...)}, nil
}

func getTypes(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	var types []payload.Attr
	for _, t := range payload.TypesOf(s.Values(op.Operand(0))) {
		if op.Flag("elemental") {
			t = t.Elem()
		}
		types = append(types, t)
	}
	return []handles.Binding{handles.Params(types...)}, nil
}
