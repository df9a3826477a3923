// Package dependence decides whether two accesses to memory, at related iterations of their loops, can touch one element.
//
// Each access covers a box: an interval of indices in each dimension. The ends of the intervals are linear forms of
// a bounds.Solver, which also knows the ranges of the loops and how the two iterations compare. Boxes are disjoint
// if they are so in any one dimension, and two tests can show that:
//
//	The bounds test: one interval ends before the other starts.      A[i] and A[j + 8], for i < 8
//	The GCD test: modulo some stride, the intervals never meet.      A[2*i] and A[2*j + 1]
//
// Both only ever prove independence. To prove a dependence, Pair.Witness runs through some iterations.
package dependence

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/support/linear"
)

// Interval is the indices from First to Last, both included.
type Interval struct{ First, Last bounds.Form }

// Point is the interval of one index.
func Point(index bounds.Form) Interval { return Interval{index, index} }

func span(first, count bounds.Form) Interval {
	return Interval{first, first.Plus(count).Minus(bounds.Const(1))}
}

func (i Interval) shifted(by bounds.Form) Interval {
	return Interval{i.First.Plus(by), i.Last.Plus(by)}
}

// Box has an interval for each dimension of a memref.
type Box []Interval

// Disjoint reports whether two boxes of one memref are shown to have no element in common.
func Disjoint(s *bounds.Solver, a, b Box) bool {
	for dim := range a {
		// gap holds each difference of an index in b and one in a. They meet only if it holds 0.
		gap := Interval{b[dim].First.Minus(a[dim].Last), b[dim].Last.Minus(a[dim].First)}
		if s.AtMost(bounds.Const(1), gap.First) || s.AtMost(gap.Last, bounds.Const(-1)) || missesModuloStride(s, gap) {
			return true
		}
	}
	return false
}

// missesModuloStride is the GCD test. The terms that are multiples of a stride do not change the gap modulo that
// stride, so they are dropped. If what is left lies strictly between two multiples, the gap is never 0.
//
// The strides tried are the common divisors of the largest factor, of the two largest, and so on. The last is the
// textbook test. The others tell apart the columns of a flattened array:
//
//	8*(j' - j) + (i' - i), where 0 < i' - i < 8  =>  between 1 and 7, modulo 8
func missesModuloStride(s *bounds.Solver, gap Interval) bool {
	magnitude := func(term linear.Term) int64 { return max(term.Factor, -term.Factor) }
	terms := slices.Clone(gap.First.Terms())
	slices.SortFunc(terms, func(a, b linear.Term) int { return cmp.Compare(magnitude(b), magnitude(a)) })
	var stride int64
	for _, term := range terms {
		tried := stride
		stride = linear.GCD(stride, term.Factor)
		if stride == tried || stride <= 1 {
			continue
		}
		rest := gap.shifted(gap.First.MultiplesOf(stride).Times(-1))
		least, hasLeast := s.Least(rest.First)
		greatest, hasGreatest := s.Greatest(rest.Last)
		if hasLeast && hasGreatest && linear.CeilDiv(least, stride) > linear.FloorDiv(greatest, stride) {
			return true
		}
	}
	return false
}

// Direction says how a loop's counter at a later access compares with that at an earlier one.
type Direction struct {
	sign   int64 // Of later - earlier.
	within int64 // If positive, they differ by less than this.
}

// The counter of the later access is equal, greater or less.
var (
	Equal    = Direction{}
	Forward  = Direction{sign: 1}
	Backward = Direction{sign: -1}
)

// Within narrows a direction to counters that differ by less than a distance. A distance of 0 is no limit.
func (d Direction) Within(distance int64) Direction { return Direction{d.sign, distance} }

// Assume tells a solver that two counters compare in this way.
func (d Direction) Assume(s *bounds.Solver, earlier, later bounds.Form) {
	if d.sign == 0 {
		s.AssumeAtMost(later, earlier)
		s.AssumeAtMost(earlier, later)
		return
	}
	distance := later.Minus(earlier).Times(d.sign)
	s.AssumeAtMost(bounds.Const(1), distance)
	if d.within > 0 {
		s.AssumeAtMost(distance, bounds.Const(d.within-1))
	}
}

func (d Direction) holds(earlier, later int64) bool {
	isNear := d.within <= 0 || (later-earlier)*d.sign < d.within
	return int64(cmp.Compare(later, earlier)) == d.sign && isNear
}
