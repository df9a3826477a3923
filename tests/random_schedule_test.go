package tests

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A stepFamily is transforms of one op, %op, among those that a filter matches. Their $WORDS are drawn.
type stepFamily struct {
	filter string
	steps  []string
}

var structuredSteps = stepFamily{
	"interface{LinalgOp}",
	[]string{
		`transform.structured.tile_using_for %op tile_sizes $SIZES : (!h) -> (!h$LOOPS)`,
		`transform.structured.tile_using_for %op tile_sizes $SIZES interchange = $ORDER : (!h) -> (!h$LOOPS)`,
		`transform.structured.fuse %op tile_sizes $SIZES : (!h) -> (!h$LOOPS)`,
		`transform.structured.fuse %op tile_sizes $SIZES {apply_cleanup} : (!h) -> (!h$LOOPS)`,
		`transform.structured.fuse %op tile_sizes $SIZES {use_forall} : (!h) -> (!h, !h)`,
		`transform.tinytile.tile_and_fuse %op tile_sizes $SIZES : (!h) -> (!h, !h, !h, !h)`,
		`transform.tinytile.tile_and_fuse %op tile_sizes $SIZES {use_forall} : (!h) -> (!h, !h, !h, !h)`,
		`transform.structured.tile_using_forall %op tile_sizes $SIZES : (!h) -> (!h, !h)`,
		`transform.structured.tile_using_forall %op num_threads $SIZES : (!h) -> (!h, !h)`,
		`%producer = transform.get_producer_of_operand %op[$BIT] : (!h) -> !h
	%t:2 = transform.structured.tile_using_$LOOPKIND %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.structured.fuse_into_containing_op %producer into %t#1 : (!h, !h) -> (!h, !h)`,
		`%consumer = transform.get_consumers_of_result %op[0] : (!h) -> !h
	%t:2 = transform.structured.tile_using_$LOOPKIND %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.tinytile.fuse_consumer %consumer into %t#1 : (!h, !h) -> (!h, !h)`,
		`%t:2 = transform.structured.tile_using_for %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.tinytile.pack_operand %t#0[$BIT] at %t#1 : (!h, !h) -> (!h, !h, !h)`,
		`transform.structured.tile_reduction_using_for %op by tile_sizes = $ONESIZE : (!h) -> (!h, !h, !h, !h)`,
		`transform.structured.tile_reduction_using_for %op by tile_sizes = $SIZES : (!h) -> (!h, !h, !h, !h)`,
		`transform.structured.tile_reduction_using_forall %op by num_threads = $ONESIZE : (!h) -> (!h, !h, !h, !h)`,
		`transform.structured.interchange %op iterator_interchange = $ORDER : (!h) -> !h`,
		`transform.structured.split %op after $FEW {dimension = $LOOP} : !h`,
		`transform.structured.split_reduction %op {split_factor = $FEW} : (!h) -> (!h, !h, !h, !h)`,
		`transform.structured.split_reduction %op {split_factor = $FEW, inner_parallel} : (!h) -> (!h, !h, !h, !h)`,
		`transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [$LOOP], padding_values = [$ZERO, $ZERO, $ZERO]} : (!h) -> (!h, !h, !h)`,
		`transform.structured.pad %op pad_to_multiple_of [$FEW] {padding_dimensions = [$LOOP]} : (!h) -> (!h, !h, !h)`,
		`transform.structured.pack %op packed_sizes = $SIZES : (!h) -> !h`,
		`transform.structured.generalize %op : (!h) -> !h`,
		`transform.structured.specialize %op : (!h) -> !h`,
		`transform.structured.scalarize %op : (!h) -> !h`,
		`transform.structured.decompose %op : (!h) -> !h`,
		`transform.structured.promote %op : (!h) -> !h`,
		`transform.structured.flatten_elementwise %op : (!h) -> !h`,
		`transform.structured.convert_conv2d_to_img2col %op : (!h) -> (!h, !h)`,
		`transform.structured.vectorize %op {vectorize_nd_extract} : !h`,
		`transform.structured.vectorize %op vector_sizes $LANES : !h`,
	},
}

var relayoutSteps = stepFamily{`ops{["tensor.pad", "linalg.pack", "linalg.unpack", "linalg.softmax"]}`, []string{
	`transform.structured.tile_using_for %op tile_sizes $SIZES : (!h) -> (!h$LOOPS)`,
	`transform.structured.fuse %op tile_sizes $SIZES : (!h) -> (!h$LOOPS)`,
	`transform.structured.vectorize %op : !h`,
	`transform.structured.hoist_pad %op by 1 loops : (!h) -> !h`,
	`transform.structured.rewrite_in_destination_passing_style %op : (!h) -> !h`,
	`transform.structured.decompose_interface %op : (!h) -> !h`,
	`%pack = transform.cast %op : !h to !transform.op<"linalg.pack">
	transform.structured.lower_pack %pack : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)`,
}}

var loopSteps = stepFamily{`ops{["scf.for", "scf.forall"]}`, []string{
	`transform.loop.unroll %op {factor = $FEW} : !h`,
	`transform.loop.unroll_and_jam %op {factor = $FEW} : !h`,
	`%loop = transform.cast %op : !h to !transform.op<"scf.for">
	transform.loop.peel %loop : (!transform.op<"scf.for">) -> (!h, !h)`,
	`%loop = transform.cast %op : !h to !transform.op<"scf.for">
	transform.loop.peel %loop {peel_front = true} : (!transform.op<"scf.for">) -> (!h, !h)`,
	`transform.loop.coalesce %op : (!h) -> !h`,
	`transform.loop.fuse_sibling %op into %other : (!h, !h) -> !h`,
	`transform.loop.forall_to_for %op : (!h) -> !h`,
	`transform.loop.hoist_loop_invariant_subsets %op : !h`,
	`transform.loop.promote_if_one_iteration %op : !h`,
	`transform.apply_licm to %op : !h`,
}}

var functionSteps = stepFamily{`ops{["func.func"]}`, []string{
	`transform.apply_patterns to %op { transform.apply_patterns.canonicalization } {apply_cse} : !h`,
	`transform.apply_patterns to %op { transform.apply_patterns.$TENSORPATTERNS } : !h`,
	`transform.apply_registered_pass "$PASS" to %op : (!h) -> !h`,
	`transform.structured.vectorize_children_and_apply_patterns %op {vectorize_padding} : (!h) -> !h`,
	`transform.bufferization.one_shot_bufferize %op {allow_return_allocs_from_loops = true} : (!h) -> !h`,
}}

var loweringSteps = stepFamily{functionSteps.filter, []string{
	`transform.apply_patterns to %op { transform.apply_patterns.vector.$VECTORPATTERNS } : !h`,
	`transform.apply_patterns to %op { transform.apply_patterns.vector.$VECTORPATTERNS
	transform.apply_patterns.vector.$VECTORPATTERNS
	transform.apply_patterns.vector.$VECTORPATTERNS } : !h`,
	`transform.apply_registered_pass "$BUFFERPASS" to %op : (!h) -> !h`,
	`transform.structured.hoist_redundant_vector_transfers %op : (!h) -> !h`,
	`transform.memref.erase_dead_alloc_and_stores %op : (!h) -> ()`,
}}

var wordChoices = map[string][]string{
	"$BIT": {"0", "1"}, "$FEW": {"1", "2", "3", "4"}, "$LOOPKIND": {"for", "forall"},
	"$PASS": {
		"linalg-fuse-elementwise-ops", "linalg-generalize-named-ops", "linalg-inline-scalar-operands", "linalg-fold-unit-extent-dims",
		"scf-for-loop-peeling", "scf-for-loop-canonicalization", "fold-tensor-subset-ops", "eliminate-empty-tensors",
		"loop-invariant-subset-hoisting", "resolve-shaped-type-result-dims", "convert-elementwise-to-linalg",
	},
	"$BUFFERPASS": {
		"convert-linalg-to-loops", "convert-linalg-to-parallel-loops", "fold-memref-alias-ops", "expand-strided-metadata", "lower-affine",
		"buffer-loop-hoisting", "buffer-hoisting", "promote-buffers-to-stack", "buffer-deallocation-pipeline", "convert-vector-to-scf",
	},
	"$TENSORPATTERNS": {
		"linalg.fold_unit_extent_dims_via_slices", "linalg.fold_unit_extent_dims_via_reshapes", "linalg.erase_unnecessary_inputs",
		"linalg.tiling_canonicalization", "linalg.fold_add_into_dest", "linalg.decompose_pack_unpack", "linalg.decompose_pad",
		"tensor.fold_tensor_empty", "tensor.bubble_up_extract_slice", "tensor.merge_consecutive_insert_extract_slice",
		"tensor.fold_tensor_subset_ops_into_vector_transfers", "tensor.fold_into_pack_and_unpack", "tensor.reassociative_reshape_folding",
	},
	"$VECTORPATTERNS": {
		"cast_away_vector_leading_one_dim",
		"drop_inner_most_unit_dims_from_xfer_ops",
		"drop_unit_dims_with_shape_cast",
		"fold_arith_extension",
		"lower_broadcast",
		"lower_contraction",
		`lower_contraction lowering_strategy = "dot"`,
		`lower_contraction lowering_strategy = "parallelarith"`,
		"lower_create_mask",
		"lower_gather",
		"lower_masked_transfers",
		"lower_masks",
		"lower_multi_reduction",
		`lower_multi_reduction lowering_strategy = "innerreduction"`,
		"lower_outerproduct",
		"lower_shape_cast",
		"lower_transfer",
		"lower_transpose",
		"materialize_masks",
		"rank_reducing_subview_patterns",
		"reduction_to_contract",
		"sink_mem_ops",
		"sink_ops",
		"split_transfer_full_partial",
		"transfer_permutation_patterns",
		"transfer_to_scf",
		"transfer_to_scf full_unroll = true",
	},
}

// scheduleWriter draws a schedule for ops of about rank loops. Its steps may be wrong for their ops.
type scheduleWriter struct {
	drawer
	rank int
	elem string
}

// schedule goes, as people's do, from structured ops to loops and then, at times, to vectors and buffers.
func (w scheduleWriter) schedule() string {
	var text strings.Builder
	for range w.number(1, 4) {
		text.WriteString(
			w.step([]stepFamily{structuredSteps, structuredSteps, structuredSteps, relayoutSteps, loopSteps, functionSteps}[w.number(0, 5)]),
		)
	}
	for _, step := range functionSteps.steps[3:] {
		if w.number(0, 1) == 1 {
			text.WriteString(w.step(stepFamily{functionSteps.filter, []string{step}}))
		}
	}
	for range w.number(0, 5) {
		text.WriteString(
			w.step([]stepFamily{loweringSteps, loweringSteps, loweringSteps, loopSteps, functionSteps, structuredSteps}[w.number(0, 5)]),
		)
	}
	return "!h = !transform.any_op\nmodule attributes {transform.with_named_sequence} {\n" +
		"transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {\n" + text.String() + "transform.yield\n}\n}\n"
}

// step draws one of a family, in a sequence that goes on if it is refused.
func (w scheduleWriter) step(family stepFamily) string {
	targets := w.oneOf("%op, %other, %third", "%other, %op, %third", "%third, %other, %op")
	if family.filter == functionSteps.filter {
		targets = "%op, %other, %third"
	}
	return fmt.Sprintf(`transform.sequence %%root : !h failures(suppress) {
^bb0(%%scope: !h):
	%%all = transform.structured.match %s in %%scope : (!h) -> !h
	%s, %%rest = transform.split_handle %%all {fail_on_payload_too_small = false, overflow_result = 3} : (!h) -> (!h, !h, !h, !h)
	%s
}
`, family.filter, targets, w.filled(w.oneOf(family.steps...)))
}

var word = regexp.MustCompile(`\$[A-Z]+`)

func (w scheduleWriter) filled(step string) string {
	list := func(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }
	loops := 0
	return word.ReplaceAllStringFunc(step, func(word string) string {
		switch word {
		case "$SIZES":
			sizes := rapid.SliceOfN(rapid.IntRange(0, 5), max(w.rank-1, 1), w.rank).Draw(w.T, "sizes")
			loops = len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 0 }))
			return list(sizes)
		case "$LOOPS":
			return strings.Repeat(", !h", loops)
		case "$ONESIZE":
			return list(append(make([]int, w.number(0, w.rank-1)), w.number(1, 5)))
		case "$ORDER":
			return list(rapid.Permutation([]int{0, 1, 2, 3}[:w.rank]).Draw(w.T, "order"))
		case "$LANES":
			return list(slices.Repeat([]int{40}, w.rank))
		case "$LOOP":
			return fmt.Sprint(w.number(0, w.rank-1))
		case "$ZERO":
			return map[string]string{"i32": "0 : i32", "f32": "0.0 : f32"}[w.elem]
		}
		return w.oneOf(wordChoices[word]...)
	})
}
