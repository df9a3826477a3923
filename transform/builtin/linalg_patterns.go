package builtin

import (
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/structured/destination"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/structured/pack"
	"github.com/tinytile/tinytile/transform/internal/structured/unitdims"
	"github.com/tinytile/tinytile/transform/internal/vector/vectorize"
)

func linalgPatternSets() []*payload.OpDef {
	return []*payload.OpDef{
		patternSet("linalg.tiling_canonicalization",
			"The canonicalization of structured ops, and of the slices, loops and index arithmetic around tiles.", canon.TilingPatterns),
		patternSet("linalg.fold_unit_extent_dims_via_slices",
			"Drops unit dimensions from generic ops and pads, with rank-reducing slices.", unitdims.Slices.Patterns),
		patternSet("linalg.fold_unit_extent_dims_via_reshapes", "Drops unit dimensions from generic ops and pads, with reshapes.",
			unitdims.Reshapes.Patterns),
		patternSet("linalg.decompose_pack_unpack", "Rewrites a pack or unpack with one tile per tiled dimension as a transpose.",
			listed(pack.DecomposeRelayouts...)),
		patternSet("linalg.erase_unnecessary_inputs", "Removes the inputs of generic ops that are unused, or repeat another operand.",
			listed(elementwise.UnusedInputPatterns...)),
		patternSet("linalg.decompose_pad", "Rewrites a pad as a fill and a slice insertion.", listed(&destination.DecomposePad)),
		patternSet("linalg.pad_vectorization", "Makes the transfers and slice insertions that use a pad do its padding themselves.",
			vectorize.FoldPads),
		patternSet("linalg.fold_add_into_dest", "Starts a contraction from what linalg.add would add to it, in place of zeros.",
			listed(&named.FoldAddIntoDest)),
		patternSet("tensor.fold_into_pack_and_unpack", "Merges pads, slices and transposes into the packs and unpacks beside them.",
			listed(pack.FoldIntoRelayouts...)),
		{
			Name: "transform.apply_patterns.linalg.data_layout_propagation", Format: "attr-dict",
			Doc: "Moves packs up and unpacks down, through generic ops, pads and reshapes, so that they can meet and cancel. " +
				"With poison_padding, also where a tile may not be full.",
			Attrs: []payload.AttrSlot{{Name: "poison_padding", Kind: payload.Boolean, Default: payload.Bool(false)}},
			Impls: []any{&transform.PatternSet{Patterns: func(op *payload.Op) []*payload.Pattern {
				return pack.Propagation(op.Flag("poison_padding"))
			}}},
		},
		{
			Name: "transform.apply_patterns.linalg.fold_pack_unpack_into_empty", Format: "attr-dict",
			Doc:   "Replaces a pack or unpack of a tensor.empty by its destination.",
			Attrs: []payload.AttrSlot{{Name: "fold_single_use_only", Kind: payload.Boolean, Default: payload.Bool(false)}},
			Impls: []any{&transform.PatternSet{Patterns: func(op *payload.Op) []*payload.Pattern {
				return []*payload.Pattern{pack.RelayoutOfEmpty(op.Flag("fold_single_use_only"))}
			}}},
		},
	}
}
