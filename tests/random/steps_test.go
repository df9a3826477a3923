package random

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// A stepFamily is transforms of one op, %op, of a kind that suits them. %other is another such op, and %around is a loop
// around %op. Their $WORDS are drawn.
type stepFamily struct {
	suits  func(*payload.Op) bool
	weight int
	steps  []string
}

func named(names ...string) func(*payload.Op) bool {
	return func(op *payload.Op) bool { return op.Is(names...) }
}

// typed starts a step that needs %it, a handle whose type names the op.
func typed(name, step string) string {
	t := fmt.Sprintf("!transform.op<%q>", name)
	return fmt.Sprintf("%%it = transform.cast %%op : !h to %s\n%s", t, strings.ReplaceAll(step, "!it", t))
}

var tilingSteps = []string{
	`transform.structured.tile_using_for %op tile_sizes $SIZES : (!h) -> (!h$LOOPS)`,
	`transform.structured.tile_using_for %op tile_sizes $SIZES interchange = $ORDER : (!h) -> (!h$LOOPS)`,
	`transform.structured.fuse %op tile_sizes $SIZES : (!h) -> (!h$LOOPS)`,
	`transform.structured.fuse %op tile_sizes $SIZES {apply_cleanup} : (!h) -> (!h$LOOPS)`,
	`transform.structured.fuse %op tile_sizes $SIZES {use_forall} : (!h) -> (!h, !h)`,
	`transform.tinytile.tile_and_fuse %op tile_sizes $SIZES : (!h) -> (!h, !h, !h, !h)`,
	`transform.tinytile.tile_and_fuse %op tile_sizes $SIZES {use_forall} : (!h) -> (!h, !h, !h, !h)`,
	`transform.structured.tile_using_forall %op tile_sizes $SIZES : (!h) -> (!h, !h)`,
	`transform.structured.tile_using_forall %op num_threads $ONESIZE : (!h) -> (!h, !h)`,
	`%producer = transform.get_producer_of_operand %op[$BIT] : (!h) -> !h
	%t:2 = transform.structured.tile_using_$LOOPKIND %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.structured.fuse_into_containing_op %producer into %t#1 : (!h, !h) -> (!h, !h)`,
	`%consumer = transform.get_consumers_of_result %op[0] : (!h) -> !h
	%t:2 = transform.structured.tile_using_$LOOPKIND %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.tinytile.fuse_consumer %consumer into %t#1 : (!h, !h) -> (!h, !h)`,
	`transform.structured.vectorize %op {vectorize_nd_extract} : !h`,
	`transform.structured.vectorize %op vector_sizes $LANES : !h`,
	`%t:2 = transform.structured.tile_using_$LOOPKIND %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.structured.vectorize %t#0 vector_sizes $LANES : !h`,
	`transform.structured.bufferize_to_allocation %op {bufferize_destination_only} : !h`,
}

var structuredSteps = []string{
	`%t:2 = transform.structured.tile_using_for %op tile_sizes $ONESIZE : (!h) -> (!h, !h)
	transform.tinytile.pack_operand %t#0[$BIT] at %t#1 : (!h, !h) -> (!h, !h, !h)`,
	`transform.tinytile.pack_operand %op[$BIT] at %around : (!h, !h) -> (!h, !h, !h)`,
	`transform.tinytile.pack_operand %op[0] at %function : (!h, !h) -> (!h, !h, !h)`,
	`transform.structured.tile_reduction_using_for %op by tile_sizes = $ONESIZE : (!h) -> (!h, !h, !h, !h)`,
	`transform.structured.tile_reduction_using_forall %op by num_threads = $ONESIZE : (!h) -> (!h, !h, !h, !h)`,
	`%g = transform.structured.generalize %op : (!h) -> !h
	transform.structured.interchange %g iterator_interchange = $ORDER : (!h) -> !h`,
	`transform.structured.split %op after $FEW {dimension = $LOOP} : !h`,
	`%size, %chunk = transform.structured.continuous_tile_sizes %op {dimension = $LOOP, target_size = $FEW} : (!h) -> !n
	transform.structured.split %op after %chunk {dimension = $LOOP, multiway} : !h, !n`,
	`transform.structured.split_reduction %op {split_factor = $FEW} : (!h) -> (!h, !h, !h, !h)`,
	`transform.structured.split_reduction %op {split_factor = $FEW, inner_parallel} : (!h) -> (!h, !h, !h, !h)`,
	`transform.structured.pad %op pad_to_multiple_of [$FEW] {padding_dimensions = [$LOOP]} : (!h) -> (!h, !h, !h)`,
	`transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [$LOOP], padding_values = $ZEROS} : (!h) -> (!h, !h, !h)`,
	`transform.structured.pad %op {padding_dimensions = [$LOOP], padding_values = $ZEROS, nofold_flags = [1, 1], copy_back_op = "none"}
	: (!h) -> (!h, !h, !h)`,
	`transform.structured.pad_tiling_interface %op to padding_sizes $SIZES pad_to_multiple_of : (!h) -> (!h, !h)`,
	`transform.structured.pack %op packed_sizes = $SIZES : (!h) -> !h`,
	`transform.structured.pack_greedily %op matmul_packed_sizes = [$FEW, $FEW, $FEW] matmul_inner_dims_order = [1, 2, 0] : (!h) -> !h`,
	`transform.structured.generalize %op : (!h) -> !h`,
	`transform.structured.specialize %op : (!h) -> !h`,
	`transform.structured.scalarize %op : (!h) -> !h`,
	`transform.structured.decompose %op : (!h) -> !h`,
	`transform.structured.promote %op : (!h) -> !h`,
	`transform.structured.promote %op {use_full_tiles_by_default, use_alloca} : (!h) -> !h`,
	`transform.structured.flatten_elementwise %op : (!h) -> !h`,
	`transform.structured.convert_conv2d_to_img2col %op : (!h) -> (!h, !h)`,
	`transform.structured.convert_to_loops %op : (!h) -> !h`,
	`transform.structured.transpose_matmul %op : (!h) -> !h`,
	`transform.structured.transpose_conv2d %op : (!h) -> !h`,
	`transform.structured.winograd_conv2d %op {fmr = 0 : i32} : (!h) -> !h`,
	`transform.structured.linalg_copy_to_memref %op : (!h) -> !h`,
	`transform.tinytile.vectorize_loops %op sizes $SIZES : !h`,
	`transform.tinytile.online_softmax %op blocks [$FEW, $FEW] : (!h) -> !h`,
	`transform.include @register_tile failures(propagate) (%op) : (!h) -> ()`,
	`%parts = transform.param.constant $FEW -> !n
	transform.tinytile.split_k %op into %parts : (!h, !n) -> (!h, !h)`,
}

var relayoutSteps = []string{
	`transform.structured.hoist_pad %op by $FEW loops : (!h) -> !h`,
	`transform.structured.hoist_pad.build_packing_loop_nest %op above %around : (!h, !h) -> !h`,
	`transform.structured.rewrite_in_destination_passing_style %op : (!h) -> !h`,
	`transform.structured.decompose_interface %op : (!h) -> !h`,
	`transform.structured.decompose_winograd_op %op : (!h) -> !h`,
	`transform.structured.insert_slice_to_copy %op : (!h) -> !h`,
	`transform.tensor.make_loop_independent %op {num_loops = $FEW} : (!h) -> !h`,
	typed("linalg.pack", `transform.structured.lower_pack %it
	: (!it) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)`),
	typed("linalg.unpack", `transform.structured.lower_unpack %it : (!it) -> (!transform.op<"tensor.empty">,
	!transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)`),
}

var loopSteps = []string{
	`transform.loop.unroll %op {factor = $FEW} : !h`,
	`transform.loop.unroll_and_jam %op {factor = $FEW} : !h`,
	`transform.loop.peel %op : (!h) -> (!h, !h)`,
	`transform.loop.peel %op {peel_front = true} : (!h) -> (!h, !h)`,
	`transform.loop.coalesce %op : (!h) -> !h`,
	`transform.loop.pipeline %op {iteration_interval = $FEW, read_latency = $FEW} : (!h) -> !h`,
	`transform.loop.fuse_sibling %op into %other : (!h, !h) -> !h`,
	`transform.loop.outline %op {func_name = "part"} : (!h) -> (!h, !h)`,
	`transform.loop.hoist_loop_invariant_subsets %op : !h`,
	`transform.apply_licm to %op : !h
	transform.loop.hoist_loop_invariant_subsets %op : !h`,
	`transform.loop.outline %op {func_name = "part"} : (!h) -> (!h, !h)
	transform.include @$STOCK failures(propagate) (%root) : (!h) -> ()`,
	`transform.loop.promote_if_one_iteration %op : !h`,
	`transform.apply_licm to %op : !h`,
}

var parallelSteps = []string{
	`transform.loop.forall_to_for %op : (!h) -> !h`,
	`transform.loop.forall_to_parallel %op : (!h) -> !h`,
	`transform.loop.parallel_for_to_nested_fors %op : (!h) -> !h`,
}

var allocationSteps = []string{
	typed("memref.alloc", `transform.memref.multibuffer %it {factor = $FEW} : (!it) -> !h`),
	typed("memref.alloca", `transform.memref.alloca_to_global %it : (!it) -> (!h, !h)`),
	`transform.memref.make_loop_independent %op {num_loops = $FEW} : (!h) -> !h`,
}

var functionSteps = []string{
	`transform.apply_patterns to %op { transform.apply_patterns.canonicalization } {apply_cse} : !h`,
	`transform.structured.vectorize_children_and_apply_patterns %op {vectorize_padding} : (!h) -> !h`,
	`transform.bufferization.one_shot_bufferize %op {allow_return_allocs_from_loops = true} : (!h) -> !h`,
	`transform.bufferization.buffer_loop_hoisting %op : !h`,
	`transform.structured.eliminate_empty_tensors %op : !h`,
	`transform.structured.hoist_redundant_vector_transfers %op : (!h) -> !h`,
	`transform.structured.hoist_redundant_vector_broadcasts %op : (!h) -> !h`,
	`transform.memref.erase_dead_alloc_and_stores %op : (!h) -> ()`,
	`transform.apply_patterns to %op { transform.apply_patterns.vector.$VECTOROPTIONS } : !h`,
	`%extrema = transform.structured.match ops{["affine.min", "affine.max"]} in %op : (!h) -> !h
	transform.affine.simplify_min_max_affine_ops %extrema : !h`,
}

var stockSteps = []string{`transform.include @$STOCK failures(propagate) (%op) : (!h) -> ()`}

var wordChoices = map[string][]string{
	"$BIT": {"0", "1"}, "$FEW": {"1", "2", "2", "3", "4"}, "$LOOPKIND": {"for", "forall"},
	"$STOCK": {"cpu", "cpu", "bufferize", "finish", "hoist", "vectorize", "decompose", "raise_loops", "fuse_elementwise", "tile_the_rest"},
	"$VECTOROPTIONS": {
		`lower_contraction lowering_strategy = "dot"`, `lower_contraction lowering_strategy = "parallelarith"`,
		`lower_multi_reduction lowering_strategy = "innerreduction"`, "transfer_to_scf full_unroll = true",
		`split_transfer_full_partial split_transfer_strategy = "vector-transfer"`, "split_transfer_full_partial",
	},
}

// notRewrites matches the passes and pattern sets that run a schedule, or that only apply to other dialects than those drawn here.
var notRewrites = regexp.MustCompile(`transform-|tosa|llvm|gpu|spirv|nvvm`)

// allSteps adds every pass and pattern set of a context to the steps that need arguments.
func allSteps(context *payload.Context) []stepFamily {
	var passes, sets, vectorSets []string
	for _, name := range context.PassNames() {
		if !notRewrites.MatchString(name) {
			target := "%root"
			if context.Pass(name).Anchor == "func.func" {
				target = "%op"
			}
			passes = append(passes, fmt.Sprintf("transform.apply_registered_pass %q to %s : (!h) -> !h", name, target))
		}
	}
	for _, name := range context.OpNames() {
		if payload.Impl[transform.PatternSet](context.Def(name)) == nil || notRewrites.MatchString(name) {
			continue
		}
		if strings.Contains(name, ".vector.") {
			vectorSets = append(vectorSets, name)
		} else {
			sets = append(sets, name)
		}
	}
	isFunction := named("func.func")
	hasVectors := func(op *payload.Op) bool {
		return isFunction(op) && len(op.Find("vector.transfer_read", "vector.transfer_write", "vector.load", "vector.store")) > 0
	}
	isRelayout := func(op *payload.Op) bool {
		return op.Is("tensor.pad", "tensor.empty", "tensor.insert_slice") || op.Dialect() == "linalg" && len(op.Regions()) == 0 &&
			op.NumResults() > 0 && op.Result(0).Type().IsTensor()
	}
	isTileable := func(op *payload.Op) bool {
		return linalg.IsStructured(op) || op.Is("tensor.pad", linalg.PackName, linalg.UnpackName, linalg.SoftmaxName)
	}
	return []stepFamily{
		{isTileable, 6, tilingSteps},
		{linalg.IsStructured, 8, structuredSteps},
		{isRelayout, 2, relayoutSteps},
		{trait.IsLoop, 10, loopSteps},
		{named("scf.forall", "scf.parallel"), 1, parallelSteps},
		{named("memref.alloc", "memref.alloca"), 2, allocationSteps},
		{isFunction, 4, functionSteps},
		{isFunction, 4, passes},
		{isFunction, 2, patternSteps(sets)},
		{hasVectors, 5, patternSteps(vectorSets)},
		{named("builtin.module"), 2, stockSteps},
	}
}

// patternSteps applies each set alone, and together with its neighbours.
func patternSteps(sets []string) (steps []string) {
	for i, set := range sets {
		three := strings.Join([]string{set, sets[(i+1)%len(sets)], sets[(i+len(sets)/2)%len(sets)]}, "\n")
		for _, body := range []string{set, three} {
			steps = append(steps, fmt.Sprintf("transform.apply_patterns to %%op { %s } : !h", body))
		}
	}
	return steps
}

// marks are the attributes by which a step finds its ops. Each gives the handle of that name.
var marks = []string{"op", "other", "around", "function"}

const markPrefix = "random."

func unmark(context *payload.Context, module *payload.Op) {
	rw := payload.NewRewriter(context)
	module.Walk(func(op *payload.Op) {
		for _, mark := range marks {
			if op.HasAttr(markPrefix + mark) {
				rw.SetAttr(op, markPrefix+mark, nil)
			}
		}
	})
}

// oddTargets says how seldom a step goes to any op at all, which it must refuse as well as it would apply.
const oddTargets = 12

// drawStep returns a step, and a file that applies it to some op of a module.
func (t *trial) drawStep(module *payload.Op) (step, file string) {
	var ops []*payload.Op
	module.Walk(func(op *payload.Op) {
		isPrinted := !linalg.IsStructured(op.Parent()) || op.Parent().Is(linalg.GenericName)
		if isPrinted && !op.Is("scf.reduce") { // Its attributes would be read as a region.
			ops = append(ops, op)
		}
	})
	var families []stepFamily
	for _, family := range t.steps {
		if slices.ContainsFunc(ops, family.suits) {
			families = append(families, slices.Repeat([]stepFamily{family}, family.weight)...)
		}
	}
	family := pick(t.drawer, families)
	if t.oneIn(oddTargets) {
		family = pick(t.drawer, t.steps)
	} else {
		ops = slices.DeleteFunc(ops, func(op *payload.Op) bool { return !family.suits(op) })
	}
	op := pick(t.drawer, ops)
	step = t.filled(pick(t.drawer, family.steps), op)
	return step, t.fileFor(module, step, map[string]*payload.Op{
		"op": op, "other": t.sibling(op, ops), "around": t.loopAround(op), "function": op.Enclosing("func.func"),
	})
}

func (t *trial) sibling(op *payload.Op, ops []*payload.Op) *payload.Op {
	return pick(t.drawer, slices.DeleteFunc(slices.Clone(ops), func(other *payload.Op) bool { return other.Block() != op.Block() }))
}

func (t *trial) loopAround(op *payload.Op) (loop *payload.Op) {
	for parent := op.Parent(); parent != nil; parent = parent.Parent() {
		if trait.IsLoop(parent) && (loop == nil || !t.oneIn(3)) {
			loop = parent
		}
	}
	return loop
}

func (t *trial) fileFor(module *payload.Op, step string, handles map[string]*payload.Op) string {
	var matches strings.Builder
	for _, mark := range marks {
		if !strings.Contains(step, "%"+mark) {
			continue
		}
		if handles[mark] != nil {
			payload.NewRewriter(t.context).SetAttr(handles[mark], markPrefix+mark, payload.UnitAttr{})
		}
		fmt.Fprintf(&matches, "%%%s = transform.structured.match attributes {%s%[1]s} in %%root : (!h) -> !h\n", mark, markPrefix)
	}
	text := grammar.Text(module, grammar.PrintOptions{})
	unmark(t.context, module)
	body, _ := strings.CutSuffix(strings.TrimSpace(text), "}")
	return fmt.Sprintf("!h = !transform.any_op\n!n = !transform.param<i64>\n%smodule attributes {transform.with_named_sequence} {\n"+
		"transform.named_sequence @__transform_main(%%root: !h {transform.consumed}) {\n%s%s\ntransform.yield\n}\n}\n}\n",
		body, &matches, step)
}

var word = regexp.MustCompile(`\$[A-Z]+`)

// filled draws the words of a step for an op.
func (t *trial) filled(step string, op *payload.Op) string {
	rank := 1
	if s, ok := linalg.AsStructured(op); ok {
		rank = max(s.NumLoops(), 1)
	} else if op.NumResults() > 0 {
		rank = max(min(op.Result(0).Type().Rank(), 2), 1)
	}
	sizes := make([]int, rank)
	for i := range sizes {
		sizes[i] = max(t.number(-1, 5), 0)
	}
	loop := t.IntN(rank)
	return word.ReplaceAllStringFunc(step, func(word string) string {
		switch word {
		case "$SIZES":
			return list(sizes)
		case "$LOOPS":
			return strings.Repeat(", !h", len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 0 })))
		case "$ONESIZE":
			return list(append(make([]int, loop), t.number(1, 5)))
		case "$ORDER":
			return list(t.Perm(rank))
		case "$LANES":
			return list(slices.Repeat([]int{max(16-3*rank, 2)}, rank))
		case "$LOOP":
			return fmt.Sprint(loop)
		case "$ZEROS":
			return zerosFor(op)
		}
		return t.oneOf(wordChoices[word]...)
	})
}

func zerosFor(op *payload.Op) string {
	var zeros []payload.Attr
	for _, operand := range op.Operands() {
		if zero := arith.Zero(operand.Type().Elem()); zero != nil {
			zeros = append(zeros, zero)
		}
	}
	return payload.Array(zeros...).String()
}
