package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/elementwise"
	"github.com/tinytile/tinytile/transform/internal/greedy"
	"github.com/tinytile/tinytile/transform/internal/layout"
	"github.com/tinytile/tinytile/transform/internal/unitdims"
)

func listed(patterns ...*payload.Pattern) func() []*payload.Pattern {
	return func() []*payload.Pattern { return patterns }
}

func linalgPatternSets() []*payload.OpDef {
	return []*payload.OpDef{
		patternSet("linalg.tiling_canonicalization", "The canonicalization of structured ops, and of the slices, loops and index arithmetic around tiles.", canon.TilingPatterns),
		patternSet("linalg.fold_unit_extent_dims_via_slices", "Drops unit dimensions from generic ops and pads, with rank-reducing slices.", unitdims.Slices.Patterns),
		patternSet("linalg.fold_unit_extent_dims_via_reshapes", "Drops unit dimensions from generic ops and pads, with reshapes.", unitdims.Reshapes.Patterns),
		patternSet("linalg.decompose_pack_unpack", "Rewrites a pack or unpack with one tile per tiled dimension as a transpose.", listed(layout.DecomposeRelayouts...)),
		patternSet("linalg.erase_unnecessary_inputs", "Removes the inputs of generic ops that are unused, or repeat another operand.", listed(elementwise.UnusedInputPatterns...)),
		patternSet("linalg.decompose_pad", "Rewrites a pad as a fill and a slice insertion.", listed(&layout.DecomposePad)),
		patternSet("linalg.fold_add_into_dest", "Starts a contraction from what linalg.add would add to it, in place of zeros.", listed(&layout.FoldAddIntoDest)),
		patternSet("tensor.fold_into_pack_and_unpack", "Merges pads, slices and transposes into the packs and unpacks beside them.", listed(layout.FoldIntoRelayouts...)),
		{
			Name: "transform.apply_patterns.linalg.fold_pack_unpack_into_empty", Format: "attr-dict",
			Doc:   "Replaces a pack or unpack of a tensor.empty by its destination.",
			Attrs: []payload.AttrSlot{{Name: "fold_single_use_only", Kind: payload.Boolean, Default: payload.Bool(false)}},
			Impls: []any{&transform.PatternSet{Patterns: func(op *payload.Op) []*payload.Pattern {
				return []*payload.Pattern{layout.RelayoutOfEmpty(op.Flag("fold_single_use_only"))}
			}}},
		},
	}
}

func linalgPasses() []*payload.Pass {
	toLoops := func(name, doc string, style layout.LoopStyle) *payload.Pass {
		return &payload.Pass{Name: name, Doc: doc, Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			return layout.AllToLoops(rw, op, style)
		}}
	}
	return []*payload.Pass{
		toLoops("convert-linalg-to-loops", "Lowers structured ops on memrefs to scf.for loops.", layout.ForLoops),
		toLoops("convert-linalg-to-parallel-loops", "Lowers structured ops on memrefs to scf.parallel, with scf.for for reductions.", layout.ParallelLoops),
		toLoops("convert-linalg-to-affine-loops", "Lowers structured ops on memrefs to affine.for loops.", layout.AffineLoops),
		patternPass("linalg-generalize-named-ops", "Replaces named structured ops by linalg.generic.", layout.GeneralizePatterns),
		patternPass("linalg-specialize-generic-ops", "Replaces linalg.generic by named ops where there are such.", listed(layout.SpecializePatterns...)),
		patternPass("linalg-inline-scalar-operands", "Moves the inputs that a generic op reads at one place into its body.", listed(&elementwise.InlineScalars)),
		patternPass("linalg-fold-into-elementwise", "Merges transposes into the indexing maps of linalg.elementwise.", listed(&elementwise.FoldTransposes)),
		{
			Name: "linalg-fuse-elementwise-ops",
			Doc:  "Fuses generic ops with the elementwise ops, reshapes, fills and constants that only they use.",
			Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
				return elementwise.All(rw, op)
			},
		},
		{
			Name: "convert-elementwise-to-linalg",
			Doc:  "Replaces arithmetic on ranked tensors by linalg.generic.",
			Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
				elementwise.ToLinalg(rw, op)
				return nil
			},
		},
		{
			Name: "linalg-morph-ops",
			Doc:  "Converts between named ops, linalg.elementwise and linalg.generic.",
			Options: []payload.PassOption{
				{Name: "named-to-category", Default: "false", Doc: "replace ops such as linalg.add by linalg.elementwise"},
				{Name: "category-to-generic", Default: "false", Doc: "the same as named-to-generic"},
				{Name: "named-to-generic", Default: "false", Doc: "replace every named op by linalg.generic"},
				{Name: "generic-to-named", Default: "false", Doc: "replace linalg.generic by named ops"},
			},
			Run: morphOps,
		},
		{
			Name:    "linalg-fold-unit-extent-dims",
			Doc:     "Drops loops of one iteration from generic ops, and dimensions of size 1 from their operands.",
			Options: []payload.PassOption{{Name: "use-rank-reducing-slices", Default: "false", Doc: "use slices in place of reshapes"}},
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				how := unitdims.Reshapes
				if options.Bool("use-rank-reducing-slices") {
					how = unitdims.Slices
				}
				return how.Fold(rw, op)
			},
		},
	}
}

func morphOps(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
	var patterns []*payload.Pattern
	if options.Bool("named-to-category") {
		patterns = append(patterns, elementwise.ToCategory())
	}
	switch generalizes := options.Bool("named-to-generic") || options.Bool("category-to-generic"); {
	case generalizes && options.Bool("generic-to-named"):
		return errors.New("generic-to-named would undo named-to-generic and category-to-generic; give one direction")
	case generalizes:
		patterns = append(patterns, layout.GeneralizePatterns()...)
	case options.Bool("generic-to-named"):
		patterns = append(patterns, layout.SpecializePatterns[0])
	}
	return greedy.Run(rw, op, patterns)
}
