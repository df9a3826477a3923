package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/loop/loops"
)

var loopOps = []*payload.OpDef{
	&unrollDef, &unrollAndJamDef, &peelDef, &coalesceDef, &fuseSiblingDef, &pipelineDef, &outlineDef, &promoteIfOneIterationDef,
	&forallToForDef, &forallToParallelDef, &parallelToForsDef, &takeAssumedBranchDef, &simplifyBoundedDef, &simplifyMinMaxDef,
	patternSet("scf.for_loop_canonicalization",
		"Resolves the affine.min and affine.max ops that the range of a loop decides, and measures a carried tensor by its first value.",
		loops.Canonicalization),
}

var (
	factorAttr  = []payload.AttrSlot{{Name: "factor", Kind: payload.PositiveInt}}
	manyResults = []payload.Slot{{Name: "transformed", Type: transform.OpHandle, Arity: payload.Variadic}}
)

var unrollDef = payload.OpDef{
	Name: "transform.loop.unroll",
	Doc: "Repeats the body of each scf.for or affine.for `factor` times per iteration. " +
		"A second loop runs what is left over, and a loop that then runs once is replaced by its body. " +
		"Fails silenceably on other ops, and if the body would exceed about a million ops.",
	Operands: targetOperand, Attrs: factorAttr, Format: targetFormat,
	Impls: []any{&takesCountedLoop, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: unroll}},
}

func unroll(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if target.IsErased() {
		return nil, transform.Silenceable(target, "this loop was removed along with an earlier target")
	}
	err := loops.Unroll(s.Rewriter(), target, op.Int("factor"), legality.JudgedBy(s))
	if errors.As(err, new(loops.TooShort)) {
		// Among many loops, such as those of a tile and its remainder, a short one needs no word.
		if len(s.Ops(op.Operand(0))) == 1 {
			s.Warn(target, "the loop stays as it is, since %v", err)
		}
		return nil, nil
	}
	return nil, declined(target, err)
}

var unrollAndJamDef = payload.OpDef{
	Name: "transform.loop.unroll_and_jam",
	Doc: "Unrolls each loop by `factor`, and merges the copies of the loops inside it. An affine.for may carry reductions, " +
		"of which each copy then has its own. Fails silenceably if the loop carries anything else, " +
		"the factor does not divide the trip count of an scf.for, the bounds of an inner loop vary, or a dependence would be reversed.",
	Operands: targetOperand, Attrs: factorAttr, Format: targetFormat,
	Impls: []any{
		&takesCountedLoop,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: unrollAndJam},
	},
}

func unrollAndJam(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	return nil, declined(target, loops.UnrollAndJam(s.Rewriter(), target, op.Int("factor"), legality.JudgedBy(s)))
}

var peelDef = payload.OpDef{
	Name: "transform.loop.peel",
	Doc: "Splits the last, partial iteration off each scf.for, or with `peel_front` the first, " +
		"and returns the main loop and the peeled one. Tile sizes in the main loop become constant. " +
		"Fails silenceably if there is nothing to peel; `fail_if_already_divisible` has no effect, as in MLIR.",
	Operands: targetOperand,
	Attrs: []payload.AttrSlot{
		{Name: "peel_front", Kind: payload.Boolean, Default: payload.Bool(false)},
		{Name: "fail_if_already_divisible", Kind: payload.Boolean, Default: payload.Bool(false)},
	},
	Results: []payload.Slot{hinted("peeled_loop"), hinted("remainder_loop")},
	Format:  functionalFormat,
	Impls:   []any{&peels, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: peel}},
}

func peel(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	peelOff := loops.PeelLast
	if op.Flag("peel_front") {
		peelOff = loops.PeelFirst
	}
	peeled, err := peelOff(s.Rewriter(), target, legality.JudgedBy(s))
	if err != nil {
		return nil, declined(target, err)
	}
	return bind(target, peeled), nil
}

var coalesceDef = payload.OpDef{
	Name: "transform.loop.coalesce",
	Doc: "Merges the perfectly nested loops that start at each target into one, and returns the outermost loop. " +
		"Fails silenceably if no two of them have independent bounds, or if an inner loop reads what an outer one carries.",
	Operands: targetOperand, Results: oneResult, Format: functionalFormat,
	Impls: []any{&renewsCounted, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: coalesce}},
}

func coalesce(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return bind(target), declined(target, loops.Coalesce(s.Rewriter(), target, legality.JudgedBy(s)))
}

var fuseSiblingDef = payload.OpDef{
	Name: "transform.loop.fuse_sibling",
	Doc: "Merges two independent scf.for or scf.forall loops with the same bounds, at the place of the second, " +
		"and returns the merged loop. Fails silenceably if a value would be used before it is defined, " +
		"or a dependence through memory would be reversed.",
	Operands: []payload.Slot{tiledTarget, {Name: "source", Type: transform.OpHandle}},
	Results:  oneResult,
	Format:   "$target `into` $source" + signatureFormat,
	Impls: []any{&fusesSiblings, &transform.Semantics{
		Consumes: []string{"target", "source"}, WritesPayload: true, DropsLostOps: true, Apply: fuseSibling,
	}},
}

func fuseSibling(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	target, err := soleOp(s, op.Operand(0))
	if err != nil {
		return nil, err
	}
	source, err := soleOp(s, op.Operand(1))
	if err != nil {
		return nil, err
	}
	fused, err := loops.FuseSibling(s.Rewriter(), target, source, legality.JudgedBy(s))
	return bind(fused), declined(target, err)
}

var pipelineDef = payload.OpDef{
	Name: "transform.loop.pipeline",
	Doc: "Overlaps the iterations of each scf.for with constant bounds, starting one every `iteration_interval` cycles, " +
		"and returns the steady-state loop. A vector.transfer_read takes `read_latency` cycles and any other op one. " +
		"Fails silenceably if the loop has too few iterations to fill the pipeline, or a dependence would be reversed.",
	Operands: targetOperand,
	Attrs: []payload.AttrSlot{
		{Name: "iteration_interval", Kind: payload.PositiveInt, Default: payload.IntAttr{Type: payload.I64, Value: 1}},
		{Name: "read_latency", Kind: payload.NaturalInt, Default: payload.IntAttr{Type: payload.I64, Value: 10}},
	},
	Results: oneResult, Format: functionalFormat,
	Impls: []any{&renewsFor, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: pipelineLoop}},
}

func pipelineLoop(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	kernel, err := loops.Pipeline(s.Rewriter(), target, op.Int("iteration_interval"), op.Int("read_latency"), legality.JudgedBy(s))
	return bind(kernel), declined(target, err)
}

var outlineDef = payload.OpDef{
	Name: "transform.loop.outline",
	Doc: "Moves each target into a new function named after `func_name`, and returns the functions and the calls. " +
		"Fails silenceably on an op that is in no function.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{{Name: "func_name", Kind: payload.AnyString}},
	Results:  []payload.Slot{hinted("function"), hinted("call")},
	Format:   functionalFormat,
	Impls:    []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: outline}},
}

func outline(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	outliner := loops.Outliner{Name: op.Text("func_name")}
	results := make([]handles.Binding, op.NumResults())
	for _, target := range s.Ops(op.Operand(0)) {
		if target.IsErased() {
			return results, transform.Silenceable(target, "this op was outlined along with an earlier target")
		}
		function, call, err := outliner.Outline(s.Rewriter(), target)
		if err != nil {
			return results, declined(target, err)
		}
		results[0].Append(handles.Ops(function))
		results[1].Append(handles.Ops(call))
	}
	return results, nil
}

var promoteIfOneIterationDef = payload.OpDef{
	Name: "transform.loop.promote_if_one_iteration",
	Doc: "Replaces each loop that is known to run once by its body, and leaves the others. " +
		"Fails silenceably on an op that is not a loop.",
	Operands: targetOperand, Format: targetFormat,
	Impls: []any{
		&takesLoop,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: promoteIfOneIteration},
	},
}

func promoteIfOneIteration(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if !trait.IsLoop(target) {
		return nil, transform.Silenceable(target, "%s is not a loop", target.Name())
	}
	if !target.IsErased() {
		loops.Promote(s.Rewriter(), target)
	}
	return nil, nil
}

var takeAssumedBranchDef = payload.OpDef{
	Name: "transform.scf.take_assumed_branch",
	Doc: "Replaces each scf.if by its first region, or with `take_else_branch` by its second. " +
		"The schedule vouches that this is the one that runs. A missing region is a definite failure.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{{Name: "take_else_branch", Kind: payload.Unit}},
	Format:   "$target (`take_else_branch` $take_else_branch^)?" + signatureFormat,
	Impls:    []any{&takesIf, &transform.Semantics{WritesPayload: true, DropsLostOps: true, Each: takeAssumedBranch}},
}

func takeAssumedBranch(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if !target.Is(scf.IfName) {
		return nil, transform.Silenceable(target, "%s is not an scf.if", target.Name())
	}
	if target.IsErased() {
		return nil, nil
	}
	region := target.Region(0)
	if op.Flag("take_else_branch") {
		region = target.Region(1)
	}
	if region.Entry() == nil {
		return nil, transform.Definite(target, "the scf.if has no else region to take")
	}
	scf.InlineBranch(s.Rewriter(), region)
	return nil, nil
}
