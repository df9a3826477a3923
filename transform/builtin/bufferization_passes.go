package builtin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
	"github.com/tinytile/tinytile/transform/internal/memory/buffers"
	"github.com/tinytile/tinytile/transform/internal/memory/dealloc"
)

// The choices are in the order of bufferize.Layout and bufferize.Heuristic.
var (
	layoutChoices    = []string{"infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"}
	heuristicChoices = []string{"bottom-up", "top-down", "bottom-up-from-terminators"}
)

var oneShotPass = payload.Pass{
	Name: "one-shot-bufferize", Anchor: "builtin.module",
	Doc: "Rewrites ops on tensors to ops on buffers, in place wherever an analysis allows.",
	Options: []payload.PassOption{
		{Name: "allow-return-allocs-from-loops", Doc: "let a loop yield a buffer other than the one that it was given"},
		{Name: "allow-unknown-ops", Doc: "leave ops without a form on buffers as they are"},
		{Name: "analysis-fuzzer-seed", Kind: payload.IntOption, Default: "0", Doc: "unless 0, analyze the ops in a random order"},
		{
			Name: "analysis-heuristic", Kind: payload.TextOption, Default: "bottom-up", Choices: heuristicChoices,
			Doc: "the order in which operands get to be in place",
		},
		{Name: "buffer-alignment", Kind: payload.IntOption, Default: "64", Doc: "the alignment of new buffers, in bytes; 0 for none"},
		{Name: "bufferize-function-boundaries", Doc: "also rewrite signatures, calls and returns"},
		{Name: "check-parallel-regions", Default: "true", Doc: "give each iteration of a parallel loop its own copy of what it overwrites"},
		{Name: "copy-before-write", Doc: "skip the analysis, and copy before every write"},
		{Name: "dialect-filter", Kind: payload.TextListOption, Doc: "rewrite only the ops of these dialects"},
		{Name: "dump-alias-sets", Doc: "with test-analysis-only, list the values that may share each buffer"},
		{
			Name: "function-boundary-type-conversion", Kind: payload.TextOption, Default: "infer-layout-map", Choices: layoutChoices,
			Doc: "the layouts in signatures",
		},
		{Name: "must-infer-memory-space", Doc: "fail where nothing says which memory space a buffer is in"},
		{Name: "no-analysis-func-filter", Kind: payload.TextListOption, Doc: "use copy-before-write for these functions"},
		{Name: "print-conflicts", Doc: "with test-analysis-only, mark the definition, write and read of each conflict"},
		{Name: "test-analysis-only", Doc: "mark the operands that would be in place, and rewrite nothing"},
		{
			Name: "unknown-type-conversion", Kind: payload.TextOption, Default: "fully-dynamic-layout-map", Choices: layoutChoices[1:],
			Doc: "the layout of buffers from ops that stay on tensors",
		},
		{Name: "use-encoding-for-memory-space", Doc: "take a buffer's memory space from the encoding of its tensor"},
	},
	Run: func(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions) error {
		options := bufferize.Options{
			FunctionBoundaries:    given.Bool("bufferize-function-boundaries"),
			BoundaryLayout:        bufferize.Layout(slices.Index(layoutChoices, given["function-boundary-type-conversion"])),
			UnknownLayout:         bufferize.Layout(slices.Index(layoutChoices, given["unknown-type-conversion"])),
			AllowLoopAllocations:  given.Bool("allow-return-allocs-from-loops"),
			AllowUnknownOps:       given.Bool("allow-unknown-ops"),
			Dialects:              given.List("dialect-filter"),
			CopyBeforeWrite:       given.Bool("copy-before-write"),
			Unanalyzed:            given.List("no-analysis-func-filter"),
			Heuristic:             bufferize.Heuristic(slices.Index(heuristicChoices, given["analysis-heuristic"])),
			ShuffleSeed:           uint64(given.Int("analysis-fuzzer-seed")),
			IgnoreParallelRegions: !given.Bool("check-parallel-regions"),
			AnalysisOnly:          given.Bool("test-analysis-only"),
			MarkConflicts:         given.Bool("print-conflicts"),
			MarkAliasSets:         given.Bool("dump-alias-sets"),
			MustInferMemorySpace:  given.Bool("must-infer-memory-space"),
			EncodingIsMemorySpace: given.Bool("use-encoding-for-memory-space"),
			Alignment:             given.Int("buffer-alignment"),
		}
		switch {
		case options.Alignment < 0 || options.Alignment&(options.Alignment-1) != 0:
			return fmt.Errorf("buffer-alignment is %d, and must be 0 or a power of two", options.Alignment)
		case options.CopyBeforeWrite && options.AnalysisOnly:
			return errors.New("copy-before-write skips the analysis, so it cannot go with test-analysis-only")
		case (options.MarkConflicts || options.MarkAliasSets) && !options.AnalysisOnly:
			return errors.New("print-conflicts and dump-alias-sets need test-analysis-only")
		case options.MustInferMemorySpace && options.EncodingIsMemorySpace:
			return errors.New("choose one of must-infer-memory-space and use-encoding-for-memory-space")
		case len(options.Unanalyzed) > 0 && !options.FunctionBoundaries:
			return errors.New("no-analysis-func-filter needs bufferize-function-boundaries")
		}
		return bufferize.OneShot(rw, op, options)
	},
}

const dynamicOwnership = "private-function-dynamic-ownership"

var dynamicOwnershipOption = []payload.PassOption{
	{Name: dynamicOwnership, Doc: "let private functions say at run time whether the caller must free a result"},
}

var emptyToAllocPattern = payload.Pattern{
	Name: "empty-to-alloc-tensor", Root: "tensor.empty",
	Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		bufferize.EmptyToAllocTensor(rw, op)
		return nil
	},
}

func bufferizationPasses() []*payload.Pass {
	return []*payload.Pass{
		&oneShotPass,
		plainPass("eliminate-empty-tensors", "", "Computes into the destination of an insertion, instead of into a tensor.empty.",
			bufferize.EliminateEmptyTensors),
		patternPass("empty-tensor-to-alloc-tensor", "Replaces each tensor.empty by a bufferization.alloc_tensor.",
			listed(&emptyToAllocPattern)),
		plainPass("drop-equivalent-buffer-results", "builtin.module",
			"Removes the results of private functions that are one of their arguments.", infallible(buffers.DropEquivalentResults)),
		plainPass("buffer-hoisting", "func.func", "Moves each allocation up to the block that dominates all uses of its buffer.",
			infallible(buffers.HoistToDominator)),
		plainPass("buffer-loop-hoisting", "func.func", "Moves allocations out of the sequential loops that do not pass them on.",
			infallible(buffers.HoistFromLoops)),
		{
			Name: "promote-buffers-to-stack", Anchor: "func.func",
			Doc: "Allocates small buffers on the stack, if they do not outlive their scope.",
			Options: []payload.PassOption{
				{Name: "max-alloc-size-in-bytes", Kind: payload.IntOption, Default: "1024", Doc: "the size of the largest buffer to move"},
				{
					Name: "max-rank-of-allocated-memref", Kind: payload.IntOption, Default: "1",
					Doc: "the highest rank of a buffer whose sizes are ranks",
				},
			},
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				buffers.PromoteToStack(rw, op, options.Int("max-alloc-size-in-bytes"), int(options.Int("max-rank-of-allocated-memref")))
				return nil
			},
		},
		{
			Name: "buffer-results-to-out-params", Anchor: "builtin.module",
			Doc: "Makes callers allocate the buffers that functions return, and pass them as further arguments.",
			Options: []payload.PassOption{
				{Name: "add-result-attr", Doc: "mark the new arguments with bufferize.result"},
				{Name: "hoist-static-allocs", Doc: "compute into the argument, in place of a returned allocation of static shape"},
				{Name: "hoist-dynamic-allocs", Doc: "compute into the argument, in place of a returned allocation whose sizes are arguments"},
				{Name: "modify-public-functions", Doc: "also change public functions"},
			},
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				return buffers.ResultsToOutParams(rw, op, buffers.OutParamOptions{
					Mark: options.Bool("add-result-attr"), Public: options.Bool("modify-public-functions"),
					HoistStatic: options.Bool("hoist-static-allocs"), HoistDynamic: options.Bool("hoist-dynamic-allocs"),
				})
			},
		},
		{
			Name: "buffer-deallocation-pipeline", Options: dynamicOwnershipOption,
			Doc: "Frees every heap buffer exactly once, after its last use. A function's caller frees its results.",
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				return dealloc.Pipeline(rw, op, options.Bool(dynamicOwnership))
			},
		},
		{
			Name: "ownership-based-buffer-deallocation", Options: dynamicOwnershipOption,
			Doc: "Ends each block with a bufferization.dealloc of the buffers that it owns.",
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				return dealloc.Insert(rw, op, options.Bool(dynamicOwnership))
			},
		},
		plainPass("buffer-deallocation-simplification", "",
			"Removes from bufferization.dealloc ops the alias checks whose outcome is known.", dealloc.Simplify),
		plainPass("bufferization-lower-deallocations", "", "Replaces bufferization.dealloc by conditional memref.dealloc ops.",
			infallible(dealloc.Lower)),
		plainPass("convert-bufferization-to-memref", "", "Replaces bufferization.clone and bufferization.dealloc by memref ops.",
			dealloc.ToMemRef),
		plainPass("optimize-allocation-liveness", "func.func", "Moves each memref.dealloc up to the last use of its buffer.",
			infallible(buffers.FreeEarly)),
		{
			Name:    "expand-realloc",
			Doc:     "Replaces memref.realloc by an allocation and a copy, made only if the buffer grows.",
			Options: []payload.PassOption{{Name: "emit-deallocs", Default: "true", Doc: "free the old buffer"}},
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				dealloc.ExpandReallocs(rw, op, options.Bool("emit-deallocs"))
				return nil
			},
		},
	}
}
