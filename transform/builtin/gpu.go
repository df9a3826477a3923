package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/convert/togpu"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

func gpuOps() []*payload.OpDef {
	return []*payload.OpDef{
		&mapToBlocksDef, &mapToThreadsDef, &mapCopyDef, &launchDef, &privatizeDef,
		patternSet("gpu.eliminate_barriers", eliminateBarriersDoc, listed(togpu.EliminateBarrier)),
	}
}

const eliminateBarriersDoc = "Erases each gpu.barrier that separates no write from another access to the same buffer."

func gpuPasses() []*payload.Pass {
	return []*payload.Pass{
		plainPass("gpu-kernel-outlining", "builtin.module",
			"Moves the body of each gpu.launch to a gpu.func in a gpu.module of its own, and launches that.", togpu.Outline),
		plainPass("gpu-launch-sink-index-computations", "",
			"Copies into each gpu.launch the constants, sizes, comparisons and selects that it uses.",
			infallible(togpu.SinkIndexComputations)),
		patternPass("gpu-eliminate-barriers", eliminateBarriersDoc, listed(togpu.EliminateBarrier)),
		&prepareKernelsPass,
	}
}

var mapToBlocksDef = payload.OpDef{
	Name: "transform.gpu.map_forall_to_blocks",
	Doc: "Replaces the one outermost scf.forall of each target, which is on memrefs and mapped to #gpu.block, by block ids, and returns " +
		"the gpu.launch: the target, or under `generate_gpu_launch` a new one. Without `grid_dims` the grid has the loop's sizes. " +
		"Fails silenceably if the bounds are not constants, or the grid is too small or beyond a GPU's limits.",
	Operands: targetOperand, Results: oneResult,
	Attrs:  []payload.AttrSlot{listAttr("grid_dims"), {Name: "generate_gpu_launch", Kind: payload.Unit}},
	Format: "$target (`generate_gpu_launch` $generate_gpu_launch^)? (`grid_dims` `=` $grid_dims^)?" + signatureFormat,
	Verify: func(op *payload.Op) error {
		if sizes := len(op.Ints("grid_dims")); sizes != 0 && sizes != gpu.Axes {
			return op.Errorf("grid_dims has %d sizes, and needs %d or none", sizes, gpu.Axes)
		}
		return nil
	},
	Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: mapToBlocks}},
}

func mapToBlocks(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	launch, err := togpu.MapToBlocks(s.Rewriter(), target, op.Ints("grid_dims"), op.Flag("generate_gpu_launch"), legality.JudgedBy(s))
	return bind(launch), declined(target, err)
}

var mapToThreadsDef = payload.OpDef{
	Name: "transform.gpu.map_nested_forall_to_threads",
	Doc: "Gives each target gpu.launch `block_dims` threads, replaces each scf.forall in it by their ids, and returns the launch. " +
		"A loop may be mapped to #gpu.thread, #gpu.warp, #gpu.warpgroup or #gpu.lane, along x, y and z or linear_dim_0 to 9. " +
		"Threads beyond its iterations skip it, and a barrier follows it unless `sync_after_distribute` is false. " +
		"Fails silenceably if a loop does not fit the block, or every thread would run an op that accumulates.",
	Operands: targetOperand, Results: oneResult,
	Attrs: []payload.AttrSlot{
		{Name: "block_dims", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}},
		{Name: "sync_after_distribute", Kind: payload.Boolean, Default: payload.IntAttr{Type: payload.I1, Value: 1}},
		{Name: "warp_size", Kind: payload.PositiveInt, Default: payload.IntAttr{Type: payload.I64, Value: gpu.WarpSize}},
	},
	Format: "$target `block_dims` `=` $block_dims (`sync_after_distribute` `=` $sync_after_distribute^)? " +
		"(`warp_size` `=` $warp_size^)?" + signatureFormat,
	Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: mapToThreads}},
}

func mapToThreads(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	options := togpu.ThreadOptions{
		Block: op.Ints("block_dims"), WarpSize: op.Int("warp_size"), Synchronize: op.Flag("sync_after_distribute"),
	}
	if err := togpu.MapToThreads(s.Rewriter(), target, options, legality.JudgedBy(s)); err != nil {
		return nil, declined(target, err)
	}
	return bind(target), nil
}

var mapCopyDef = payload.OpDef{
	Name: "transform.structured.gpu.map_copy_to_threads",
	Doc: "Tiles each linalg.copy or tensor.pad with an scf.forall on linear thread ids, in which a thread moves aligned vectors of " +
		"up to 128 bits. Returns the loop and the tiled op. Fails silenceably unless the shape is static, of 1 to 3 dimensions, " +
		"and there is a thread for each vector of a row.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{{Name: "total_num_threads", Kind: payload.Int64}, {Name: "desired_bit_alignment", Kind: payload.Int64}},
	Results:  []payload.Slot{{Name: "forall_op", Type: transform.OpHandle}, {Name: "tiled_op", Type: transform.OpHandle}},
	Format:   "$target `total_num_threads` `=` $total_num_threads `desired_bit_alignment` `=` $desired_bit_alignment" + signatureFormat,
	Impls:    []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: mapCopy}},
}

// copiedType is the type that a copy writes, or nil if the op is no plain copy.
func copiedType(op *payload.Op) *payload.Type {
	if op.Is(linalg.CopyName) {
		return linalg.Structured{Op: op}.Init(0).Type()
	}
	pad, isPad := payload.As[tensor.PadOp](op)
	if isPad && shaped.AllAre(pad.Low(), 0) && pad.ConstantValue() != nil {
		return op.Result(0).Type()
	}
	return nil
}

func mapCopy(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	t := copiedType(target)
	threads := op.Int("total_num_threads")
	alignment := op.Int("desired_bit_alignment")
	switch {
	case t == nil:
		return nil, transform.Silenceable(target, "it takes a linalg.copy, or a tensor.pad that only appends one value")
	case !t.IsStatic() || t.Rank() < 1 || t.Rank() > gpu.Axes || slices.Contains(t.Shape(), 0) || t.Elem().Width() == 0:
		return nil, transform.Silenceable(target, "it copies numbers in a static shape of 1 to %d dimensions, and not %v", gpu.Axes, t)
	case threads < 1 || alignment < 1:
		return nil, transform.Silenceable(target, "the threads and the alignment must be positive, and are %d and %d", threads, alignment)
	}
	counts, err := togpu.CopyThreads(t.Shape(), int64(t.Elem().Width()), alignment, threads)
	if err != nil {
		return nil, declined(target, err)
	}
	nest, err := tiling.Tile(s.Rewriter(), target, tiling.Options{
		Form: tiling.Forall, Threads: shaped.Statics(counts), Mapping: gpu.LinearMapping(gpu.Thread, t.Rank()), Judge: legality.JudgedBy(s),
	})
	if err != nil {
		return nil, declined(target, err)
	}
	return bind(nest.Loops[0].Op, nest.Op), nil
}
