package affine

import (
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Condition is the constraints of an affine.if, applied to its operands.
func Condition(op *payload.Op) (Applied, []bool) {
	set := op.Attr("condition").(*payload.IntegerSet)
	return Applied{set.Constraints(), op.Operands()}, set.Equalities()
}

var integerSet = payload.AttrKind{Name: "an integer set", Match: func(attr payload.Attr) bool {
	_, ok := attr.(*payload.IntegerSet)
	return ok
}}

var ifDef = payload.OpDef{
	Name:     IfName,
	Doc:      "Runs its first region if its operands lie in an integer set, and else its second.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Results:  anyResults,
	Attrs:    []payload.AttrSlot{{Name: "condition", Kind: &integerSet}},
	Regions: []payload.RegionSlot{
		{Name: "thenRegion", Terminator: YieldName}, {Name: "elseRegion", Blocks: payload.Optional, Terminator: YieldName},
	},
	Effects: payload.NestedEffects,
	Impls:   []any{&trait.Conditional, &ifSyntax},
	Verify: func(op *payload.Op) error {
		for i, region := range op.Regions() {
			if block := region.Entry(); block == nil && op.NumResults() > 0 {
				return op.Errorf("it has results, so it needs an else region")
			} else if block != nil && block.NumArgs() > 0 {
				return op.Errorf("region %d has arguments, and may have none", i)
			}
		}
		condition, _ := Condition(op)
		return verifyInputs(op, "set", condition)
	},
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		old, equalities := Condition(op)
		composed := old.Composed()
		if composed.Equal(old) {
			return false
		}
		rw.SetOperands(op, composed.Operands)
		rw.SetAttr(op, "condition", payload.SetOf(composed.Map, equalities))
		return true
	},
}
