package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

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
	zero := rw.Index(0)
	results := make([]*payload.Value, len(basis))
	var digits []*payload.Value
	if len(kept) > 0 {
		digits = affine.Delinearize(rw.Builder, op.Operand(0), unpadded(kept), len(kept))
	}
	for i, bound := range basis {
		results[i] = zero
		if !bound.Is(1) {
			results[i] = digits[0]
			digits = digits[1:]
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
	digits := joined.Group("multi_index")
	from := paddedBasis(joined)
	to := paddedBasis(op)
	last := from[len(from)-1]
	span := 1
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
	switch head := to[:len(to)-span]; {
	case len(head) > 1 && len(from) == 2 && !from[0].Is(0) && from[0].Equal(head[len(head)-1]): // The one index left is one digit.
		results = append(slices.Repeat([]*payload.Value{rw.Index(0)}, len(head)-1), digits[0])
	case len(head) > 0:
		rest := affine.Linearize(rw.Builder, digits[:len(digits)-1], unpadded(from[:len(from)-1]), true)
		results = affine.Delinearize(rw.Builder, rest, unpadded(head), len(head))
	}
	rw.Replace(op, append(results, affine.Delinearize(rw.Builder, digits[len(digits)-1], to[len(to)-span:], span)...)...)
	return nil
}

// linearizeOfDelinearize joins a run of indices that one delinearization split by the same bounds.
//
//	linearize [a, d#1, d#2] by (n, 4, 8), d = delinearize x into (3, 4, 8)
//	=> linearize [a, e#1] by (n, 32), e = delinearize x into (3, 32)
func linearizeOfDelinearize(rw *payload.Rewriter, op *payload.Op) error {
	digits := op.Group("multi_index")
	basis := paddedBasis(op)
	for start, first := range digits {
		split := first.DefinedBy(affine.DelinearizeName)
		if split == nil {
			continue
		}
		own := paddedBasis(split)
		from := first.Index()
		count := 1
		for start+count < len(digits) && from+count < len(own) &&
			digits[start+count] == split.Result(from+count) && basis[start+count].Equal(own[from+count]) {
			count++
		}
		if outerAgrees := start == 0 && from == 0 || basis[start].Equal(own[from]) ||
			op.Flag("disjoint") && own[from].Is(0); count < 2 || !outerAgrees {
			continue
		}
		merged := func(bounds []payload.Mixed, at int) []payload.Mixed {
			size := bounds[at]
			for _, bound := range bounds[at+1 : at+count] {
				size = affine.Mul(rw.Builder, size, bound)
			}
			return slices.Replace(bounds, at, at+count, size)
		}
		if own[from].Is(0) && basis[start].Value == nil && op.Flag("disjoint") {
			own[from] = basis[start]
		}
		if from == 0 && basis[start].Is(0) {
			own[0] = basis[start]
		}
		joined := split.Operand(0)
		isSameRun := own[from].Equal(basis[start]) && count < len(own)
		if count < len(own) {
			rw.InsertBefore(split)
			own = merged(own, from)
			coarser := affine.Delinearize(rw.Builder, joined, unpadded(own), len(own))
			for i, digit := range slices.Delete(split.Results(), from+1, from+count) {
				if i != from {
					rw.ReplaceUses(digit, coarser[i])
				}
			}
			joined = coarser[from]
			digits = op.Group("multi_index")
			rw.InsertBefore(op)
		}
		digits = slices.Replace(digits, start, start+count, joined)
		if isSameRun {
			basis = slices.Replace(basis, start, start+count, own[from])
		} else {
			basis = merged(basis, start)
		}
		rw.Replace(op, affine.Linearize(rw.Builder, digits, unpadded(basis), op.Flag("disjoint")))
		return nil
	}
	return payload.NoMatch("no run of indices comes from one delinearization")
}

// dropIdleDigits drops a leading 0, and the indices with bound 1 that are known to be 0.
func dropIdleDigits(rw *payload.Rewriter, op *payload.Op) error {
	var digits []*payload.Value
	var basis []payload.Mixed
	all := paddedBasis(op)
	for i, digit := range op.Group("multi_index") {
		if zero := digit.Mixed().Is(0); (i > 0 || !zero) && (!all[i].Is(1) || !zero && !op.Flag("disjoint")) {
			digits = append(digits, digit)
			basis = append(basis, all[i])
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
