package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/memory/promote"
)

var promotionOps = []*payload.OpDef{
	{
		Name: "transform.structured.promote", Operands: targetOperand, Results: oneResult, Format: semiFunctionFormat,
		Doc: "Has each target on memrefs work on contiguous copies of its subview operands. It fails definitely if there are none.",
		Attrs: []payload.AttrSlot{
			{Name: "operands_to_promote", Kind: payload.IntList, Default: payload.EmptyArray},
			{Name: "use_full_tile_buffers", Kind: payload.BoolList, Default: payload.EmptyArray},
			{Name: "use_full_tiles_by_default", Kind: payload.Unit}, {Name: "use_original_subview_size", Kind: payload.Unit},
			{Name: "use_alloca", Kind: payload.Unit}, {Name: "memory_space", Optional: true},
			{Name: "mapping", Kind: payload.AnyArray, Optional: true}, {Name: "alignment", Kind: payload.Int64, Optional: true},
		},
		Impls: []any{
			&rewritesStructured,
			&semiFunctionSyntax, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: applyPromote},
		},
	},
}

func applyPromote(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	structured, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	mapping := op.Elems("mapping")
	if len(mapping) > 0 && !slices.Equal(mapping, []payload.Attr{payload.DialectAttr{Name: "gpu.memory_space", Body: "private"}}) {
		return nil, transform.Definite(target, "the mapping %v is not supported; only [#gpu.memory_space<private>] is", op.Attr("mapping"))
	}
	alignment := op.Int("alignment")
	if alignment < 0 || alignment&(alignment-1) != 0 {
		return nil, transform.Definite(target, "the alignment is %d, and must be a power of 2", alignment)
	}
	return bind(target), fatal(target, promote.Promote(s.Rewriter(), structured, promote.Options{
		Operands: op.Ints("operands_to_promote"), FullTiles: flags(op.Ints("use_full_tile_buffers")),
		FullByDefault: op.Flag("use_full_tiles_by_default"), ExactSizes: op.Flag("use_original_subview_size"),
		OnStack: op.Flag("use_alloca"), Alignment: alignment, MemorySpace: op.Attr("memory_space"), Private: len(mapping) > 0,
	}, legality.JudgedBy(s)))
}
