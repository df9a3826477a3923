package loops

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// contenders returns an affine.min or affine.max without the results that another always beats or ties.
func contenders(op *payload.Op, s *bounds.Solver) affine.Applied {
	applied := affine.AppliedBy(op)
	results := slices.Clone(applied.Map.Results())
	forms := s.Results(applied)
	for i := len(forms) - 1; i >= 0; i-- {
		for rival := range forms {
			if rival != i &&
				(op.Is(affine.MinName) && s.AtMost(forms[rival], forms[i]) || op.Is(affine.MaxName) && s.AtMost(forms[i], forms[rival])) {
				results = slices.Delete(results, i, i+1)
				forms = slices.Delete(forms, i, i+1)
				break
			}
		}
	}
	if len(results) == 1 {
		if n, bounded := s.Least(forms[0]); bounded && s.AtMost(forms[0], bounds.Const(n)) {
			results[0] = payload.ConstExpr(n)
		}
	}
	return affine.Applied{Map: applied.Map.WithResults(results...), Operands: applied.Operands}
}

// ResolveExtremum replaces an affine.min or affine.max by the one result that the solver shows to
// decide it, and reports whether there is one.
func ResolveExtremum(rw *payload.Rewriter, op *payload.Op, s *bounds.Solver) bool {
	winner := contenders(op, s)
	if winner.Map.NumResults() != 1 {
		return false
	}
	rw.InsertBefore(op)
	rw.Replace(op, winner.Canonical().Create(rw.Builder, affine.ApplyName))
	return true
}

// PruneExtremum drops the results of an affine.min or affine.max that all that is known of its
// operands rules out, and reports whether there were any.
func PruneExtremum(rw *payload.Rewriter, op *payload.Op) bool {
	var s bounds.Solver
	if ResolveExtremum(rw, op, &s) {
		return true
	}
	kept := contenders(op, &s).Map
	if kept == op.Map("map") {
		return false
	}
	rw.SetAttr(op, "map", kept)
	return true
}

// Canonicalization is the patterns that use what a loop says about its values: the range of an
// induction variable, and the shape of a carried tensor.
func Canonicalization() []*payload.Pattern { return loopPatterns }

var loopPatterns = []*payload.Pattern{
	{Name: "extremum-in-loop", Roots: []string{affine.MinName, affine.MaxName}, Rewrite: resolveInLoop},
	{Name: "dim-of-carried-tensor", Root: "tensor.dim", Rewrite: dimOfCarried},
}

func resolveInLoop(rw *payload.Rewriter, op *payload.Op) error {
	operands := op.Operands()
	s := bounds.Solver{Opaque: func(v *payload.Value) bool {
		loop, isIV := scf.LoopOfIV(v)
		if !isIV || loop.Dialect() != "scf" || !slices.Contains(operands, v) {
			return true
		}
		r := loop.Ranges()[v.Index()]
		count, counted := r.TripCount()
		return r.Step.Folded().Value != nil || counted && count == 0
	}}
	if !ResolveExtremum(rw, op, &s) {
		return payload.NoMatch("the ranges of the loops do not decide it")
	}
	return nil
}

// dim(iter_arg) => dim(init), and likewise for the loop's result, if the loop keeps the shape
func dimOfCarried(rw *payload.Rewriter, op *payload.Op) error {
	if !op.Operand(0).Owner().Is(scf.ForName) || bounds.SameShapeAs(op.Operand(0)) == nil {
		return payload.NoMatch("the tensor is not carried by a loop that keeps its shape")
	}
	rw.SetOperand(op, 0, bounds.SameShapeAs(op.Operand(0)))
	return nil
}
