package builtin

import (
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
	"github.com/tinytile/tinytile/transform/internal/vector/vectorize"
)

// vectorPatternOps defines the pattern sets on vectors.
func vectorPatternOps() []*payload.OpDef {
	set := func(name, doc string, patterns func() []*payload.Pattern) *payload.OpDef {
		return patternSet("vector."+name, doc, patterns)
	}
	return []*payload.OpDef{
		set("transfer_permutation_patterns", "Moves the permutations and leading broadcasts of transfers into separate ops.",
			lowervector.TransferPermutation),
		set("reduction_to_contract",
			"Turns sums of products into contractions, and folds broadcasts and transposes into them. It includes sink_ops.",
			func() []*payload.Pattern { return append(lowervector.ReductionToContract(), lowervector.Sink()...) }),
		set("fold_arith_extension", "Makes a contraction of widened operands take the narrow ones.", lowervector.FoldExtensions),
		set("elementwise_to_vector", "Turns the product of a broadcast column and a broadcast row into an outer product.",
			lowervector.ProductsToOuterProduct),
		set("sink_ops", "Moves broadcasts and transposes below elementwise ops, and extracts above them.", lowervector.Sink),
		set("sink_mem_ops", "Narrows a load of which one part is used, and a store of one broadcast element.", lowervector.SinkIntoMemory),
		set("cast_away_vector_leading_one_dim", "Makes ops work on vectors without leading unit dimensions.",
			lowervector.DropLeadingUnitDims),
		set("drop_unit_dims_with_shape_cast", "Makes elementwise ops, transposes and loops work on vectors without unit dimensions.",
			lowervector.DropUnitDims),
		set("rank_reducing_subview_patterns", "Makes a transfer at the origin of a memref use a view without unit dimensions.",
			lowervector.DropUnitDimsOfMemRefs),
		set("drop_inner_most_unit_dims_from_xfer_ops",
			"Makes a transfer use a view without the trailing unit dimensions of its memref.", lowervector.DropInnerUnitDims),
		set("lower_outerproduct", "Lowers outer products to one multiply-add per row.", lowervector.OuterProduct),
		set("lower_broadcast", "Lowers broadcasts of vectors to broadcasts of scalars, and inserts.", lowervector.Broadcast),
		set("lower_shape_cast", "Lowers shape casts to extracts and inserts of the longest runs that both shapes share.",
			lowervector.ShapeCast),
		set("lower_bitcast", "Lowers bitcasts to rank 1.", lowervector.BitCast),
		set("lower_create_mask", "Lowers vector.create_mask to rank 1, and vector.constant_mask to constants, exactly as lower_masks does.", lowervector.Masks),
		set("lower_masks", "Lowers vector.create_mask to rank 1, and vector.constant_mask to constants.", lowervector.Masks),
		set("lower_masked_transfers", "Turns a vector.mask around a transfer or a gather into that op's mask operand.",
			lowervector.MaskedTransfers),
		set("materialize_masks", "Turns the bounds checks of 1-D transfers into masks, and 1-D masks into comparisons.",
			lowervector.MaterializeMasks),
		set("lower_gather", "Lowers gathers to rank 1.", lowervector.Gather),
		set("lower_scan", "Lowers scans to elementwise ops on slices.", lowervector.Scan),
		set("lower_interleave", "Lowers vector.interleave and vector.deinterleave to rank 1.", lowervector.Interleave),
		set("interleave_to_shuffle", "Turns the interleaving of two fixed rows into a shuffle.", lowervector.InterleaveToShuffle),
		set("unroll_from_elements", "Lowers vector.from_elements to rank 1.", lowervector.FromElements),
		set("unroll_to_elements", "Lowers vector.to_elements to rank 1.", lowervector.ToElements),
		set("rewrite_narrow_types", "Rewrites conversions of integers narrower than a byte as shifts and masks.", lowervector.NarrowTypes),
		patternSet("tensor.fold_tensor_subset_ops_into_vector_transfers",
			"Makes reads of a tensor slice, and writes that fill one, address the whole tensor.", vectorize.FoldSlices),

		vectorSetWith("lower_contraction",
			"Lowers contractions: to outer products (the default), to dot products, or, where each sum has one term, to elementwise ops. "+
				"A contraction that the strategy does not fit is unrolled until it does.",
			func(op *payload.Op) []*payload.Pattern {
				return lowervector.Contraction(lowervector.ContractionStrategy(op.Text("lowering_strategy")))
			}, strategyAttr("lowering_strategy", "outerproduct", "dot", "llvmintr", "outerproduct", "parallelarith")),
		vectorSetWith("lower_multi_reduction",
			"Lowers multi-reductions: to elementwise ops on rows (the default), or to one reduction per result.",
			func(op *payload.Op) []*payload.Pattern {
				return lowervector.MultiReduction(op.Text("lowering_strategy") == "innerreduction")
			}, strategyAttr("lowering_strategy", "innerparallel", "innerparallel", "innerreduction")),
		vectorSetWith("lower_transpose", "Lowers transposes: to extracts and inserts (the default) or, for a matrix, to shuffles. "+
			"avx2_lowering_strategy, which needs inline assembly, is not supported.",
			transposePatterns, strategyAttr("lowering_strategy", "eltwise", "eltwise", "llvmintr", "shuffle_1d", "shuffle_16x16"),
			switchSlot("avx2_lowering_strategy", false)),
		vectorSetWith("lower_transfer", "Turns contiguous, in-bounds transfers on memrefs, up to a rank, into loads and stores.",
			func(op *payload.Op) []*payload.Pattern { return lowervector.Transfers(op.Int("max_transfer_rank")) }, maxTransferRank),
		vectorSetWith("split_transfer_full_partial",
			"Makes transfers on memrefs in bounds: near an edge they go through a buffer on the stack, "+
				"which a copy (the default) or another transfer fills.",
			func(op *payload.Op) []*payload.Pattern {
				return lowervector.SplitTransfers(lowervector.SplitStrategy(op.Text("split_transfer_strategy")))
			}, strategyAttr("split_transfer_strategy", "linalg-copy", "none", "vector-transfer", "linalg-copy", "force-in-bounds")),
		vectorSetWith("transfer_to_scf", "Lowers transfers on memrefs above a rank to loops, or with full_unroll to one transfer per row.",
			func(op *payload.Op) []*payload.Pattern {
				return lowervector.TransfersToLoops(lowervector.LoopOptions{
					TargetRank: op.Int("max_transfer_rank"), Unroll: op.Flag("full_unroll"),
				})
			}, maxTransferRank, switchSlot("full_unroll", false)),
	}
}

// vectorSetWith defines a pattern set whose options are spelled `name = value`.
func vectorSetWith(name, doc string, patterns func(*payload.Op) []*payload.Pattern, options ...payload.AttrSlot) *payload.OpDef {
	def := patternSet("vector."+name, doc, nil)
	clauses := make([]string, len(options))
	for i, option := range options {
		clauses[i] = "`" + option.Name + "` `=` $" + option.Name
	}
	def.Format = "oilist(" + strings.Join(clauses, " | ") + ") attr-dict"
	def.Attrs = options
	def.Impls = []any{&transform.PatternSet{Patterns: patterns}}
	return def
}

var maxTransferRank = payload.AttrSlot{
	Name: "max_transfer_rank", Kind: payload.Int64, Default: payload.IntAttr{Type: payload.I64, Value: 1},
}

func strategyAttr(name, standard string, cases ...string) payload.AttrSlot {
	kind := &payload.AttrKind{Name: "a strategy", Type: payload.I32, Cases: cases}
	return payload.AttrSlot{Name: name, Kind: kind, Default: kind.Case(standard)}
}

func transposePatterns(op *payload.Op) []*payload.Pattern {
	if op.Flag("avx2_lowering_strategy") {
		return []*payload.Pattern{{Name: "avx2-transpose", Root: vector.TransposeName, Rewrite: func(*payload.Rewriter, *payload.Op) error {
			return op.Errorf("avx2_lowering_strategy is not supported").Helpf("use lowering_strategy = shuffle_1d")
		}}}
	}
	return lowervector.Transpose(lowervector.TransposeStrategy(op.Text("lowering_strategy")))
}
