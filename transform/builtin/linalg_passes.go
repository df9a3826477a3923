package builtin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/structured/pack"
	"github.com/tinytile/tinytile/transform/internal/structured/toloops"
	"github.com/tinytile/tinytile/transform/internal/structured/unitdims"
)

func linalgPasses() []*payload.Pass {
	toLoops := func(name, doc string, style toloops.LoopStyle) *payload.Pass {
		return &payload.Pass{Name: name, Doc: doc, Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			return toloops.AllToLoops(rw, op, style)
		}}
	}
	return []*payload.Pass{
		toLoops("convert-linalg-to-loops", "Lowers structured ops on memrefs to scf.for loops.", toloops.ForLoops),
		toLoops("convert-linalg-to-parallel-loops", "Lowers structured ops on memrefs to scf.parallel, with scf.for for reductions.",
			toloops.ParallelLoops),
		toLoops("convert-linalg-to-affine-loops", "Lowers structured ops on memrefs to affine.for loops.", toloops.AffineLoops),
		patternPass("test-linalg-data-layout-propagation", "Applies the pattern set linalg.data_layout_propagation, with poison_padding.",
			func() []*payload.Pattern { return pack.Propagation(true) }),
		patternPass("linalg-generalize-named-ops", "Replaces named structured ops by linalg.generic.", named.GeneralizePatterns),
		patternPass("linalg-specialize-generic-ops", "Replaces linalg.generic by named ops where there are such.",
			listed(named.SpecializePatterns...)),
		patternPass("linalg-inline-scalar-operands", "Moves the inputs that a generic op reads at one place into its body.",
			listed(&elementwise.InlineScalars)),
		patternPass("linalg-fold-into-elementwise", "Merges transposes into the indexing maps of linalg.elementwise.",
			listed(&elementwise.FoldTransposes)),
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
		patternPass("simplify-depthwise-conv", "Drops the channel multiplier of a depthwise convolution where it is 1.",
			listed(&named.DropUnitMultiplier)),
		{
			Name: "linalg-block-pack-matmul",
			Doc:  "Packs the operands of matrix products into blocks.",
			Options: []payload.PassOption{
				{Name: "block-factors", Kind: payload.IntListOption, Doc: "the block sizes of m, n and k"},
				{Name: "allow-padding", Default: "true", Doc: "also pack sizes that the blocks do not divide"},
				{
					Name: "mnk-padded-multiples", Kind: payload.IntListOption,
					Doc: "where not 0, make one block of m, n or k, rounded up to this multiple",
				},
				{Name: "mnk-order", Kind: payload.IntListOption, Default: "0,1,2", Doc: "where m, n and k go among the loops"},
				{Name: "lhs-transpose-outer-blocks", Default: "false", Doc: "order the blocks of the lhs by k, then m"},
				{Name: "lhs-transpose-inner-blocks", Default: "false", Doc: "order each block of the lhs by k, then m"},
				{Name: "rhs-transpose-outer-blocks", Default: "true", Doc: "order the blocks of the rhs by n, then k"},
				{Name: "rhs-transpose-inner-blocks", Default: "true", Doc: "order each block of the rhs by n, then k"},
			},
			Run: blockPackMatmuls,
		},
		{
			Name: "linalg-morph-ops",
			Doc:  "Converts between named ops, linalg.elementwise and linalg.generic.",
			Options: []payload.PassOption{
				{Name: "named-to-category", Default: "false", Doc: "replace ops such as linalg.add by linalg.elementwise"},
				{Name: "category-to-generic", Default: "false", Doc: "replace every named op, linalg.elementwise included, by linalg.generic"},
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
		patterns = append(patterns, named.GeneralizePatterns()...)
	case options.Bool("generic-to-named"):
		patterns = append(patterns, named.SpecializePatterns[0])
	}
	return greedy.Run(rw, op, patterns)
}

// matmulLoops counts m, n and k.
const matmulLoops = 3

func blockPackMatmuls(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
	sizes := options.Ints("block-factors")
	multiples := options.Ints("mnk-padded-multiples")
	order := options.Ints("mnk-order")
	switch {
	case len(sizes) != matmulLoops || slices.Min(sizes) < 1:
		return fmt.Errorf("block-factors is %v, and must be 3 positive sizes, for m, n and k", sizes)
	case len(multiples) > 0 && (len(multiples) != matmulLoops || slices.Min(multiples) < 0):
		return fmt.Errorf("mnk-padded-multiples is %v, and must be 3 numbers that are not negative", multiples)
	case !linalg.IsPermutation(order, matmulLoops):
		return fmt.Errorf("mnk-order is %v, and must be a permutation of 0, 1 and 2", order)
	}
	return pack.BlockPackMatmuls(rw, op, pack.BlockPacking{
		MatmulPacking:  pack.MatmulPacking{Sizes: shaped.Statics(sizes), Multiples: multiples, Order: order},
		NoPadding:      !options.Bool("allow-padding"),
		TransposeOuter: [2]bool{options.Bool("lhs-transpose-outer-blocks"), options.Bool("rhs-transpose-outer-blocks")},
		TransposeInner: [2]bool{options.Bool("lhs-transpose-inner-blocks"), options.Bool("rhs-transpose-inner-blocks")},
	})
}
