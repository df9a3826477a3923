package affine

import (
	"slices"

	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

// Sum is an expression as a linear form. Its unknowns are atoms: dimensions, symbols, and the quotients and
// products that are not linear.
type Sum struct {
	linear.Form
	atoms []*payload.AffineExpr
}

// Atom is what a term of the sum is a multiple of.
func (s Sum) Atom(term linear.Term) *payload.AffineExpr { return s.atoms[term.Unknown] }

// Flatten collects like terms. It reports false if a number overflows or a divisor is not positive.
func Flatten(e *payload.AffineExpr) (Sum, bool) {
	var f flattener
	form := f.flatten(e)
	return Sum{form, f.atoms}, !form.Overflowed()
}

// Coefficient is how much e grows with each step of a dimension: a constant, or an expression in the symbols.
// It reports false if e is not linear in that dimension.
func Coefficient(e *payload.AffineExpr, dim int) (*payload.AffineExpr, bool) {
	total := payload.ConstExpr(0)
	if !e.Uses(D(dim)) {
		return total, true
	}
	sum, ok := Flatten(e)
	if !ok {
		return nil, false
	}
	for _, term := range sum.Terms() {
		switch atom := sum.Atom(term); {
		case atom == D(dim):
			total = total.Plus(term.Factor)
		case !atom.Uses(D(dim)):
		case atom.Kind() == payload.AffineMul && atom.RHS().IsSymbolic():
			inner, isLinear := Coefficient(atom.LHS(), dim)
			if !isLinear {
				return nil, false
			}
			total = total.Add(inner.Mul(atom.RHS()).Times(term.Factor))
		default:
			return nil, false
		}
	}
	return Simplify(total), true
}

// flattener turns an expression into a linear form, bottom up. A remainder becomes x - (x floordiv n) * n, so that
// it can cancel against a quotient. Atoms are numbered as they first appear, which is the order that quotients print in.
//
//	(d0 floordiv 4) * 4 + d0 mod 4 + d1 => d0 + d1
type flattener struct {
	atoms []*payload.AffineExpr
}

func (f *flattener) atom(e *payload.AffineExpr) linear.Form {
	if c, ok := e.Const(); ok {
		return linear.Const(c)
	}
	if !slices.Contains(f.atoms, e) {
		f.atoms = append(f.atoms, e)
	}
	return linear.Unknown(slices.Index(f.atoms, e))
}

func (f *flattener) flatten(e *payload.AffineExpr) linear.Form {
	if e.LHS() == nil {
		return f.atom(e)
	}
	lhs := f.flatten(e.LHS())
	rhs := f.flatten(e.RHS())
	left, leftKnown := lhs.Known()
	right, rightKnown := rhs.Known()
	switch kind := e.Kind(); {
	case lhs.Overflowed() || rhs.Overflowed():
		return linear.Overflow()
	case kind == payload.AffineAdd:
		return lhs.Plus(rhs)
	case kind == payload.AffineMul && rightKnown:
		return lhs.Times(right)
	case kind == payload.AffineMul && leftKnown:
		return rhs.Times(left)
	case !rightKnown:
		return f.atom(f.expr(lhs).Combine(kind, f.expr(rhs)))
	case right <= 0:
		return linear.Overflow()
	case kind != payload.AffineMod:
		return f.quotient(kind, lhs, right)
	}
	return lhs.PlusTimes(f.quotient(payload.AffineFloorDiv, lhs, right), -right)
}

func (f *flattener) quotient(kind payload.AffineKind, dividend linear.Form, divisor int64) linear.Form {
	common := linear.GCD(dividend.Divisor(), divisor)
	dividend = dividend.Divided(common)
	if common == divisor {
		return dividend
	}
	return f.atom(f.expr(dividend).Combine(kind, payload.ConstExpr(divisor/common)))
}

// The kinds of atom, in the order that they are spelled.
const (
	dimRank = iota
	symbolRank
	compoundRank
)

// leafRank gives the kind of an atom and, for a dimension or a symbol, its position.
func leafRank(atom *payload.AffineExpr) (rank, position int) {
	position, isDim := atom.Dim()
	switch {
	case isDim:
		return dimRank, position
	case atom.LHS() == nil:
		return symbolRank, position
	}
	return compoundRank, 0
}

// sortKey orders terms, by its first element first. Terms with equal keys stay as they first appeared.
type sortKey [4]int

// expr spells a sum: dimensions, then symbols, then the rest, then the constant.
func (f *flattener) expr(sum linear.Form) *payload.AffineExpr {
	return f.join(sum, func(atom *payload.AffineExpr) sortKey {
		rank, position := leafRank(atom)
		return sortKey{rank, position}
	})
}

// semiAffineExpr spells a sum with products of unknowns. It groups the terms by the position of their first
// input, and puts last those with an operand that is itself compound.
func (f *flattener) semiAffineExpr(sum linear.Form) *payload.AffineExpr {
	const shallow, nested = 0, 1
	return f.join(sum, func(atom *payload.AffineExpr) sortKey {
		first := atom
		if atom.LHS() != nil {
			first = atom.LHS()
			if first.LHS() != nil || atom.RHS().LHS() != nil {
				return sortKey{nested}
			}
		}
		firstRank, position := leafRank(first)
		ownRank, _ := leafRank(atom)
		return sortKey{shallow, position, firstRank, ownRank}
	})
}

func (f *flattener) join(sum linear.Form, keyOf func(atom *payload.AffineExpr) sortKey) *payload.AffineExpr {
	terms := slices.Clone(sum.Terms())
	slices.SortStableFunc(terms, func(a, b linear.Term) int {
		keyA := keyOf(f.atoms[a.Unknown])
		keyB := keyOf(f.atoms[b.Unknown])
		return slices.Compare(keyA[:], keyB[:])
	})
	e := payload.ConstExpr(0)
	for _, term := range terms {
		e = e.Add(f.atoms[term.Unknown].Times(term.Factor))
	}
	return e.Plus(sum.Constant())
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
	case sum.Overflowed():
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
