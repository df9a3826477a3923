package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/dialect/affine"
	"github.com/tinytile/tinytile/internal/dialect/affine/bounds"
	"github.com/tinytile/tinytile/payload"
)

var extrema = []string{affine.MinName, affine.MaxName}

var affinePatterns = []*payload.Pattern{
	{Name: "extremum-of-one", Roots: extrema, Rewrite: extremumOfOne},
	{Name: "repeated-extremum-results", Roots: extrema, Rewrite: dropRepeatedResults},
	{Name: "extremum-of-extremum", Roots: extrema, Rewrite: mergeExtrema},
	{Name: "compose-affine-map", Rewrite: composeAffineMap, Roots: []string{
		affine.ApplyName, affine.MinName, affine.MaxName,
		affine.LoadName, affine.StoreName, affine.VectorLoadName, affine.VectorStoreName, affine.PrefetchName,
	}},
	{Name: "order-extremum-results", Roots: extrema, Rewrite: orderResults},
	{Name: "decided-affine-if", Root: affine.IfName, Rewrite: inlineDecidedAffineIf},
	{Name: "delinearize-unit-bounds", Root: affine.DelinearizeName, Rewrite: dropUnitDigits},
	{Name: "delinearize-of-linearize", Root: affine.DelinearizeName, Rewrite: delinearizeOfLinearize},
	{Name: "linearize-of-delinearize", Root: affine.LinearizeName, Rewrite: linearizeOfDelinearize},
	{Name: "linearize-idle-digits", Root: affine.LinearizeName, Rewrite: dropIdleDigits},
}

// setApplied changes the map of an op, and the last group of operands, which it applies to.
func setApplied(rw *payload.Rewriter, op *payload.Op, a affine.Applied) error {
	slot := op.Def().Operands[len(op.Def().Operands)-1].Name
	if a.Equal(affine.Applied{Map: op.Map("map"), Operands: op.Group(slot)}) {
		return payload.NoMatch("the map is in canonical form")
	}
	rw.SetGroup(op, slot, a.Operands...)
	rw.SetAttr(op, "map", a.Map)
	return nil
}

// min(e) => apply(e)
func extremumOfOne(rw *payload.Rewriter, op *payload.Op) error {
	if op.Map("map").NumResults() != 1 {
		return payload.NoMatch("there are several results")
	}
	rw.Replace(op, affine.AppliedBy(op).Create(rw.Builder, affine.ApplyName))
	return nil
}

// min(a, b, a) => min(a, b)
func dropRepeatedResults(rw *payload.Rewriter, op *payload.Op) error {
	return setApplied(rw, op, affine.AppliedBy(op).Deduplicated())
}

// min(min(a, b), c) => min(c, a, b)
func mergeExtrema(rw *payload.Rewriter, op *payload.Op) error {
	outer := affine.AppliedBy(op)
	isNested := func(e *payload.AffineExpr) bool { return outer.Operand(e).Op().Is(op.Name()) }
	if !slices.ContainsFunc(outer.Map.Results(), isNested) {
		return payload.NoMatch("no result is an op of the same kind")
	}
	var in affine.Inputs
	var own, merged []*payload.AffineExpr
	for i, e := range in.Import(outer) {
		if original := outer.Map.Result(i); isNested(original) {
			merged = append(merged, in.Import(affine.AppliedBy(outer.Operand(original).Op()))...)
		} else {
			own = append(own, e)
		}
	}
	return setApplied(rw, op, in.Applied(append(own, merged...)...))
}

// apply(f)(apply(g)(x)) => apply(f∘g)(x), and likewise for the other ops that have a map.
func composeAffineMap(rw *payload.Rewriter, op *payload.Op) error {
	old := affine.Applied{Map: op.Map("map"), Operands: op.Group(op.Def().Operands[len(op.Def().Operands)-1].Name)}
	composed := withinAffineLoops(old.Composed())
	if !composed.Equal(old) && composed.Composed().Equal(old) {
		return payload.NoMatch("the map has two spellings, and neither is simpler")
	}
	return setApplied(rw, op, composed)
}

// withinAffineLoops resolves the quotients and remainders that the bounds of affine loops decide.
func withinAffineLoops(a affine.Applied) affine.Applied {
	if !slices.ContainsFunc(a.Operands, affine.IsInductionVar) {
		return a
	}
	s := bounds.Solver{Opaque: func(v *payload.Value) bool { return !affine.IsInductionVar(v) }}
	form := func(e *payload.AffineExpr) bounds.Form {
		return s.Expr(e, func(leaf *payload.AffineExpr) bounds.Form { return s.Value(a.Operand(leaf)) })
	}
	var resolve func(e *payload.AffineExpr) *payload.AffineExpr
	resolve = func(e *payload.AffineExpr) *payload.AffineExpr {
		if e.LHS() == nil {
			return e
		}
		lhs, rhs := resolve(e.LHS()), resolve(e.RHS())
		if divisor, ok := rhs.Const(); ok && divisor > 0 && e.Kind() > payload.AffineMul {
			quotient := form(lhs.Combine(max(e.Kind(), payload.AffineFloorDiv), rhs))
			switch n, known := s.Least(quotient); {
			case known && s.AtMost(quotient, bounds.Const(n)) && e.Kind() == payload.AffineMod:
				return lhs.Plus(-n * divisor)
			case known && s.AtMost(quotient, bounds.Const(n)):
				return payload.ConstExpr(n)
			case e.Kind() == payload.AffineMod && form(lhs).Divisor()%divisor == 0:
				return payload.ConstExpr(0)
			}
		}
		return lhs.Combine(e.Kind(), rhs)
	}
	results := slices.Clone(a.Map.Results())
	for i, e := range results {
		results[i] = resolve(e)
	}
	return affine.Applied{Map: a.Map.WithResults(results...), Operands: a.Operands}
}

// orderResults sorts linear results by their coefficients, so that equal ops are spelled alike.
func orderResults(rw *payload.Rewriter, op *payload.Op) error {
	a := affine.AppliedBy(op)
	rows := make(map[*payload.AffineExpr][]int64, a.Map.NumResults())
	for _, e := range a.Map.Results() {
		sum, ok := affine.Flatten(e)
		row := make([]int64, a.Map.NumInputs(), a.Map.NumInputs()+1)
		for _, term := range sum.Terms {
			if dim, isDim := term.Atom.Dim(); isDim {
				row[dim] = term.Factor
			} else if symbol, isSymbol := term.Atom.Symbol(); isSymbol {
				row[a.Map.NumDims()+symbol] = term.Factor
			} else {
				ok = false
			}
		}
		if rows[e] = append(row, sum.Const); !ok {
			return payload.NoMatch("a result is not linear")
		}
	}
	results := slices.Clone(a.Map.Results())
	slices.SortStableFunc(results, func(x, y *payload.AffineExpr) int { return slices.Compare(rows[x], rows[y]) })
	return setApplied(rw, op, affine.Applied{Map: a.Map.WithResults(results...), Operands: a.Operands})
}

// affine.if of constant constraints => the branch that runs
func inlineDecidedAffineIf(rw *payload.Rewriter, op *payload.Op) error {
	condition, equalities := affine.Condition(op)
	decided := true
	for i, e := range condition.Map.Results() {
		n, known := e.Const()
		if known && (n < 0 || n > 0 && equalities[i]) {
			return inlineBranch(rw, op.Region(1))
		}
		decided = decided && known
	}
	if !decided {
		return payload.NoMatch("the condition is not constant")
	}
	return inlineBranch(rw, op.Region(0))
}

// paddedBasis has one bound per index; that of an unbounded outermost one is 0.
func paddedBasis(op *payload.Op) []payload.Mixed {
	basis := affine.Basis(op)
	return append(make([]payload.Mixed, affine.NumDigits(op)-len(basis)), basis...)
}

func unpadded(basis []payload.Mixed) []payload.Mixed {
	if len(basis) > 0 && basis[0].Is(0) {
		return basis[1:]
	}
	return basis
}

// delinearize x into (4, 1, 8) => delinearize x into (4, 8), with 0 between
func dropUnitDigits(rw *payload.Rewriter, op *payload.Op) error {
	basis := paddedBasis(op)
	kept := slices.DeleteFunc(slices.Clone(basis), func(bound payload.Mixed) bool { return bound.Is(1) })
	if len(kept) == len(basis) {
		return payload.NoMatch("no bound is 1")
	}
	zero, results := rw.Index(0), make([]*payload.Value, len(basis))
	var digits []*payload.Value
	if len(kept) > 0 {
		digits = affine.Delinearize(rw.Builder, op.Operand(0), unpadded(kept), len(kept))
	}
	for i, bound := range basis {
		if results[i] = zero; !bound.Is(1) {
			results[i], digits = digits[0], digits[1:]
		}
	}
	rw.Replace(op, results...)
	return nil
}

// delinearize (linearize disjoint [..., y] by (..., n)) into (..., n) => the rest, then y.
// y may also span several of the last bounds.
func delinearizeOfLinearize(rw *payload.Rewriter, op *payload.Op) error {
	joined := op.Operand(0).DefinedBy(affine.LinearizeName)
	if joined == nil || !joined.Flag("disjoint") || affine.NumDigits(joined) == 0 || op.NumResults() == 0 {
		return payload.NoMatch("the index is not a disjoint linearization")
	}
	digits, from, to := joined.Group("multi_index"), paddedBasis(joined), paddedBasis(op)
	last, span := from[len(from)-1], 1
	for product := to[len(to)-1]; !product.Equal(last); span++ {
		if span == len(to) || product.Value != nil || last.Value != nil || to[len(to)-span-1].Value != nil || product.Const > last.Const {
			return payload.NoMatch("the last bounds differ")
		}
		product.Const *= to[len(to)-span-1].Const
	}
	if last.Is(0) || (span == len(to)) != (len(from) == 1) {
		return payload.NoMatch("nothing is left of one of the two")
	}
	var results []*payload.Value
	if head := to[:len(to)-span]; len(head) > 0 {
		rest := affine.Linearize(rw.Builder, digits[:len(digits)-1], unpadded(from[:len(from)-1]), true)
		results = affine.Delinearize(rw.Builder, rest, unpadded(head), len(head))
	}
	rw.Replace(op, append(results, affine.Delinearize(rw.Builder, digits[len(digits)-1], to[len(to)-span:], span)...)...)
	return nil
}

// linearize [..., d#0, d#1, ...] where d = delinearize x, by the same bounds => linearize [..., x, ...]
func linearizeOfDelinearize(rw *payload.Rewriter, op *payload.Op) error {
	digits, basis := op.Group("multi_index"), paddedBasis(op)
	for start, first := range digits {
		split := first.DefinedBy(affine.DelinearizeName)
		if split == nil || split.NumResults() < 2 || start+split.NumResults() > len(digits) {
			continue
		}
		end, own := start+split.NumResults(), paddedBasis(split)
		outerAgrees := start == 0 || basis[start].Equal(own[0]) || op.Flag("disjoint") && own[0].Is(0)
		if !outerAgrees || !slices.Equal(digits[start:end], split.Results()) || !slices.EqualFunc(basis[start+1:end], own[1:], payload.Mixed.Equal) {
			continue
		}
		size := basis[start]
		for _, bound := range basis[start+1 : end] {
			size = affine.Mul(rw.Builder, size, bound)
		}
		digits, basis = slices.Replace(digits, start, end, split.Operand(0)), slices.Replace(basis, start, end, size)
		rw.Replace(op, affine.Linearize(rw.Builder, digits, unpadded(basis), op.Flag("disjoint")))
		return nil
	}
	return payload.NoMatch("no run of indices is a whole delinearization")
}

// dropIdleDigits drops a leading 0, and the indices with bound 1 that are known to be 0.
func dropIdleDigits(rw *payload.Rewriter, op *payload.Op) error {
	var digits []*payload.Value
	var basis []payload.Mixed
	all := paddedBasis(op)
	for i, digit := range op.Group("multi_index") {
		if zero := digit.Mixed().Is(0); (i > 0 || !zero) && (!all[i].Is(1) || !zero && !op.Flag("disjoint")) {
			digits, basis = append(digits, digit), append(basis, all[i])
		}
	}
	switch len(digits) {
	case len(all):
		return payload.NoMatch("every index counts")
	case 0:
		rw.Replace(op, rw.Index(0))
	default:
		rw.Replace(op, affine.Linearize(rw.Builder, digits, unpadded(basis), op.Flag("disjoint")))
	}
	return nil
}
