package builtin

import (
	"fmt"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/memory/promote"
)

var promotionOps = []*payload.OpDef{
	{
		Name: "transform.structured.promote", Operands: targetOperand, Results: oneResult, Format: semiFunctionFormat,
		Doc: "Makes each target on memrefs work on contiguous copies of its subview operands. " +
			"With `mapping = [#gpu.memory_space<workgroup>]` or `private` they are in that memory of a GPU, and barriers surround each " +
			"copy to workgroup memory. It fails definitely if no operand is a subview.",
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
	space, err := promotionSpace(op)
	if err != nil {
		return nil, fatal(target, err)
	}
	alignment := op.Int("alignment")
	if alignment < 0 || alignment&(alignment-1) != 0 {
		return nil, transform.Definite(target, "the alignment is %d, and must be a power of 2", alignment)
	}
	return bind(target), fatal(target, promote.Promote(s.Rewriter(), structured, promote.Options{
		Operands: op.Ints("operands_to_promote"), FullTiles: flags(op.Ints("use_full_tile_buffers")),
		FullByDefault: op.Flag("use_full_tiles_by_default"), ExactSizes: op.Flag("use_original_subview_size"),
		OnStack: op.Flag("use_alloca"), Alignment: alignment, MemorySpace: op.Attr("memory_space"), Space: space,
	}, legality.JudgedBy(s)))
}

func promotionSpace(op *payload.Op) (gpu.Space, error) {
	if len(op.Elems("mapping")) == 0 {
		return gpu.Global, nil
	}
	for _, space := range [...]gpu.Space{gpu.Workgroup, gpu.Private} {
		if op.Attr("mapping") == payload.Array(payload.DialectAttr{Name: "gpu.memory_space", Body: space.String()}) {
			return space, nil
		}
	}
	return gpu.Global, fmt.Errorf("the mapping is %v, and must be [#gpu.memory_space<workgroup>] or [#gpu.memory_space<private>]",
		op.Attr("mapping"))
}
