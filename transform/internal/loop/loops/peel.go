package loops

import (
	"errors"
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

func checkPeel(op *payload.Op) (scf.For, error) {
	loop := scf.For{Op: op}
	_, err := sequential(op)
	switch {
	case err != nil:
		return loop, err
	case !op.Is(scf.ForName):
		return loop, payload.Errorf(payload.Loc{}, "only an scf.for can be peeled, and not %s", op.Name()).Helpf(lowerFirst)
	case !loop.IV().Type().IsIndex():
		return loop, fmt.Errorf("the scf.for counts in %v, and only one that counts in index can be peeled", loop.IV().Type())
	case loop.IsUnsigned():
		return loop, errors.New("the scf.for compares its bounds as unsigned numbers, so it cannot be peeled")
	}
	return loop, nil
}

// ofRange applies a formula to a loop's lower bound, upper bound and step.
func ofRange(loop scf.For, formula func(lower, upper, step *payload.AffineExpr) *payload.AffineExpr) affine.Applied {
	operands := []*payload.Value{loop.Lower(), loop.Upper(), loop.Stride()}
	result := formula(affine.S(0), affine.S(1), affine.S(2))
	return affine.Applied{Map: payload.MapOf(0, len(operands), result), Operands: operands}
}

func partialStep(lower, upper, step *payload.AffineExpr) *payload.AffineExpr {
	return upper.Sub(lower).Mod(step)
}

func endOfFullSteps(lower, upper, step *payload.AffineExpr) *payload.AffineExpr {
	return upper.Sub(partialStep(lower, upper, step))
}

func secondValue(lower, _, step *payload.AffineExpr) *payload.AffineExpr { return lower.Add(step) }

// buildBefore builds a bound before a loop.
func buildBefore(rw *payload.Rewriter, loop scf.For, bound affine.Applied) *payload.Value {
	rw.InsertBefore(loop.Op)
	return rw.IndexValue(bound.Canonical().Build(rw.Builder, affine.ApplyName))
}

// PeelLast splits the last, partial step off an scf.for, into the loop that it returns. It then
// resolves each affine.min and affine.max that only told a partial step from a full one.
//
//	for i = 0 to n step 4 { A(min(4, n - i)) }  =>  for i = 0 to m step 4 { A(4) }; for i = m to n step 4 { A(n - i) }
func PeelLast(rw *payload.Rewriter, op *payload.Op, judge legality.Judge) (*payload.Op, error) {
	loop, err := checkPeel(op)
	if err != nil {
		return nil, err
	}
	if ofRange(loop, partialStep).Composed().Map.Result(0) == payload.ConstExpr(0) {
		return nil, errors.New("the loop's step divides its range, so there is no partial iteration to peel")
	}
	clamp, verdict := legality.Counting(rw.Context(), scf.Loop(loop), 0)
	if err := judge(op, verdict); err != nil {
		return nil, err
	}
	upper := loop.Upper()
	end := buildBefore(rw, loop, ofRange(loop, endOfFullSteps))
	if clamp {
		end = rw.IndexValue(affine.Max(rw.Builder, end.Mixed(), loop.Lower().Mixed()))
	}
	rest := scf.For(continued(rw, scf.Loop(loop)))
	rest.SetLower(rw, end)
	loop.SetUpper(rw, end)
	resolveSteps(rw, loop, upper, true)
	resolveSteps(rw, rest, upper, false)
	return rest.Op, nil
}

// resolveSteps simplifies the extrema in a loop whose steps towards upper are all full, or all partial.
func resolveSteps(rw *payload.Rewriter, loop scf.For, upper *payload.Value, full bool) {
	for _, op := range loop.Find(affine.MinName, affine.MaxName) {
		s := bounds.Solver{Opaque: func(*payload.Value) bool { return true }}
		step := s.Value(loop.Stride())
		end := s.Value(upper)
		left := end.Minus(s.Value(loop.IV()))
		if full {
			s.AssumeAtMost(step, left)
		} else {
			s.AssumeAtMost(left, step.Minus(bounds.Const(1)))
		}
		ResolveExtremum(rw, op, &s)
	}
}

// PeelFirst splits the first iteration off an scf.for, into the loop that it returns.
func PeelFirst(rw *payload.Rewriter, op *payload.Op, judge legality.Judge) (*payload.Op, error) {
	loop, err := checkPeel(op)
	if err != nil {
		return nil, err
	}
	if count, counted := loop.TripCount(); counted && count <= 1 {
		return nil, fmt.Errorf("the loop has %d iterations, and needs two for the first to be peeled", count)
	}
	clamp, verdict := legality.Counting(rw.Context(), scf.Loop(loop), 1)
	if err := judge(op, verdict); err != nil {
		return nil, err
	}
	second := buildBefore(rw, loop, ofRange(loop, secondValue))
	end := second
	if clamp {
		end = rw.IndexValue(affine.Min(rw.Builder, second.Mixed(), loop.Upper().Mixed()))
	}
	first := rw.Clone(op, nil)
	scf.For{Op: first}.SetUpper(rw, end)
	loop.SetLower(rw, second)
	rw.SetGroup(op, "initArgs", first.Results()...)
	return first, nil
}

// PeelAll peels every scf.for in root that can be peeled, outer ones first.
// skipPartial leaves alone the loops inside a last iteration that was peeled.
func PeelAll(rw *payload.Rewriter, root *payload.Op, front, skipPartial bool, judge legality.Judge) {
	peel := PeelLast
	if front {
		peel = PeelFirst
	}
	root.WalkDown(func(op *payload.Op) bool {
		if op == root || !op.Is(scf.ForName) {
			return true
		}
		if peeled, err := peel(rw, op, judge); err == nil && (front || !skipPartial) {
			PeelAll(rw, peeled, front, skipPartial, judge)
		}
		return true
	})
}
