package builtin

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
	"github.com/tinytile/tinytile/transform/internal/memory/buffers"
)

func bufferizationOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: "transform.bufferization.one_shot_bufferize",
			Doc: "Rewrites the ops on tensors in each target, a module or a function, to ops on buffers, " +
				"in place wherever an analysis allows. Silenceable, with the target unchanged, " +
				"if an op has no form on buffers or a loop would allocate in each iteration.",
			Operands: targetOperand, Results: oneResult,
			Attrs: []payload.AttrSlot{
				{Name: "function_boundary_type_conversion", Optional: true, Kind: &payload.AttrKind{
					Type: payload.I32, Cases: []string{"InferLayoutMap", "IdentityLayoutMap", "FullyDynamicLayoutMap"},
				}},
				switchSlot("allow_return_allocs_from_loops", false), switchSlot("allow_unknown_ops", false),
				switchSlot("bufferize_function_boundaries", false), switchSlot("dump_alias_sets", false),
				switchSlot("test_analysis_only", false), switchSlot("print_conflicts", false), switchSlot("check_parallel_regions", true),
				{Name: "memcpy_op", Kind: payload.AnyString, Default: payload.StringAttr("memref.copy")},
			},
			Format: "(`layout` `{` $function_boundary_type_conversion^ `}`)? " + functionalFormat,
			Verify: func(op *payload.Op) error {
				if name := op.Text("memcpy_op"); name != "memref.copy" && name != linalg.CopyName {
					return op.Errorf("memcpy_op must be memref.copy or linalg.copy, not %s", name)
				}
				if (op.Flag("print_conflicts") || op.Flag("dump_alias_sets")) && !op.Flag("test_analysis_only") {
					return op.Errorf("print_conflicts and dump_alias_sets need test_analysis_only")
				}
				return nil
			},
			Impls: []any{
				&renewsIsolated,
				// Apply is what runs. With Each, the interpreter also checks that no target comes after one that holds it.
				&transform.Semantics{
					Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: oneShotBufferize, Apply: bufferizeAll,
				},
			},
		},
		{
			Name: "transform.bufferization.eliminate_empty_tensors",
			Doc: "Replaces a tensor.empty whose contents end up inserted into another tensor by a slice of that tensor. " +
				"Silenceable if the analysis fails.",
			Operands: targetOperand, Format: targetFormat,
			Impls: []any{&transform.Semantics{WritesPayload: true, Each: eliminateEmptyTensors}},
		},
		{
			Name:     "transform.bufferization.empty_tensor_to_alloc_tensor",
			Doc:      "Replaces each tensor.empty by a bufferization.alloc_tensor.",
			Operands: []payload.Slot{{Name: "target", Type: handleTo("tensor.empty")}},
			Results:  []payload.Slot{{Name: "transformed", Type: handleTo(bufferization.AllocTensorName)}},
			Format:   functionalFormat,
			Impls:    []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: emptyToAllocTensor}},
		},
		{
			Name:     "transform.bufferization.buffer_loop_hoisting",
			Doc:      "Moves the allocations in each target out of the sequential loops that do not pass them on.",
			Operands: targetOperand, Format: targetFormat,
			Impls: []any{&hoists, &transform.Semantics{WritesPayload: true, Each: hoistBuffers}},
		},
	}
}

// bufferizeAll is oneShotBufferize on each target; on all at once, if they are sibling functions. Every failure is silenceable.
func bufferizeAll(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	var failed sync.Map
	start := func(s transform.State) func(*payload.Op) error {
		return func(target *payload.Op) error {
			s.Rewriter().InsertBefore(target)
			_, err := oneShotBufferize(s, op, target)
			if err != nil {
				failed.Store(target, true)
			}
			return err
		}
	}
	var failure error
	onlyFunctions := !slices.ContainsFunc(targets, func(target *payload.Op) bool { return !target.Is("func.func") })
	if len(targets) > 1 && onlyFunctions && !op.Flag("test_analysis_only") {
		failure = inParallel(s, targets, start)
	} else {
		failure = cmp.Or(lists.Map(targets, start(s))...)
	}
	done := slices.DeleteFunc(targets, func(target *payload.Op) bool {
		_, hasFailed := failed.Load(target)
		return hasFailed
	})
	return []handles.Binding{handles.Ops(done...)}, failure
}

func oneShotBufferize(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	options := bufferize.Options{
		FunctionBoundaries:    op.Flag("bufferize_function_boundaries"),
		BoundaryLayout:        bufferize.Layout(op.Int("function_boundary_type_conversion")),
		AllowLoopAllocations:  op.Flag("allow_return_allocs_from_loops"),
		AllowUnknownOps:       op.Flag("allow_unknown_ops"),
		IgnoreParallelRegions: !op.Flag("check_parallel_regions"),
		AnalysisOnly:          op.Flag("test_analysis_only"),
		MarkConflicts:         op.Flag("print_conflicts"),
		MarkAliasSets:         op.Flag("dump_alias_sets"),
		Alignment:             bufferization.DefaultAlignment,
		LinalgCopies:          op.Text("memcpy_op") == linalg.CopyName,
	}
	if w, isWorker := s.(*worker); isWorker {
		options.AwaitTurn = func() { w.inTurn() }
	}
	switch {
	case !target.Is("builtin.module", "func.func"):
		return nil, transform.Silenceable(target, "one_shot_bufferize needs a module or a function, not %s", target.Name())
	case options.FunctionBoundaries && !target.Is("builtin.module"):
		return nil, transform.Silenceable(target,
			"bufferize_function_boundaries changes callers too, so it needs the module, not one function")
	}
	if err := bufferize.OneShot(s.Rewriter(), target, options); err != nil {
		return nil, refusedAt(target, "cannot bufferize", err)
	}
	return bind(target), nil
}

func eliminateEmptyTensors(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return nil, refusedAt(target, "cannot eliminate empty tensors", bufferize.EliminateEmptyTensors(s.Rewriter(), target))
}

func emptyToAllocTensor(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return bind(bufferize.EmptyToAllocTensor(s.Rewriter(), target)), nil
}

func hoistBuffers(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	buffers.HoistFromLoops(s.Rewriter(), target)
	return nil, nil
}
