package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// dropIdleWhileArgs drops the arguments of the first region that repeat another, or that nothing uses.
func dropIdleWhileArgs(rw *payload.Rewriter, op *payload.Op) error {
	test := scf.While{Op: op}.Test()
	do := scf.While{Op: op}.Do()
	for i, arg := range test.Args() {
		for twin := range i {
			if op.Operand(twin) == op.Operand(i) && do.Last().Operand(twin) == do.Last().Operand(i) {
				rw.ReplaceUses(arg, test.Arg(twin))
			}
		}
		if !arg.IsUsed() {
			rw.EraseArg(test, i)
			rw.SetOperands(op, slices.Delete(op.Operands(), i, i+1))
			rw.SetOperands(do.Last(), slices.Delete(do.Last().Operands(), i, i+1))
			return nil
		}
	}
	return payload.NoMatch("every argument is needed")
}

// dropIdleWhileResults drops the values of scf.condition that repeat another, or that nothing uses.
func dropIdleWhileResults(rw *payload.Rewriter, op *payload.Op) error {
	condition := scf.While{Op: op}.Test().Last()
	do := scf.While{Op: op}.Do()
	passed := condition.Group("args")
	for i, v := range passed {
		if twin := slices.Index(passed, v); twin < i {
			rw.ReplaceUses(do.Arg(i), do.Arg(twin))
			rw.ReplaceUses(op.Result(i), op.Result(twin))
		}
		if do.Arg(i).IsUsed() || op.Result(i).IsUsed() {
			continue
		}
		dropped := make([]bool, len(passed))
		dropped[i] = true
		rw.EraseArg(do, i)
		rw.SetGroup(condition, "args", shaped.Kept(passed, dropped)...)
		withoutResults(rw, op, dropped)
		return nil
	}
	return payload.NoMatch("every value is needed")
}

// propagateWhileCondition uses the fact that the condition holds in the second region.
func propagateWhileCondition(rw *payload.Rewriter, op *payload.Op) error {
	terminator := scf.While{Op: op}.Test().Last()
	do := scf.While{Op: op}.Do()
	condition := terminator.Operand(0)
	passed := terminator.Group("args")
	before := func(v *payload.Value) *payload.Value {
		if v.IsArg() && v.Block() == do {
			return passed[v.Index()]
		}
		return v
	}
	for _, arg := range do.Args() {
		if before(arg) == condition && arg.IsUsed() {
			rw.ReplaceUses(arg, rw.Constant(payload.Bool(true)))
			return nil
		}
		test := condition.DefinedBy("arith.cmpi")
		for _, user := range arg.Users() {
			if test == nil || !user.Is("arith.cmpi") || before(user.Operand(0)) != test.Operand(0) ||
				before(user.Operand(1)) != test.Operand(1) {
				continue
			}
			if same := user.Text("predicate") == test.Text("predicate"); same ||
				user.Text("predicate") == arith.InvertedPredicate(test.Text("predicate")) {
				rw.Replace(user, rw.Constant(payload.Bool(same)))
				return nil
			}
		}
	}
	return payload.NoMatch("the second region does not test the condition again")
}

// alignWhileArgs makes scf.condition pass on the arguments of its region in order, where it passes just those.
func alignWhileArgs(rw *payload.Rewriter, op *payload.Op) error {
	test := scf.While{Op: op}.Test()
	do := scf.While{Op: op}.Do()
	passed := test.Last().Group("args")
	isMissing := func(arg *payload.Value) bool { return !slices.Contains(passed, arg) }
	if len(passed) != test.NumArgs() || slices.Equal(passed, test.Args()) || slices.ContainsFunc(test.Args(), isMissing) {
		return payload.NoMatch("the values are in order, or not the arguments")
	}
	rw.SetGroup(test.Last(), "args", test.Args()...)
	for _, arg := range test.Args() {
		rw.ReplaceUses(do.Arg(slices.Index(passed, arg)), rw.AddArg(do, arg.Type()))
	}
	for range passed {
		rw.EraseArg(do, 0)
	}
	spec := op.Spec()
	spec.Results = payload.TypesOf(test.Args())
	spec.Regions = []*payload.Region{rw.TakeRegion(op.Region(0)), rw.TakeRegion(op.Region(1))}
	aligned := rw.CreateFrom(op.Def(), spec)
	for i, arg := range passed {
		passed[i] = aligned.Result(arg.Index())
	}
	rw.Replace(op, passed...)
	return nil
}
