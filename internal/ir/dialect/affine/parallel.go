package affine

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Reduction is the kind of the entries of an affine.parallel's list of reductions.
var Reduction = payload.AttrKind{Name: "a kind of reduction", Type: payload.I64, Cases: arith.AtomicKinds[:]}

var groupSizes = payload.AttrKind{Name: "a dense attribute of i32", Match: func(attr payload.Attr) bool {
	dense, ok := attr.(payload.DenseAttr)
	return ok && dense.Type().Elem() == payload.I32
}}

var parallelDef = payload.OpDef{
	Name:     ParallelName,
	Doc:      "Runs its body for each point of a grid with affine bounds, in any order, and reduces what the iterations yield.",
	Operands: mapOperands,
	Results:  anyResults,
	Attrs: []payload.AttrSlot{
		{Name: "reductions", Kind: payload.IntList}, {Name: "steps", Kind: payload.IntList},
		{Name: "lowerBoundsMap", Kind: payload.AnyMap}, {Name: "lowerBoundsGroups", Kind: &groupSizes},
		{Name: "upperBoundsMap", Kind: payload.AnyMap}, {Name: "upperBoundsGroups", Kind: &groupSizes},
	},
	Regions: []payload.RegionSlot{{Name: "region", Terminator: YieldName}},
	Traits:  payload.AllocationScope,
	Effects: payload.NestedEffects,
	Impls:   []any{&trait.Counted{Ranges: plainRanges}, &trait.ParallelLoop, &parallelSyntax},
	Verify:  verifyParallel,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		oldLower, oldUpper := parallelBounds(op)
		lower := oldLower.Composed()
		upper := oldUpper.Composed()
		if lower.Equal(oldLower) && upper.Equal(oldUpper) {
			return false
		}
		rw.SetOperands(op, lower.Operands, upper.Operands)
		rw.SetAttr(op, "lowerBoundsMap", lower.Map)
		rw.SetAttr(op, "upperBoundsMap", upper.Map)
		return true
	},
}

func verifyParallel(op *payload.Op) error {
	rank := op.Body().NumArgs()
	steps := op.Ints("steps")
	if len(steps) != rank || slices.ContainsFunc(steps, func(step int64) bool { return step <= 0 }) {
		return op.Errorf("it needs a positive step for each of its %d induction variables, and has %v", rank, steps)
	}
	lower, upper := parallelBounds(op)
	for i, side := range [...]string{"lower", "upper"} {
		bound := [...]Applied{lower, upper}[i]
		groups := op.Ints(side + "BoundsGroups")
		total := int64(0)
		for _, size := range groups {
			total += size
			if size <= 0 {
				return op.Errorf("each of its %s bounds needs at least one expression", side)
			}
		}
		if len(groups) != rank || total != int64(bound.Map.NumResults()) {
			return op.Errorf("it has %d induction variables and %d %s bound expressions, which the groups %v do not fit",
				rank, bound.Map.NumResults(), side, groups)
		}
		if err := verifyInputs(op, side+" bound", bound); err != nil {
			return err
		}
	}
	return verifyReductions(op)
}

func verifyReductions(op *payload.Op) error {
	if count := len(op.Elems("reductions")); count != op.NumResults() {
		return op.Errorf("it has %d reductions for %d results", count, op.NumResults())
	}
	for i, attr := range op.Elems("reductions") {
		kind := Reduction.Keyword(attr)
		t := op.Result(i).Type()
		if kind == "" {
			return op.Errorf("reduction %d is %v, which names no kind of reduction", i, attr)
		}
		last := kind[len(kind)-1]
		if kind != "assign" && (last == 'f' && !t.IsFloat() || last != 'f' && !t.IsInt() ||
			last == 's' && t.Signedness() != payload.Signed || last == 'u' && t.Signedness() != payload.Unsigned) {
			return op.Errorf("reduction %d is %q, which does not apply to %v", i, kind, t)
		}
	}
	return nil
}
