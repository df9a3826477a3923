// Package linear is arithmetic on linear forms with integer factors, such as 2x + 3y - 1.
//
// Unknowns are numbers, and the client says what they stand for: parts of an affine expression, or index values.
// A form whose arithmetic overflows stays marked, like a NaN, so a client checks once, at the end.
package linear

import (
	"encoding/binary"
	"math"
	"slices"
)

// Term is a multiple of an unknown.
type Term struct {
	Unknown int
	Factor  int64
}

// Form is a sum of terms and a constant. It is immutable, and its zero value is 0.
type Form struct {
	terms    []Term // Sorted by unknown. No factor is 0.
	constant int64
	overflow bool
}

// Const is the form n.
func Const(n int64) Form { return Form{constant: n} }

// Unknown is the form of one unknown.
func Unknown(id int) Form { return Form{terms: []Term{{id, 1}}} }

// Overflow is a form of which nothing is known.
func Overflow() Form { return Form{overflow: true} }

// Terms lists the terms by ascending unknown. The caller must not change them.
func (f Form) Terms() []Term { return f.terms }

// Constant is the value of f where every unknown is 0.
func (f Form) Constant() int64 { return f.constant }

// Overflowed reports whether a number on the way to f did not fit, so that f means nothing.
func (f Form) Overflowed() bool { return f.overflow }

// Known returns the value of a form without unknowns.
func (f Form) Known() (int64, bool) { return f.constant, len(f.terms) == 0 && !f.overflow }

// Plus returns f + g.
func (f Form) Plus(g Form) Form { return f.PlusTimes(g, 1) }

// Minus returns f - g.
func (f Form) Minus(g Form) Form { return f.PlusTimes(g, -1) }

// Times returns f * n.
func (f Form) Times(n int64) Form { return Form{}.PlusTimes(f, n) }

// PlusTimes returns f + g*n, by merging the two sorted lists of terms.
func (f Form) PlusTimes(g Form, n int64) Form {
	sum := Form{terms: make([]Term, 0, len(f.terms)+len(g.terms)), overflow: f.overflow || g.overflow}
	sum.constant = sum.mulAdd(f.constant, g.constant, n)
	left := f.terms
	for _, term := range g.terms {
		for len(left) > 0 && left[0].Unknown < term.Unknown {
			sum.terms = append(sum.terms, left[0])
			left = left[1:]
		}
		var factor int64
		if len(left) > 0 && left[0].Unknown == term.Unknown {
			factor = left[0].Factor
			left = left[1:]
		}
		factor = sum.mulAdd(factor, term.Factor, n)
		if factor != 0 {
			sum.terms = append(sum.terms, Term{term.Unknown, factor})
		}
	}
	sum.terms = append(sum.terms, left...)
	return sum
}

// mulAdd returns total + a*b, and marks f if that does not fit. The least int64 counts as too large, as it cannot be negated.
func (f *Form) mulAdd(total, a, b int64) int64 {
	product := a * b
	sum := total + product
	productWraps := a != 0 && product/a != b || product == math.MinInt64
	sumWraps := (sum > total) != (product > 0) || sum == math.MinInt64
	f.overflow = f.overflow || productWraps || sumWraps
	return sum
}

// Divided returns f / n rounded down, for a positive n that divides every factor.
func (f Form) Divided(n int64) Form {
	quotient := Form{slices.Clone(f.terms), FloorDiv(f.constant, n), f.overflow}
	for i := range quotient.terms {
		quotient.terms[i].Factor /= n
	}
	return quotient
}

// CommonFactor is the greatest common divisor of n and the factors.
func (f Form) CommonFactor(n int64) int64 {
	for _, term := range f.terms {
		n = GCD(n, term.Factor)
	}
	return n
}

// Divisor is the greatest number known to divide f; 0 if f is 0.
func (f Form) Divisor() int64 {
	if f.overflow {
		return 1
	}
	return f.CommonFactor(f.constant)
}

// MultiplesOf is the sum of the terms whose factors n divides.
func (f Form) MultiplesOf(n int64) Form {
	terms := slices.DeleteFunc(slices.Clone(f.terms), func(term Term) bool { return term.Factor%n != 0 })
	return Form{terms: terms, overflow: f.overflow}
}

// SplitLast returns the term of the greatest unknown, which must exist, and the rest of f.
func (f Form) SplitLast() (Term, Form) {
	last := len(f.terms) - 1
	return f.terms[last], Form{f.terms[:last], f.constant, f.overflow}
}

// AppendKey appends bytes that are the same for just the forms that are equal.
func (f Form) AppendKey(key []byte) []byte {
	key = binary.AppendVarint(key, int64(len(f.terms)))
	key = binary.AppendVarint(key, f.constant)
	for _, term := range f.terms {
		key = binary.AppendVarint(key, int64(term.Unknown))
		key = binary.AppendVarint(key, term.Factor)
	}
	return key
}

// GCD is the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// FloorDiv is a / b rounded down, for a positive b.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// CeilDiv is a / b rounded up, for a positive b.
func CeilDiv(a, b int64) int64 {
	if a%b > 0 {
		return a/b + 1
	}
	return a / b
}
