package handles

import (
	"slices"

	"github.com/tinytile/tinytile/internal/support/retype"
	"github.com/tinytile/tinytile/payload"
)

// Listener returns the listener that keeps the table current. An erased op leaves its handles.
// A replaced op is followed to its successor; if it has none, lost is called and it leaves them too.
func (t *Table) Listener(lost func(op *payload.Op, replacements []*payload.Value)) *payload.Listener {
	return &payload.Listener{
		Replacing: func(op, with *payload.Op, values []*payload.Value) {
			for i, v := range values {
				t.values.redirect(op.Result(i), v, Binding.Values)
			}
			if len(t.ops[op]) == 0 {
				return
			}
			if !with.Is(op.Name()) {
				with = successor(op, values)
			}
			if with == nil {
				lost(op, values)
			}
			t.Follow(op, with)
		},
		Erasing: func(op *payload.Op) {
			t.Follow(op, nil)
			t.eachValue(op, func(v *payload.Value) { t.values.redirect(v, nil, Binding.Values) })
		},
	}
}

// successor finds the op of the same kind, or the constant, that defines all the values,
// looking through ops that only change a type.
func successor(op *payload.Op, values []*payload.Value) *payload.Op {
	values = slices.Clone(values)
	for {
		values = slices.DeleteFunc(values, func(v *payload.Value) bool { return v == nil })
		if len(values) == 0 {
			return nil
		}
		// A loop that gains a cast on one result only is still the same loop.
		if i := slices.IndexFunc(values, func(v *payload.Value) bool { return retypes(v.Op()) && !v.Op().Is(op.Name()) }); i >= 0 {
			values[i] = values[i].Op().Operand(0)
			continue
		}
		common := values[0].Op()
		if common == nil || slices.ContainsFunc(values, func(v *payload.Value) bool { return v.Op() != common }) ||
			!common.Is(op.Name()) && !common.Has(payload.ConstantLike) {
			return nil
		}
		return common
	}
}

// retypes reports whether op gives the elements of its first operand under another type.
func retypes(op *payload.Op) bool {
	if op == nil {
		return false
	}
	retyping := payload.Impl[retype.Trait](op.Def())
	if retyping == nil || !retyping.OnlyUnitDims {
		return retyping != nil
	}
	result := op.Result(0).Type()
	return result.IsStatic() && slices.Equal(longDims(op.Operand(0).Type()), longDims(result))
}

func longDims(t *payload.Type) []int64 {
	return slices.DeleteFunc(slices.Clone(t.Shape()), func(size int64) bool { return size == 1 })
}
