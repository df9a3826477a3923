package affine

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Term is a multiple of a dimension, of a symbol, or of a quotient or product that is not linear.
type Term struct {
	Atom   *payload.AffineExpr
	Factor int64
}

// Sum is an expression as distinct terms plus a constant.
type Sum struct {
	Terms []Term
	Const int64
}

func atomSum(atom *payload.AffineExpr) Sum { return Sum{Terms: []Term{{atom, 1}}} }

// content is the greatest common divisor of n and all the numbers in the sum.
func (s Sum) content(n int64) int64 {
	n = GCD(n, s.Const)
	for _, term := range s.Terms {
		n = GCD(n, term.Factor)
	}
	return n
}

func (s Sum) dividedBy(n int64) Sum {
	quotient := Sum{slices.Clone(s.Terms), s.Const / n}
	for i := range quotient.Terms {
		quotient.Terms[i].Factor /= n
	}
	return quotient
}

// GCD is the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// flattener remembers the order in which quotients first appear, which is the order they print in.
type flattener struct {
	locals   []*payload.AffineExpr
	overflow bool
}

// Flatten collects like terms. It reports false if a number overflows or a divisor is not positive.
func Flatten(e *payload.AffineExpr) (Sum, bool) {
	var f flattener
	sum := f.flatten(e)
	return sum, !f.overflow
}

func (f *flattener) mulAdd(total, a, b int64) int64 {
	product := a * b
	f.overflow = f.overflow || a != 0 && product/a != b || (total+product > total) != (product > 0)
	return total + product
}

// add returns a + b*factor.
func (f *flattener) add(a, b Sum, factor int64) Sum {
	sum := Sum{slices.Clone(a.Terms), f.mulAdd(a.Const, b.Const, factor)}
	for _, term := range b.Terms {
		at := slices.IndexFunc(sum.Terms, func(t Term) bool { return t.Atom == term.Atom })
		if at < 0 {
			at = len(sum.Terms)
			sum.Terms = append(sum.Terms, Term{Atom: term.Atom})
		}
		sum.Terms[at].Factor = f.mulAdd(sum.Terms[at].Factor, term.Factor, factor)
	}
	sum.Terms = slices.DeleteFunc(sum.Terms, func(t Term) bool { return t.Factor == 0 })
	return sum
}

func (f *flattener) local(e *payload.AffineExpr) Sum {
	if c, ok := e.Const(); ok {
		return Sum{Const: c}
	}
	if e.LHS() != nil && !slices.Contains(f.locals, e) {
		f.locals = append(f.locals, e)
	}
	return atomSum(e)
}

func (f *flattener) flatten(e *payload.AffineExpr) Sum {
	if e.LHS() == nil {
		return f.local(e)
	}
	lhs := f.flatten(e.LHS())
	rhs := f.flatten(e.RHS())
	switch kind := e.Kind(); {
	case kind == payload.AffineAdd:
		return f.add(lhs, rhs, 1)
	case kind == payload.AffineMul && len(rhs.Terms) == 0:
		return f.add(Sum{}, lhs, rhs.Const)
	case kind == payload.AffineMul && len(lhs.Terms) == 0:
		return f.add(Sum{}, rhs, lhs.Const)
	case len(rhs.Terms) > 0:
		return f.local(f.expr(lhs).Combine(kind, f.expr(rhs)))
	case rhs.Const <= 0:
		f.overflow = true
		return Sum{}
	case kind != payload.AffineMod:
		return f.quotient(kind, lhs, rhs.Const)
	}
	return f.add(lhs, f.quotient(payload.AffineFloorDiv, lhs, rhs.Const), -rhs.Const)
}

func (f *flattener) quotient(kind payload.AffineKind, dividend Sum, divisor int64) Sum {
	common := dividend.content(divisor)
	dividend = dividend.dividedBy(common)
	if common == divisor {
		return dividend
	}
	return f.local(f.expr(dividend).Combine(kind, payload.ConstExpr(divisor/common)))
}

// expr spells a sum: dimensions, then symbols, then the rest, then the constant.
func (f *flattener) expr(s Sum) *payload.AffineExpr {
	rank := func(t Term) int {
		if dim, ok := t.Atom.Dim(); ok {
			return dim
		}
		if symbol, ok := t.Atom.Symbol(); ok {
			return 1<<24 + symbol
		}
		return 2<<24 + slices.Index(f.locals, t.Atom)
	}
	return joinTerms(s, rank)
}

func joinTerms(s Sum, rank func(Term) int) *payload.AffineExpr {
	terms := slices.Clone(s.Terms)
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(rank(a), rank(b)) })
	e := payload.ConstExpr(0)
	for _, term := range terms {
		e = e.Add(term.Atom.Times(term.Factor))
	}
	return e.Plus(s.Const)
}

// semiAffineExpr spells a sum with products of unknowns, grouping its terms by their first input.
func (f *flattener) semiAffineExpr(s Sum) *payload.AffineExpr {
	return joinTerms(s, func(t Term) int {
		leaf := t.Atom
		place := 0
		if leaf.LHS() != nil {
			leaf = t.Atom.LHS()
			place = 1 + slices.Index(f.locals, t.Atom)
			if leaf.LHS() != nil || t.Atom.RHS().LHS() != nil {
				return 1<<30 + place
			}
		}
		position, isDim := leaf.Dim()
		if !isDim {
			place += 1 << 9
		}
		return position<<10 + place
	})
}

// IsPure reports whether e multiplies and divides only by constants.
func IsPure(e *payload.AffineExpr) bool {
	if e.LHS() == nil {
		return true
	}
	return (e.Kind() == payload.AffineAdd || e.RHS().Kind() == payload.AffineConst) && IsPure(e.LHS()) && IsPure(e.RHS())
}

// Simplify collects like terms and cancels common factors.
func Simplify(e *payload.AffineExpr) *payload.AffineExpr {
	if e.LHS() == nil {
		return e
	}
	var f flattener
	e = cancelSymbols(e)
	sum := f.flatten(e)
	switch {
	case f.overflow:
		return e
	case IsPure(e):
		return f.expr(sum)
	}
	return f.semiAffineExpr(sum)
}

// SimplifyMap simplifies each result.
func SimplifyMap(m *payload.AffineMap) *payload.AffineMap { return mapResults(m, Simplify) }

func mapResults(m *payload.AffineMap, change func(*payload.AffineExpr) *payload.AffineExpr) *payload.AffineMap {
	results := make([]*payload.AffineExpr, m.NumResults())
	for i, e := range m.Results() {
		results[i] = change(e)
	}
	return m.WithResults(results...)
}

// cancelSymbols rewrites (x * s) floordiv s => x and (x * s) mod s => 0.
func cancelSymbols(e *payload.AffineExpr) *payload.AffineExpr {
	if IsPure(e) {
		return e
	}
	lhs := cancelSymbols(e.LHS())
	rhs := cancelSymbols(e.RHS())
	if e.Kind() > payload.AffineMul && rhs.Kind() == payload.AffineSymbol {
		switch quotient := exactQuotient(lhs, rhs); {
		case quotient != nil && e.Kind() == payload.AffineMod:
			return payload.ConstExpr(0)
		case quotient != nil:
			return quotient
		}
	}
	return lhs.Combine(e.Kind(), rhs)
}

// exactQuotient returns e / symbol, or nil if the symbol is not a factor of e.
func exactQuotient(e, symbol *payload.AffineExpr) *payload.AffineExpr {
	switch {
	case e == symbol:
		return payload.ConstExpr(1)
	case e == payload.ConstExpr(0):
		return e
	case e.LHS() == nil || e.Kind() > payload.AffineMod:
		return nil
	}
	lhs := exactQuotient(e.LHS(), symbol)
	rhs := exactQuotient(e.RHS(), symbol)
	switch {
	case e.Kind() == payload.AffineMul && lhs != nil:
		return lhs.Mul(e.RHS())
	case e.Kind() == payload.AffineMul && rhs != nil:
		return e.LHS().Mul(rhs)
	case lhs != nil && rhs != nil:
		return lhs.Combine(e.Kind(), rhs)
	}
	return nil
}
