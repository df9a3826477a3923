package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/destination"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
	"github.com/tinytile/tinytile/transform/internal/vector/vectorize"
)

var vectorizeOps = []*payload.OpDef{
	{
		Name: "transform.structured.vectorize",
		Doc: "Replaces structured ops, pads, packs, unpacks and slice insertions by ops on vectors. " +
			"With vector_sizes, one per loop, lanes beyond a loop's extent are masked off; without, the shapes must be static. " +
			"A vector of more than 65,536 elements gets a warning. Fails silenceably, with the reason, on an op that it cannot vectorize.",
		Operands: []payload.Slot{targetOperand[0], sizesSlot("vector_sizes")},
		Attrs: []payload.AttrSlot{
			listAttr("static_vector_sizes"),
			{Name: "vectorize_nd_extract", Kind: payload.Unit},
			{Name: "assume_dynamic_dims_match_vec_sizes", Kind: payload.Unit},
			{Name: "create_named_contraction", Kind: payload.Unit},
			{Name: "scalable_sizes", Kind: payload.DenseBools, Optional: true, Default: payload.DenseArrayAttr{Elem: payload.I1}},
		},
		Format: "$target oilist(`vector_sizes` custom<DynamicIndexList>($vector_sizes, $static_vector_sizes, $scalable_sizes)) " +
			"attr-dict `:` type($target) (`,` type($vector_sizes)^)?",
		Verify: verifyVectorize,
		Impls: []any{
			&takesVectorizable,
			&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: vectorizeEach},
			&grammar.Syntax{Older: []grammar.Spelling{{
				Format: "$target oilist(`vectorize_nd_extract` $vectorize_nd_extract | `vector_sizes` " +
					"custom<DynamicIndexList>($vector_sizes, $static_vector_sizes, $scalable_sizes, " +
					"type($vector_sizes))) attr-dict `:` type($target)",
			}}},
		},
	},
	{
		Name: "transform.structured.vectorize_children_and_apply_patterns",
		Doc: "Vectorizes every op of static shape in a function or module, and folds the transfers that result into each other, " +
			"into slices and into contractions. Ops that cannot be vectorized stay. " +
			"Fails definitely on a target that is not isolated from above.",
		Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Attrs: []payload.AttrSlot{
			{Name: "fold_type_extensions_into_contract", Kind: payload.Unit},
			{Name: "vectorize_padding", Kind: payload.Unit},
			{Name: "vectorize_nd_extract", Kind: payload.Unit},
			{Name: "flatten_1d_depthwise_conv", Kind: payload.Unit},
			{Name: "disable_multi_reduction_to_contract_patterns", Kind: payload.Unit},
			{Name: "disable_transfer_permutation_map_lowering_patterns", Kind: payload.Unit},
		},
		Impls: []any{
			&renewsIsolated,
			&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: vectorizeChildren},
		},
	},
}

func verifyVectorize(op *payload.Op) error {
	sizes := op.Ints("static_vector_sizes")
	flags := op.Ints("scalable_sizes")
	if len(sizes) != len(flags) {
		return op.Errorf("it has %d vector sizes, but says for %d whether they are scalable", len(sizes), len(flags))
	}
	return shaped.VerifyMixedList(op, "static_vector_sizes", "vector_sizes")
}

func vectorizeOptions(s transform.State, op *payload.Op) vectorize.Options {
	// Each of the two steps declares only some of these.
	given := func(flag string) bool { return op.HasAttr(flag) && op.Flag(flag) }
	return vectorize.Options{
		AssumeSizesMatch: given("assume_dynamic_dims_match_vec_sizes"), NDExtract: op.Flag("vectorize_nd_extract"),
		NamedContraction: given("create_named_contraction"), FlattenDepthwise: given("flatten_1d_depthwise_conv"),
		Judge: legality.JudgedBy(s), Warn: s.Warn,
	}
}

func vectorizeEach(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	sizes, err := constantList(s, op, "static_vector_sizes", "vector_sizes", "")
	if err != nil {
		return nil, err
	}
	options := vectorizeOptions(s, op)
	for i, scalable := range op.Ints("scalable_sizes") {
		options.Sizes = append(options.Sizes, vector.Dim{Size: sizes[i], Scalable: scalable != 0})
	}
	err = vectorize.Vectorize(s.Rewriter(), target, options)
	if refusal := new(vectorize.Refusal); errors.As(err, &refusal) {
		return nil, transform.Silenceable(target, "cannot vectorize: %w", err).Helpf("%s", refusal.Help)
	}
	return nil, err
}

func vectorizeChildren(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	for _, target := range targets {
		if !target.Has(payload.Isolated) {
			return nil, transform.Definite(target, "the target must be isolated from above, as a function is, but is %s", target.Name()).
				Helpf("use transform.get_parent_op {isolated_from_above}, or transform.structured.vectorize on the op itself")
		}
	}
	err := inParallel(s, targets, func(s transform.State) func(*payload.Op) error {
		set := vectorizingPatterns(s, op)
		return func(target *payload.Op) error {
			if _, err := greedy.Apply(s.Rewriter(), target, set, greedy.Config{}); err != nil {
				return transform.Definite(target, "%w", err)
			}
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	return []handles.Binding{handles.Ops(targets...)}, nil
}

func vectorizingPatterns(s transform.State, op *payload.Op) *greedy.Set {
	var sets [][]*payload.Pattern
	add := func(wanted bool, more ...[]*payload.Pattern) {
		if wanted {
			sets = append(sets, more...)
		}
	}
	add(!op.Flag("disable_transfer_permutation_map_lowering_patterns"), lowervector.TransferPermutation())
	add(!op.Flag("disable_multi_reduction_to_contract_patterns"), lowervector.ReductionToContract())
	add(true, lowervector.Sink(), lowervector.Steps(), vectorize.ForwardCopies(), canon.TransferPatterns, vectorize.FoldSlices())
	add(op.Flag("fold_type_extensions_into_contract"), lowervector.FoldExtensions())
	add(op.Flag("vectorize_padding"), vectorize.FoldPads(), []*payload.Pattern{&destination.DecomposePad})
	add(true, vectorize.Pattern(vectorizeOptions(s, op)))
	return greedy.NewSet(sets...)
}
