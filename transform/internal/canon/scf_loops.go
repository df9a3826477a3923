package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

var scfPatterns = []*payload.Pattern{
	{
		Name:    "single-source",
		Roots:   []string{scf.ForName, scf.WhileName, scf.IfName, scf.IndexSwitchName, scf.ExecuteRegionName},
		Rewrite: forwardSingleSources,
	},
	{Name: "idle-iter-args", Root: scf.ForName, Rewrite: dropIdleIterArgs},
	{Name: "trivial-for", Root: scf.ForName, Rewrite: removeTrivialFor},
	{Name: "cast-into-for", Root: scf.ForName, Rewrite: castIntoFor},
	{Name: "forall-constants", Root: scf.ForallName, Rewrite: foldForallConstants},
	{Name: "idle-shared-outs", Root: scf.ForallName, Rewrite: dropIdleSharedOuts},
	{Name: "trivial-parallel-loops", Roots: []string{scf.ForallName, scf.ParallelName}, Rewrite: dropTrivialDimensions},
	{Name: "constant-induction-variable", Root: scf.ForallName, Rewrite: replaceConstantIVs},
	{Name: "cast-into-forall", Root: scf.ForallName, Rewrite: castIntoForall},
	{Name: "nested-parallel-loops", Root: scf.ParallelName, Rewrite: mergeNestedParallel},

	{Name: "adjacent-ifs", Root: scf.IfName, Rewrite: combineAdjacentIfs},
	{Name: "nested-ifs", Root: scf.IfName, Rewrite: combineNestedIfs},
	{Name: "known-condition", Root: scf.IfName, Rewrite: propagateCondition},
	{Name: "if-to-select", Root: scf.IfName, Rewrite: selectOuterValues},
	{Name: "empty-else", Roots: []string{scf.IfName, affine.IfName}, Rewrite: dropEmptyElse},
	{Name: "constant-branch", Roots: []string{scf.IfName, scf.IndexSwitchName}, Rewrite: inlineConstantBranch},
	{Name: "unused-branch-results", Roots: []string{scf.IfName, scf.IndexSwitchName, scf.ExecuteRegionName}, Rewrite: dropUnusedBranchResults},
	{Name: "inline-execute-region", Root: scf.ExecuteRegionName, Rewrite: inlineExecuteRegion},

	{Name: "while-invariant-arguments", Root: scf.WhileName, Rewrite: dropIdleWhileArgs},
	{Name: "while-idle-results", Root: scf.WhileName, Rewrite: dropIdleWhileResults},
	{Name: "while-align-arguments", Root: scf.WhileName, Rewrite: alignWhileArgs},
	{Name: "while-known-condition", Root: scf.WhileName, Rewrite: propagateWhileCondition},
}

// dropIdleIterArgs drops the iter_args that never change, that nothing uses, or that repeat another.
func dropIdleIterArgs(rw *payload.Rewriter, op *payload.Op) error {
	loop := scf.Loop{Op: op}
	if op.NumResults() == 0 {
		return payload.NoMatch("the loop carries nothing")
	}
	inits := loop.Inits()
	yielded := loop.Yielded()
	dropped := make([]bool, len(inits))
	first := map[[2]*payload.Value]int{}
	for i, arg := range loop.IterArgs() {
		flow := [2]*payload.Value{inits[i], yielded[i]}
		twin, repeats := first[flow]
		switch {
		case yielded[i] == inits[i] || yielded[i] == arg || !arg.IsUsed() && !op.Result(i).IsUsed():
			dropped[i] = true
		case repeats:
			dropped[i] = true
			rw.ReplaceUses(arg, loop.IterArg(twin))
			rw.ReplaceUses(op.Result(i), op.Result(twin))
		default:
			first[flow] = i
		}
	}
	if !slices.Contains(dropped, true) {
		return payload.NoMatch("every iter_arg is needed")
	}
	loop.Drop(rw, dropped)
	return nil
}

// removeTrivialFor removes a loop that runs at most once, or that only yields values from outside.
func removeTrivialFor(rw *payload.Rewriter, op *payload.Op) error {
	loop := scf.Loop{Op: op}
	switch count, known := (scf.For{Op: op}).TripCount(); {
	case !known:
		return payload.NoMatch("the trip count is not constant")
	case count == 0:
		rw.Replace(op, loop.Inits()...)
	case count == 1:
		loop.Inline(rw, op.Operand(0))
	case op.Body().First() == op.Body().Last() && !slices.ContainsFunc(loop.Yielded(), func(v *payload.Value) bool { return v.IsInside(op) }):
		rw.Replace(op, loop.Yielded()...)
	default:
		return payload.NoMatch("the loop does something more than once")
	}
	return nil
}

// retypeCarried makes a loop carry result i as the source of the cast that initializes it.
// The body and the users of the result see the old type through casts.
func retypeCarried(rw *payload.Rewriter, loop scf.Loop, i int) {
	source := loop.InitUse(i).Value().Op().Operand(0)
	rw.SetOperand(loop.Op, loop.InitUse(i).Index(), source)
	for _, v := range []*payload.Value{loop.IterArg(i), loop.Result(i)} {
		old := v.Type()
		rw.SetType(v, source.Type())
		cast := tensor.Cast(rw.At(payload.AfterValue(v)), v, old)
		rw.ReplaceUsesIf(v, cast, func(use *payload.Use) bool {
			return use.Owner() != cast.Op() && (!use.Owner().Is("tensor.parallel_insert_slice") || use.Index() != 1)
		})
	}
}

// forgetfulInit finds an init that is a cast which only forgets sizes, and that passes a test; or -1.
func forgetfulInit(loop scf.Loop, test func(i int) bool) int {
	for i := range loop.NumResults() {
		if init := loop.InitUse(i).Value(); tensor.Uncast(init).Type() != init.Type() && test(i) {
			return i
		}
	}
	return -1
}

// for iter_args(cast(x)) => cast(for iter_args(x))
func castIntoFor(rw *payload.Rewriter, op *payload.Op) error {
	loop := scf.Loop{Op: op}
	i := forgetfulInit(loop, func(i int) bool { return op.Result(i).OnlyUse() != nil && keepsShape(loop, i) })
	if i < 0 {
		return payload.NoMatch("no init is a cast that forgets sizes")
	}
	retypeCarried(rw, loop, i)
	loop.SetYielded(rw, i, tensor.Cast(rw.At(loop.InBody()), loop.Yielded()[i], op.Result(i).Type()))
	return nil
}

// keepsShape reports whether each iteration yields a tensor of the shape that the loop starts with.
func keepsShape(loop scf.Loop, i int) bool {
	init := loop.InitUse(i).Value()
	yielded := loop.Yielded()[i]
	for dim := range init.Type().Rank() {
		if !yielded.Type().IsRanked() || !bounds.EqualDims(yielded, dim, init, dim) && !bounds.EqualDims(yielded, dim, loop.IterArg(i), dim) {
			return false
		}
	}
	return init.Type().IsRanked()
}

// forall shared_outs(cast(x)) => cast(forall shared_outs(x))
func castIntoForall(rw *payload.Rewriter, op *payload.Op) error {
	loop := scf.Loop{Op: op}
	i := forgetfulInit(loop, func(int) bool { return true })
	if i < 0 {
		return payload.NoMatch("no output is a cast that forgets sizes")
	}
	retypeCarried(rw, loop, i)
	return nil
}

func foldForallConstants(rw *payload.Rewriter, op *payload.Op) error {
	loop := scf.Loop{Op: op}
	if !slices.ContainsFunc(op.Operands()[:op.NumOperands()-op.NumResults()],
		func(v *payload.Value) bool { return v.Mixed().Folded().Value == nil }) {
		return payload.NoMatch("no bound is a constant operand")
	}
	ranges := loop.Ranges()
	for i, r := range ranges {
		ranges[i] = scf.Range{Lower: r.Lower.Folded(), Upper: r.Upper.Folded(), Step: r.Step.Folded()}
	}
	loop.SetRanges(rw, ranges)
	return nil
}

// dropIdleSharedOuts drops the outputs that nothing writes, and those whose result nothing uses.
func dropIdleSharedOuts(rw *payload.Rewriter, op *payload.Op) error {
	dropped := make([]bool, op.NumResults())
	for i := range dropped {
		writes := scf.Forall{Op: op}.WritesTo(i)
		dropped[i] = len(writes) == 0 || !op.Result(i).IsUsed()
		if dropped[i] {
			for _, write := range writes {
				rw.Erase(write)
			}
		}
	}
	if !slices.Contains(dropped, true) {
		return payload.NoMatch("every output is needed")
	}
	scf.Loop{Op: op}.Drop(rw, dropped)
	return nil
}

// dropTrivialDimensions removes the dimensions with one iteration, and a loop with none.
func dropTrivialDimensions(rw *payload.Rewriter, op *payload.Op) error {
	if op.HasAttr("mapping") && len(op.Elems("mapping")) > 0 {
		return payload.NoMatch("the loops are mapped to processors")
	}
	loop := scf.Loop{Op: op}
	ranges := loop.Ranges()
	single := make([]bool, len(ranges))
	for i, r := range ranges {
		count, known := r.TripCount()
		single[i] = known && count == 1
		if known && count == 0 {
			rw.Replace(op, op.Operands()[op.NumOperands()-op.NumResults():]...)
			return nil
		}
	}
	if !slices.Contains(single, false) {
		loop.Inline(rw, rw.IndexValues(scf.Lowers(ranges))...)
		return nil
	}
	if !slices.Contains(single, true) {
		return payload.NoMatch("every dimension may have several iterations")
	}
	for i, r := range slices.Backward(ranges) {
		if single[i] {
			rw.ReplaceUses(op.Body().Arg(i), rw.IndexValue(r.Lower))
			rw.EraseArg(op.Body(), i)
		}
	}
	loop.SetRanges(rw, shaped.Kept(ranges, single))
	return nil
}

// replaceConstantIVs uses the lower bound for a dimension that has one iteration but must stay.
func replaceConstantIVs(rw *payload.Rewriter, op *payload.Op) error {
	for i, r := range (scf.Loop{Op: op}).Ranges() {
		if count, known := r.TripCount(); known && count == 1 && op.Body().Arg(i).IsUsed() {
			rw.ReplaceUses(op.Body().Arg(i), rw.IndexValue(r.Lower))
			return nil
		}
	}
	return payload.NoMatch("no induction variable is constant")
}

// parallel (i) { parallel (j) } => parallel (i, j)
func mergeNestedParallel(rw *payload.Rewriter, op *payload.Op) error {
	body := op.Body()
	inner := body.First()
	if !inner.Is(scf.ParallelName) || inner.Next() != body.Last() || op.NumResults()+inner.NumResults() > 0 ||
		slices.ContainsFunc(inner.Operands(), func(v *payload.Value) bool { return v.IsInside(op) }) {
		return payload.NoMatch("the body is not just a loop with independent bounds and no reductions")
	}
	ranges := append(scf.Loop{Op: op}.Ranges(), scf.Loop{Op: inner}.Ranges()...)
	var ivs []*payload.Value
	for range inner.Body().NumArgs() {
		ivs = append(ivs, rw.AddArg(body, payload.Index))
	}
	scf.Loop{Op: inner}.Inline(rw, ivs...)
	scf.Loop{Op: op}.SetRanges(rw, ranges)
	return nil
}
