package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

// for i = 0 to min(6, 24 - b * 6) => for i = 0 to 6, where the loop over b stops at 4
func dropIdleBounds(rw *payload.Rewriter, op *payload.Op) error {
	old := affine.LoopBounds(op)[0]
	tight := affine.Bounds{Lower: withoutIdleResults(old.Lower, -1), Upper: withoutIdleResults(old.Upper, 1), Step: old.Step}
	if tight.Lower.Equal(old.Lower) && tight.Upper.Equal(old.Upper) {
		return payload.NoMatch("each result of the bounds may be the one that counts")
	}
	affine.SetBounds(rw, op, tight)
	return nil
}

// withoutIdleResults drops from a minimum, or with sign -1 from a maximum, the results that another always beats.
func withoutIdleResults(a affine.Applied, sign int64) affine.Applied {
	if a.Map.NumResults() < 2 {
		return a
	}
	type arm struct {
		e                 *payload.AffineExpr
		least, most       int64
		hasLeast, hasMost bool
	}
	s := bounds.Solver{Opaque: func(v *payload.Value) bool { return !affine.IsInductionVar(v) }}
	var arms []*arm
	for _, e := range a.Map.Results() {
		form := s.Expr(e.Times(sign), func(leaf *payload.AffineExpr) bounds.Form { return s.Value(a.Operand(leaf)) })
		next := &arm{e: e}
		next.least, next.hasLeast = s.Least(form)
		next.most, next.hasMost = s.Greatest(form)
		if next.hasLeast && next.hasMost && next.least == next.most {
			next.e = payload.ConstExpr(next.least * sign)
		}
		arms = append(arms, next)
	}
	var kept []*payload.AffineExpr
	for i, own := range arms {
		beats := func(other *arm) bool { return other != nil && other != own && other.hasMost && other.most <= own.least }
		if own.hasLeast && slices.ContainsFunc(arms, beats) {
			arms[i] = nil
		} else {
			kept = append(kept, own.e)
		}
	}
	if slices.Equal(kept, a.Map.Results()) {
		return a
	}
	return affine.Applied{Map: a.Map.WithResults(kept...), Operands: a.Operands}.Canonical()
}
