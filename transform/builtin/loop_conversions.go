package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/loop/loops"
)

var forallToForDef = payload.OpDef{
	Name: "transform.loop.forall_to_for",
	Doc: "Replaces one scf.forall, on tensors or memrefs, by an scf.for per dimension, and returns a handle to each, outermost first. " +
		"Fails silenceably on any other op, or if the number of results is not the number of dimensions.",
	Operands: targetOperand, Results: manyResults, Format: functionalFormat,
	Impls: []any{
		&serializesForall,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: forallToFor},
	},
}

// soleLoop returns the one loop, of the named kind, that a conversion applies to.
func soleLoop(s transform.State, op *payload.Op, kind string, results func(scf.Loop) int) (scf.Loop, error) {
	targets := s.Ops(op.Operand(0))
	if len(targets) != 1 {
		return scf.Loop{}, transform.Silenceable(nil, "this step takes exactly one %s, and is given %d ops", kind, len(targets)).
			Helpf("transform.foreach runs steps for each op of a handle")
	}
	loop := scf.Loop{Op: targets[0]}
	if !loop.Is(kind) {
		return loop, transform.Silenceable(loop.Op, "this step takes an %s, and not %s", kind, loop.Name())
	}
	if op.NumResults() != results(loop) {
		return loop, transform.Silenceable(loop.Op, "the step declares %d results, and gives %d for this loop", op.NumResults(),
			results(loop))
	}
	return loop, nil
}

func oneHandle(scf.Loop) int { return 1 }

func forallToFor(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	loop, err := soleLoop(s, op, scf.ForallName, scf.Loop.Rank)
	if err != nil {
		return nil, err
	}
	return bind(loops.ToForNest(s.Rewriter(), loop)...), nil
}

var forallToParallelDef = payload.OpDef{
	Name: "transform.loop.forall_to_parallel",
	Doc: "Replaces one scf.forall by an scf.parallel, and returns that. " +
		"Fails silenceably on any other op, or if the loop has shared outputs.",
	Operands: targetOperand, Results: manyResults, Format: functionalFormat,
	Impls: []any{
		&parallelizesForall,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: forallToParallel},
	},
}

func forallToParallel(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	loop, err := soleLoop(s, op, scf.ForallName, oneHandle)
	if err != nil {
		return nil, err
	}
	parallel, err := loops.ToParallel(s.Rewriter(), scf.Forall(loop))
	return bind(parallel), declined(loop.Op, err)
}

var parallelToForsDef = payload.OpDef{
	Name:     "transform.loop.parallel_for_to_nested_fors",
	Doc:      "Replaces one scf.parallel by an scf.for per dimension, and returns the outermost. Fails silenceably on any other op.",
	Operands: targetOperand, Results: manyResults, Format: functionalFormat,
	Impls: []any{
		&serializesParallel,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: parallelToFors},
	},
}

func parallelToFors(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	loop, err := soleLoop(s, op, scf.ParallelName, oneHandle)
	if err != nil {
		return nil, err
	}
	return bind(loops.ToForNest(s.Rewriter(), loop)[0]), nil
}
