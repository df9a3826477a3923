// Package named rewrites one structured op as others: between its named and generic forms, with its
// loops or operands permuted, or as several simpler ops.
//
// A function here that returns an error has changed nothing.
package named

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// Generalize replaces a named op by the linalg.generic that it stands for.
func Generalize(rw *payload.Rewriter, s linalg.Structured) linalg.Structured {
	if s.Is(linalg.GenericName) {
		return s
	}
	return Rebuild(rw, s, s.Nest())
}

// GeneralizePatterns generalize every named op.
func GeneralizePatterns() []*payload.Pattern {
	roots := slices.DeleteFunc(linalg.StructuredNames(), func(name string) bool { return name == linalg.GenericName })
	return []*payload.Pattern{{Name: "generalize", Roots: roots, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		Generalize(rw, linalg.Structured{Op: op})
		return nil
	}}}
}

// Rebuild replaces an op by a linalg.generic with the same body and results.
func Rebuild(rw *payload.Rewriter, s linalg.Structured, nest linalg.Nest) linalg.Structured {
	rw.InsertBefore(s.Op)
	generic := nest.BuildWith(rw.Builder, rw.TakeRegion(s.Region(0)))
	rw.ReplaceOp(s.Op, generic.Op)
	return generic
}

// Interchange reorders the loops of a linalg.generic, in place: loop i is the former loop order[i].
func Interchange(rw *payload.Rewriter, s linalg.Structured, order []int64, judge legality.Judge) error {
	loops := s.Loops()
	if !linalg.IsPermutation(order, len(loops)) {
		return fmt.Errorf("%v is not a permutation of the %d loops of %s", order, len(loops), s.Name())
	}
	reductions := slices.DeleteFunc(slices.Clone(order), func(loop int64) bool { return loops[loop] == payload.Parallel })
	if !slices.IsSorted(reductions) {
		if err := judge(s.Op, legality.AccumulatesInAnyOrder(s.Op)); err != nil {
			return err
		}
	}
	PermuteLoops(rw, s, order)
	return nil
}

// PermuteLoops is Interchange for an order that is known to be valid and safe.
func PermuteLoops(rw *payload.Rewriter, s linalg.Structured, order []int64) {
	maps := s.Maps()
	oldLoops := payload.ProjectionMap(len(order), linalg.InversePermutation(order))
	for i, m := range maps {
		maps[i] = m.Compose(oldLoops)
	}
	rw.SetAttr(s.Op, "iterator_types", linalg.IteratorTypes(lists.Pick(s.Loops(), order)))
	rw.SetAttr(s.Op, "indexing_maps", payload.ArrayOf(maps))
	linalg.SubstituteIndices(rw, s.Body(), oldLoops)
}

// PermuteOperand has an op index an operand whose dimensions were permuted. It generalizes an op that has fixed maps.
func PermuteOperand(rw *payload.Rewriter, s linalg.Structured, operand int, order []int64) linalg.Structured {
	if slices.IsSorted(order) {
		return s
	}
	nest := s.Nest()
	nest.Maps[operand] = nest.Maps[operand].WithResults(lists.Pick(nest.Maps[operand].Results(), order)...)
	keepsBatchFirst := s.Is(linalg.BatchMatmulName) && len(order) == s.Init(0).Type().Rank() && order[0] == 0
	if !s.Is(linalg.GenericName, linalg.MatmulName, linalg.ContractName, linalg.ElementwiseName) && !keepsBatchFirst {
		return Rebuild(rw, s, nest)
	}
	rw.SetAttr(s.Op, "indexing_maps", payload.ArrayOf(nest.Maps))
	return s
}
