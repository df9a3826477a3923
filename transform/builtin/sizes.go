package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// indicesOf returns the integers of a parameter, or the index that each op of a handle computes.
func indicesOf(s transform.State, handle *payload.Value) ([]payload.Mixed, error) {
	var list []payload.Mixed
	if transform.Param.Allows(handle.Type()) {
		for _, param := range s.Params(handle) {
			n, ok := param.(payload.IntAttr)
			if !ok || n.Wide != "" {
				return nil, transform.Silenceable(nil, "a size is the parameter %v, and must be an integer of at most 64 bits", param)
			}
			list = append(list, payload.Static(n.Value))
		}
		return list, nil
	}
	for _, op := range s.Ops(handle) {
		if op.NumResults() != 1 || !op.Result(0).Type().IsIndex() {
			return nil, transform.Silenceable(op, "a size must come from an op with one result, of type index, but %s gives %v",
				op.Name(), op.ResultTypes())
		}
		list = append(list, op.Result(0).Mixed())
	}
	return list, nil
}

// sizeLists reads count lists of sizes from an attribute, whose dynamic entries come from a group of
// handles and parameters. Each of those has one entry per list, or one for all.
func sizeLists(s transform.State, op *payload.Op, attr, group string, count int) ([][]payload.Mixed, error) {
	lists := make([][]payload.Mixed, count)
	for position, entry := range op.MixedList(attr, group) {
		column := slices.Repeat([]payload.Mixed{entry}, count)
		if entry.Value != nil {
			var err error
			if column, err = indicesOf(s, entry.Value); err != nil {
				return nil, err
			}
		}
		if len(column) == 1 && !compat.FollowsMLIR(s.Rewriter().Context()) { // In mlir-opt, one size cannot serve several targets.
			column = slices.Repeat(column, count)
		}
		if len(column) != count {
			return nil, transform.Silenceable(nil, "entry %d of the list is given %d values, and needs %d", position, len(column), count).
				Helpf("a handle or parameter gives one size for each target; transform.replicate repeats one")
		}
		for i := range lists {
			lists[i] = append(lists[i], column[i])
		}
	}
	return lists, nil
}

// sizeList reads one list for all targets, as sizeLists does; or, if the op fills the slot that
// packed names, from all that this one handle or parameter holds. packed may be "".
func sizeList(s transform.State, op *payload.Op, attr, group, packed string) ([]payload.Mixed, error) {
	if packed != "" && op.Named(packed) != nil {
		return wholeList(s, op.Named(packed))
	}
	lists, err := sizeLists(s, op, attr, group, 1)
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

// wholeList is indicesOf, for a parameter that may also hold one array, as a knob does.
func wholeList(s transform.State, handle *payload.Value) ([]payload.Mixed, error) {
	if params := s.Params(handle); len(params) == 1 && len(payload.IntsOf(params[0])) > 0 {
		return shaped.Statics(payload.IntsOf(params[0])), nil
	}
	return indicesOf(s, handle)
}

// constantList is sizeList for numbers that must be known when the schedule runs.
func constantList(s transform.State, op *payload.Op, attr, group, packed string) ([]int64, error) {
	list, err := sizeList(s, op, attr, group, packed)
	numbers, unknown := payload.SplitMixed(shaped.Folded(list))
	if err == nil && len(unknown) > 0 {
		return nil, transform.Silenceable(unknown[0].Op(), "'%s' must be constants, but one is computed when the payload runs", group)
	}
	return numbers, err
}

// sizesSlot declares the handles and parameters that fill the dynamic entries of a list.
func sizesSlot(name string) payload.Slot {
	return payload.Slot{Name: name, Type: transform.OpHandleOrParam, Arity: payload.Variadic}
}

// listAttr declares a list of numbers that may be left out.
func listAttr(name string) payload.AttrSlot {
	return payload.AttrSlot{Name: name, Kind: payload.DenseI64s, Optional: true, Default: payload.DenseArrayAttr{Elem: payload.I64}}
}

var packedListSyntax = grammar.Syntax{Directives: []grammar.Directive{packedOrDynamicIndexList}}

// packedOrDynamicIndexList($packed, $values, $static) is *(%handle), or else a DynamicIndexList.
var packedOrDynamicIndexList = grammar.Directive{
	Name: "PackedOrDynamicIndexList",
	Parse: func(p *grammar.Parser, d *grammar.Draft, args []string) {
		packed := args[0]
		values := args[1]
		constants := args[2]
		if p.Accept("*") {
			p.Expect("(")
			d.AddOperands(packed, p.Ref())
			p.Expect(")")
			d.SetAttr(constants, payload.I64s(nil))
			return
		}
		static, refs := p.IndexList("[")
		d.AddOperands(values, refs...)
		d.SetAttr(constants, payload.I64s(static))
	},
	Print: func(p *grammar.Printer, op *payload.Op, args []string) {
		if packed := op.Named(args[0]); packed != nil {
			p.Print("*(", packed, ")")
		} else {
			p.IndexList("[", op.MixedList(args[2], args[1]))
		}
	},
}
