package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/memory/buffers"
	"github.com/tinytile/tinytile/transform/internal/memory/views"
)

const (
	foldAliasesDoc    = "Makes loads, stores and subviews address the source of a view directly."
	expandMetadataDoc = "Spells out the offsets, sizes and strides of views as index arithmetic."
	expandOpsDoc      = "Replaces memref.reshape to a known rank by memref.reinterpret_cast."
)

func memrefOps() []*payload.OpDef {
	return []*payload.OpDef{
		patternSet("memref.expand_ops", expandOpsDoc, views.ExpandReshapes),
		patternSet("memref.expand_strided_metadata", expandMetadataDoc, views.ExpandStridedMetadata),
		patternSet("memref.extract_address_computations", "Moves the indices of each load and store into a subview.",
			views.ExtractAddresses),
		patternSet("memref.fold_memref_alias_ops", foldAliasesDoc, views.FoldAliases),
		patternSet("memref.resolve_ranked_shaped_type_result_dims", "Rewrites each tensor.dim or memref.dim of an op's result in terms of that op's operands.",
			tensorfold.ResolveDims),
		optionedPatternSet("memref.alloc_to_alloca",
			"Moves to the stack the buffers that are freed in the block that allocates them, and have fewer bytes than any size_limit.",
			"(`size_limit` `(` $size_limit^ `)`)? ", payload.AttrSlot{Name: "size_limit", Kind: payload.Int64, Optional: true},
			func(op *payload.Op) []*payload.Pattern { return buffers.AllocToAlloca(op.Int("size_limit")) }),
		loopIndependenceOp("memref", buffers.MakeIndependent, "memref.alloca"),
		{
			Name:     "transform.memref.alloca_to_global",
			Doc:      "Replaces each memref.alloca by a global buffer. Silenceable if its shape is not static, or it is in a parallel loop.",
			Operands: []payload.Slot{{Name: "alloca", Type: handleTo("memref.alloca")}},
			Results:  []payload.Slot{{Name: "getGlobal", Type: transform.OpHandle}, {Name: "global", Type: transform.OpHandle}},
			Format:   "$alloca attr-dict `:` functional-type(operands, results)",
			Impls:    []any{&transform.Semantics{Consumes: []string{"alloca"}, WritesPayload: true, Each: allocaToGlobal}},
		},
		{
			Name: "transform.memref.multibuffer",
			Doc: "Gives the iterations of a loop `factor` copies of a buffer to use in turn. " +
				"A buffer with a use outside any loop is skipped, with a warning if it is the only target or that use is a view. " +
				"Silenceable if an iteration may read what an earlier one wrote; skip_analysis promises that none does.",
			Operands: []payload.Slot{{Name: "target", Type: handleTo("memref.alloc")}}, Results: oneResult, Format: functionalFormat,
			Attrs: []payload.AttrSlot{{Name: "factor", Kind: payload.PositiveInt}, {Name: "skip_analysis", Kind: payload.Unit}},
			Impls: []any{&hoists, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: multiBuffer}},
		},
		{
			Name:     "transform.memref.erase_dead_alloc_and_stores",
			Doc:      "Forwards vector writes to the reads that follow them, and erases the writes and buffers that nothing reads.",
			Operands: targetOperand, Format: functionalFormat,
			Impls: []any{&transform.Semantics{WritesPayload: true, Each: eraseDeadBuffers}},
		},
	}
}

func memrefPasses() []*payload.Pass {
	return []*payload.Pass{
		patternPass("fold-memref-alias-ops", foldAliasesDoc, views.FoldAliases),
		patternPass("expand-strided-metadata", expandMetadataDoc, views.ExpandStridedMetadata),
		patternPass("memref-expand", expandOpsDoc, views.ExpandReshapes),
	}
}

func allocaToGlobal(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if err := legality.JudgedBy(s)(target, legality.Sharing(target)); err != nil {
		return nil, err
	}
	get, global, err := buffers.AllocaToGlobal(s.Rewriter(), target)
	return bind(get, global), refusedAt(target, "cannot make it a global", err)
}

func multiBuffer(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	alloc, err := buffers.MultiBuffer(s.Rewriter(), target, op.Int("factor"), op.Flag("skip_analysis"))
	var skipped buffers.NotInLoop
	if errors.As(err, &skipped) {
		// A handle to all allocations has many that belong to no loop, and those need no word.
		if skipped.IsView() || len(s.Ops(op.Operand(0))) == 1 {
			s.Warn(target, "the buffer keeps its one copy, since %v", err)
		}
		return bind(nil), nil
	}
	return bind(alloc), refusedAt(target, "cannot give it several copies", err)
}

func eraseDeadBuffers(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	buffers.ForwardTransfers(s.Rewriter(), target)
	buffers.EraseUnread(s.Rewriter(), target)
	return nil, nil
}
