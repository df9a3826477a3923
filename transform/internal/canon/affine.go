package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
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
	{Name: "idle-loop-bounds", Root: affine.ForName, Rewrite: dropIdleBounds},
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
	composed := withinAffineLoops(rejoinDigits(old.Composed()))
	if !composed.Equal(old) && composed.Composed().Equal(old) {
		return payload.NoMatch("the map has two spellings, and neither is simpler")
	}
	return setApplied(rw, op, composed)
}

// rejoinDigits rewrites d#0 * 20 + d#1 * 5 + d#2 => x, where d = delinearize x into (4, 5).
func rejoinDigits(a affine.Applied) affine.Applied {
	for _, v := range a.Operands {
		split := v.DefinedBy(affine.DelinearizeName)
		if split == nil || split.NumOperands() > 1 || v.Index() != split.NumResults()-1 {
			continue
		}
		var in affine.Inputs
		results := in.Import(a)
		stride := int64(1)
		leaf := func(v *payload.Value) *payload.AffineExpr {
			return in.Leaf(v, slices.Index(a.Operands, v) >= a.Map.NumDims())
		}
		// The last digit is what the others leave of x. If they then cancel, the map is simpler.
		last := in.Leaf(split.Operand(0), slices.Index(a.Operands, v) >= a.Map.NumDims())
		for i, bound := range slices.Backward(affine.InnerBasis(split)) {
			stride *= bound.Const
			last = last.Sub(leaf(split.Result(i)).Times(stride))
		}
		position, isDim := leaf(v).Dim()
		table := append(make([]*payload.AffineExpr, position), last)
		for i, e := range results {
			results[i] = e.Replace(nil, table)
			if isDim {
				results[i] = e.Replace(table, nil)
			}
		}
		if joined := in.Applied(results...).Composed(); !slices.ContainsFunc(joined.Operands, func(v *payload.Value) bool {
			return v.Op() == split
		}) {
			return joined
		}
	}
	return a
}

// withinAffineLoops resolves the quotients and remainders that the bounds of affine loops decide.
func withinAffineLoops(a affine.Applied) affine.Applied {
	dividesRemainder := func(e *payload.AffineExpr) bool {
		return e.Kind() > payload.AffineMod && e.LHS() != nil && e.LHS().Kind() == payload.AffineMod
	}
	if !slices.ContainsFunc(a.Operands, affine.IsInductionVar) && !slices.ContainsFunc(a.Map.Results(), dividesRemainder) {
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
		lhs := resolve(e.LHS())
		rhs := resolve(e.RHS())
		divisor, ok := rhs.Const()
		if !ok || divisor <= 0 || e.Kind() <= payload.AffineMul {
			return lhs.Combine(e.Kind(), rhs)
		}
		quotient := form(lhs.Combine(max(e.Kind(), payload.AffineFloorDiv), rhs))
		switch n, known := s.Least(quotient); {
		case known && s.AtMost(quotient, bounds.Const(n)) && e.Kind() != payload.AffineMod:
			return payload.ConstExpr(n)
		case known && n == 0 && s.AtMost(quotient, bounds.Const(0)):
			return lhs
		case e.Kind() == payload.AffineMod && form(lhs).Divisor()%divisor == 0:
			return payload.ConstExpr(0)
		case lhs.Kind() != payload.AffineAdd || e.Kind() == payload.AffineCeilDiv:
			return lhs.Combine(e.Kind(), rhs)
		}
		for _, parts := range [][2]*payload.AffineExpr{{lhs.LHS(), lhs.RHS()}, {lhs.RHS(), lhs.LHS()}} {
			// The sum is a multiple of some unit plus less than that unit.
			unit := form(parts[0]).Divisor()
			small := form(parts[1])
			switch fits := unit > 0 && s.AtMost(bounds.Const(0), small) && s.AtMost(small, bounds.Const(unit-1)); {
			case fits && e.Kind() == payload.AffineFloorDiv && divisor%unit == 0:
				return parts[0].FloorDiv(rhs)
			case fits && e.Kind() == payload.AffineMod && unit%divisor == 0:
				return parts[1].Mod(rhs)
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
		for _, term := range sum.Terms() {
			if dim, isDim := sum.Atom(term).Dim(); isDim {
				row[dim] = term.Factor
			} else if symbol, isSymbol := sum.Atom(term).Symbol(); isSymbol {
				row[a.Map.NumDims()+symbol] = term.Factor
			} else {
				ok = false
			}
		}
		rows[e] = append(row, sum.Constant())
		if !ok {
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
