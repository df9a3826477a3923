package affine

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

var (
	mapAttr     = []payload.AttrSlot{{Name: "map", Kind: payload.AnyMap}}
	mapOperands = []payload.Slot{{Name: "mapOperands", Type: payload.IndexOnly, Arity: payload.Variadic}}
	indexResult = []payload.Slot{{Name: "result", Type: payload.IndexOnly}}
)

var applyDef = payload.OpDef{
	Name: ApplyName, Doc: "Computes the one result of an affine map.",
	Operands: mapOperands, Results: indexResult, Attrs: mapAttr, Effects: payload.Pure,
	Impls:  []any{&appliedSyntax},
	Verify: verifyApply, Fold: foldApplied, FoldInPlace: foldLoopSymbols,
}

var minDef = payload.OpDef{
	Name: MinName, Doc: "Computes the least result of an affine map.",
	Operands: mapOperands, Results: indexResult, Attrs: mapAttr, Effects: payload.Pure,
	Impls:  []any{&appliedSyntax},
	Verify: verifyExtremum, Fold: foldApplied, FoldInPlace: foldConstantResults,
}

var maxDef = payload.OpDef{
	Name: MaxName, Doc: "Computes the greatest result of an affine map.",
	Operands: mapOperands, Results: indexResult, Attrs: mapAttr, Effects: payload.Pure,
	Impls:  []any{&appliedSyntax},
	Verify: verifyExtremum, Fold: foldApplied, FoldInPlace: foldConstantResults,
}

func verifyApply(op *payload.Op) error {
	a := AppliedBy(op)
	if a.Map.NumResults() != 1 {
		return op.Errorf("its map has %d results, and must have one", a.Map.NumResults())
	}
	if err := verifyInputCount(op, "map", a); err != nil {
		return err
	}
	var class classifier
	for i, v := range a.Operands[a.Map.NumDims():] {
		if class.isDim(v) && !class.isSymbol(v) {
			return op.Errorf("symbol %d changes with an affine loop, so it must be a dimension", i)
		}
	}
	return nil
}

func verifyExtremum(op *payload.Op) error {
	if op.Map("map").NumResults() == 0 {
		return op.Errorf("its map needs at least one result")
	}
	return verifyInputCount(op, "map", AppliedBy(op))
}

// withConstantResults replaces each result that uses only constant operands by its value.
func (a Applied) withConstantResults() Applied {
	var leaves []*payload.AffineExpr
	for i, v := range a.Operands {
		if n, ok := v.ConstantInt(); ok {
			if leaves == nil {
				leaves = make([]*payload.AffineExpr, len(a.Operands))
			}
			leaves[i] = payload.ConstExpr(n)
		}
	}
	if leaves == nil {
		return a
	}
	results := substitute(a.Map, leaves)
	for i, e := range results {
		if e.Kind() != payload.AffineConst {
			results[i] = a.Map.Result(i)
		}
	}
	return Applied{a.Map.WithResults(results...), a.Operands}
}

func foldApplied(op *payload.Op, _ []payload.Attr) []payload.Folded {
	switch m, ok := AppliedBy(op).withConstantResults().Folded(op.Name()); {
	case !ok:
		return nil
	case m.Value != nil:
		return m.Value.Folded()
	default:
		return payload.FoldedTo(payload.Int(payload.Index, m.Const))
	}
}

// foldLoopSymbols makes a dimension of a symbol that a rewrite has replaced by a value that changes with an affine loop.
func foldLoopSymbols(rw *payload.Rewriter, op *payload.Op) bool {
	a := AppliedBy(op)
	if a.Map.NumSymbols() == 0 || op.Enclosing(ForName, ParallelName) == nil {
		return false
	}
	var class classifier
	if !slices.ContainsFunc(a.Operands[a.Map.NumDims():], func(v *payload.Value) bool { return class.isDim(v) && !class.isSymbol(v) }) {
		return false
	}
	a = a.Canonical()
	rw.SetAttr(op, "map", a.Map)
	rw.SetOperands(op, a.Operands)
	return true
}

func foldConstantResults(rw *payload.Rewriter, op *payload.Op) bool {
	folded := AppliedBy(op).withConstantResults()
	if folded.Map == op.Map("map") {
		return false
	}
	rw.SetAttr(op, "map", folded.Map)
	return true
}
