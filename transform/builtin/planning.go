package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/rewrite/lowering"
	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/memory/buffers"
	"github.com/tinytile/tinytile/transform/internal/structured/attention"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

// So many scalar ops cost about as much as storing an element to the second cache, and loading it again.
const defaultRepeatedOps = 10

// planningOps let one schedule serve any op on any machine: they measure both, and compute sizes.
var planningOps = []*payload.OpDef{
	{
		Name: target.MachineOp,
		Doc: "Describes the target: the bytes in a vector register, the number of such registers, the bytes of each level of cache, " +
			"and the cores. `--target` and `--threads` choose them; by default they are this machine's.",
		Results: paramSlots("vector_bytes", "registers", "l1", "l2", "l3", "cores"),
		Format:  "attr-dict `:` type(results)",
		Impls: []any{&transform.Semantics{Matcher: true, Apply: func(_ transform.State, op *payload.Op) ([]handles.Binding, error) {
			m := target.DescribedBy(op.Def())
			return numberBindings(m.VectorBytes, m.VectorRegisters, m.L1, m.L2, m.L3, m.Cores), nil
		}}},
	},
	{
		Name: "transform.tinytile.param.min",
		Doc: "Evaluates an affine map on parameters of one integer each, dimensions first, and gives the least result, or 1 if that " +
			"is less. Silenceable on overflow or a division by zero.",
		Operands: []payload.Slot{{Name: "inputs", Type: transform.Param, Arity: payload.Variadic, SameAs: "result"}},
		Results:  oneParam,
		Attrs:    []payload.AttrSlot{{Name: "map", Kind: payload.AnyMap}},
		Format:   "$map `(` $inputs `)` attr-dict `:` type($result)",
		Verify: func(op *payload.Op) error {
			if m := op.Map("map"); m.NumInputs() != op.NumOperands() || m.NumResults() == 0 {
				return op.Errorf("its map must take its %d operands, and have a result", op.NumOperands())
			}
			return nil
		},
		Impls: []any{&transform.Semantics{Matcher: true, Apply: leastResult}},
	},
	{
		Name:     "transform.tinytile.reverse",
		Doc:      "The ops of a handle, last first. For the result of a match, that puts consumers before their producers.",
		Operands: targetOperand,
		Results:  []payload.Slot{{Name: "result", Type: transform.OpHandle, SameAs: "target"}},
		Format:   targetFormat,
		Impls: []any{&joins, &transform.Semantics{Matcher: true, Apply: func(s transform.State, op *payload.Op) ([]handles.Binding, error) {
			ops := s.Ops(op.Operand(0))
			slices.Reverse(ops)
			return []handles.Binding{handles.Ops(ops...)}, nil
		}}},
	},
	{
		Name: "transform.tinytile.measure",
		Doc: "Finds, from the maps of one structured op, the loop to run along a vector (the lanes) and the one to run across " +
			"several (the rows). `element_bytes` is the size of its widest element, and `lanes` the extent of the lanes. " +
			"`parallel` and `reduction` count the iterations of those loops; an unbounded extent counts as 2^31 - 1. " +
			"`shared_input` is the number of the input whose vectors serve all rows, as in a matmul, or -1. " +
			"`reuse` is how often a vector of the least reused input is read; it is 0 unless the lanes are parallel and " +
			"some input is indexed by both the lanes and a reduction. Silenceable unless the handle has exactly one op, which is structured.",
		Operands: targetOperand,
		Results:  paramSlots("element_bytes", "lanes", "parallel", "reduction", "shared_input", "reuse"),
		Format:   functionalFormat,
		Impls: []any{&takesStructured, &transform.Semantics{Matcher: true,
			Apply: withRoles(func(s linalg.Structured, r registers.Roles, _ []int64) []handles.Binding {
				return numberBindings(widestElement(s), r.Extent(r.Lanes), r.Iterations(payload.Parallel), r.Iterations(payload.Reduction),
					int64(r.Shared), r.Reuse())
			})}},
	},
	{
		Name: "transform.tinytile.fit_registers",
		Doc: "Chooses the lanes and the rows of a register tile for one structured op, given the bytes in a register, their number, " +
			"and the most vectors across and rows. A product fills the registers with accumulators, in the shape that wastes least " +
			"at its edges; any other op gets enough to hide its latency.",
		Operands: append(targetOperand[:1:1], paramSlots("vector_bytes", "registers", "most_vectors", "most_rows")...),
		Results:  paramSlots("lanes", "rows"),
		Format:   "$target `(` $vector_bytes `,` $registers `,` $most_vectors `,` $most_rows `)` attr-dict `:` " + functionalSuffix,
		Impls: []any{&takesStructured, &transform.Semantics{Matcher: true,
			Apply: withRoles(func(s linalg.Structured, r registers.Roles, n []int64) []handles.Binding {
				return numberBindings(r.Fit(registers.File{Lanes: max(n[0]/widestElement(s), 1), Count: max(n[1], 1)}, max(n[2], 1), n[3]))
			})}},
	},
	{
		Name: "transform.tinytile.reduction_sizes",
		Doc: "Tile sizes that cut the longest reduction loops of one structured op, until a tile has about the given number of " +
			"reduction iterations. A loop that stays whole gets 0.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "iterations", Type: transform.Param, SameAs: "result"}},
		Results:  oneParam,
		Format:   "$target `iterations` $iterations attr-dict `:` type($target) `->` type($result)",
		Impls: []any{&takesStructured, &transform.Semantics{Matcher: true,
			Apply: withRoles(func(_ linalg.Structured, r registers.Roles, n []int64) []handles.Binding {
				return intBindings(r.ReductionSizes(n[0]))
			})}},
	},
	{
		Name: "transform.tinytile.sizes_by_role",
		Doc: "A size for each loop of one structured op, by the roles that transform.tinytile.measure finds. Without `iterations` " +
			"they are vector sizes, with 1 for the other loops. With it they are tile sizes for about that many parallel " +
			"iterations: a multiple of `rows` for the rows, what is left for the other parallel loops, innermost first, and 0 for " +
			"a loop that stays whole. `lanes` may then be 0, to leave them to that rule.",
		Operands: []payload.Slot{
			{Name: "target", Type: transform.OpHandle}, {Name: "lanes", Type: transform.Param, SameAs: "result"},
			{Name: "rows", Type: transform.Param, SameAs: "result"}, {Name: "iterations", Type: transform.Param, Arity: payload.Optional,
				SameAs: "result"},
		},
		Results: oneParam,
		Format:  "$target `lanes` $lanes `rows` $rows (`iterations` $iterations^)? attr-dict `:` type($target) `->` type($result)",
		Impls: []any{&takesStructured, &transform.Semantics{Matcher: true,
			Apply: withRoles(func(_ linalg.Structured, r registers.Roles, n []int64) []handles.Binding {
				if len(n) == 2 {
					return intBindings(r.VectorSizes(n[0], n[1]))
				}
				return intBindings(r.TileSizes(n[0], n[1], n[2]))
			})}},
	},
	{
		Name: "transform.tinytile.vectorize_loops",
		Doc: "Replaces each structured op by loops over vectors of the given sizes, one per loop, for any extents and any strided " +
			"or windowed maps. The parallel loops go outside; the reductions keep their accumulators in vectors, on which they " +
			"also run the elementwise ops just before and after them, and an op that they read through a sliding window, if " +
			"that repeats at most `most_repeated` of its scalar ops, by default 10, for each element. Silenceable if a " +
			"map moves backwards or diagonally, the body has more than arithmetic and tensor.extract, or a memref input may alias " +
			"an init.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, sizesSlot("sizes"),
			{Name: "packed_sizes", Type: transform.Param, Arity: payload.Optional}},
		Attrs: []payload.AttrSlot{listAttr("static_sizes"),
			{Name: "most_repeated", Kind: payload.NaturalInt, Optional: true}},
		Format: "$target `sizes` custom<PackedOrDynamicIndexList>($packed_sizes, $sizes, $static_sizes) attr-dict `:` type(operands)",
		Impls: []any{&packedListSyntax, &takesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true,
			Each: func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
				sizes, err := constantList(s, op, "static_sizes", "sizes", "packed_sizes")
				if err != nil {
					return nil, err
				}
				structured, ok := linalg.AsStructured(target)
				if !ok {
					return nil, transform.Silenceable(target, "%s is not a structured op", target.Name())
				}
				return nil, declined(target, registers.Vectorize(s.Rewriter(), structured, sizes, mostRepeated(op)))
			}}},
	},
	{
		Name: "transform.tinytile.split_k",
		Doc: "Shares the first reduction loop of each structured op among a number of threads, wherever that loop stands, and " +
			"merges their results. Returns the op on one part, and the merges. Silenceable where tile_reduction_using_forall is.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "parts", Type: transform.Param}},
		Results:  []payload.Slot{{Name: "part", Type: transform.OpHandle}, {Name: "merges", Type: transform.OpHandle}},
		Format:   "$target `into` $parts attr-dict `:` " + functionalSuffix,
		Impls:    []any{&takesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: splitK}},
	},
	{
		Name: "transform.tinytile.online_softmax",
		Doc: "Rewrites each contraction with a softmax along its reduction, spelled as any chain of elementwise ops and reductions, " +
			"into flash attention: an scf.forall over blocks of queries that goes through blocks of keys, computing the scores as " +
			"it needs them. Returns the scf.forall. Silenceable if the op is not such a contraction.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, sizesSlot("blocks")},
		Attrs:    []payload.AttrSlot{listAttr("static_blocks")},
		Results:  oneResult,
		Format:   "$target `blocks` custom<DynamicIndexList>($blocks, $static_blocks) attr-dict `:` " + functionalSuffix,
		Impls: []any{&takesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true,
			Each: func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
				blocks, err := constantList(s, op, "static_blocks", "blocks", "")
				if err != nil {
					return nil, err
				}
				product, ok := linalg.AsStructured(target)
				if !ok || len(blocks) != 2 || slices.Min(blocks) < 1 {
					return nil, transform.Silenceable(target,
						"it takes a structured op and two positive sizes, for the queries and the keys, not %s and %v",
						target.Name(), blocks)
				}
				loop, err := attention.Rewrite(s.Rewriter(), product, blocks[0], blocks[1])
				return bind(loop), declined(target, err)
			}}},
	},
	{
		Name: "transform.tinytile.prefetch_next_block",
		Doc: "In each loop that reduces a subview and then reads it again, as a softmax does, makes the second pass prefetch the " +
			"next iteration's subview. Subviews of more than the given bytes are left alone. Silenceable if a target is not an scf " +
			"loop.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "most_bytes", Type: transform.Param}},
		Format:   "$target `up_to` $most_bytes attr-dict `:` type(operands)",
		Impls:    []any{prefetches(buffers.PrefetchNextBlock)},
	},
	{
		Name: "transform.tinytile.prefetch_next_panel",
		Doc: "In each loop whose iterations read one contiguous subview after another of an argument or global of at least " +
			"`least_bytes`, has the busiest accumulating loop prefetch the next subview, a little in each step. " +
			"Silenceable if a target is not an scf loop.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "least_bytes", Type: transform.Param}},
		Format:   "$target `least_bytes` $least_bytes attr-dict `:` type(operands)",
		Impls:    []any{prefetches(buffers.PrefetchNextPanel)},
	},
	{
		Name: "transform.tinytile.lower_custom_ops", Operands: targetOperand, Format: targetFormat,
		Doc: "Rewrites each op in the target that brings a lowering of its own, as an extension's op does.",
		Impls: []any{&transform.Semantics{WritesPayload: true, DropsLostOps: true,
			Each: func(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
				var ops []*payload.Op
				var patterns []*payload.Pattern
				seen := map[*payload.OpDef]bool{}
				target.Walk(func(op *payload.Op) {
					pattern := lowering.Of(op)
					if pattern == nil {
						return
					}
					ops = append(ops, op)
					if !seen[op.Def()] {
						seen[op.Def()] = true
						patterns = append(patterns, pattern)
					}
				})
				_, err := greedy.ApplyTo(s.Rewriter(), ops, greedy.NewSet(patterns), greedy.Config{Only: true})
				return nil, err
			}}},
	},
}

// prefetches is the meaning of a step on loops that takes a number of bytes.
func prefetches(insert func(*payload.Rewriter, scf.Loop, int64)) *transform.Semantics {
	return &transform.Semantics{WritesPayload: true, Each: func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
		bytes, err := singleNumbers(s, op.Operands()[1:])
		if err != nil {
			return nil, err
		}
		loop, ok := scf.AsLoop(target)
		if !ok {
			return nil, transform.Silenceable(target, "%s is not an scf.for, scf.forall or scf.parallel", target.Name())
		}
		insert(s.Rewriter(), loop, bytes[0])
		return nil, nil
	}}
}

func splitK(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	parts, err := singleNumbers(s, op.Operands()[1:])
	if err != nil {
		return nil, err
	}
	structured, ok := linalg.AsStructured(target)
	if !ok || structured.IsAllParallel() {
		return nil, transform.Silenceable(target, "it takes a structured op with a reduction loop")
	}
	loop := structured.LoopsOfKind(payload.Reduction)[0]
	threads := append(make([]payload.Mixed, loop), payload.Static(parts[0]))
	done, err := tiling.TileReduction(s.Rewriter(), target, []int64{int64(loop)},
		tiling.Options{Threads: threads, Form: tiling.StridedForall, Judge: legality.JudgedBy(s)})
	return []handles.Binding{handles.Ops(done.Op), handles.Ops(done.Merges...)}, declined(target, err)
}

// widestElement is in bytes.
func widestElement(s linalg.Structured) int64 {
	widest := 1
	for _, v := range s.Operands() {
		widest = max(widest, linalg.ElemOf(v).Width()/8)
	}
	return int64(widest)
}

func numberBindings(numbers ...int64) []handles.Binding {
	bindings := make([]handles.Binding, len(numbers))
	for i, n := range numbers {
		bindings[i] = handles.Ints(n)
	}
	return bindings
}

// singleNumbers reads parameters that each hold one integer.
func singleNumbers(s transform.State, params []*payload.Value) ([]int64, error) {
	numbers := make([]int64, len(params))
	for i, param := range params {
		list := payload.IntsOf(payload.Array(s.Params(param)...))
		if len(list) != 1 {
			return nil, transform.Silenceable(nil, "each parameter must hold one integer, but one holds %v", s.Params(param))
		}
		numbers[i] = list[0]
	}
	return numbers, nil
}

func leastResult(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	inputs, err := singleNumbers(s, op.Operands())
	if err != nil {
		return nil, err
	}
	var results []int64
	m := op.Map("map")
	for _, e := range m.Results() {
		n, ok := e.Eval(inputs[:m.NumDims()], inputs[m.NumDims():])
		results = append(results, n)
		if !ok {
			return nil, transform.Silenceable(nil, "%v overflows or divides by zero, for %v", e, inputs)
		}
	}
	return numberBindings(max(slices.Min(results), 1)), nil
}

// mostRepeated is not the attribute's Default, which would show in the generic form and so change the digest in tuning logs.
func mostRepeated(op *payload.Op) int64 {
	if op.HasAttr("most_repeated") {
		return op.Int("most_repeated")
	}
	return defaultRepeatedOps
}

// withRoles serves an op that takes one structured op, and then parameters of one integer each.
func withRoles(use func(linalg.Structured, registers.Roles, []int64) []handles.Binding) func(transform.State,
	*payload.Op) ([]handles.Binding, error) {
	return func(s transform.State, op *payload.Op) ([]handles.Binding, error) {
		targets := s.Ops(op.Operand(0))
		switch {
		case len(targets) == 0:
			return make([]handles.Binding, op.NumResults()), nil
		case len(targets) > 1:
			return nil, transform.Silenceable(nil, "this step takes one structured op, but the handle has %d ops", len(targets))
		case !linalg.IsStructured(targets[0]):
			return nil, transform.Silenceable(targets[0], "this step takes one structured op, which %s is not", targets[0].Name())
		}
		numbers, err := singleNumbers(s, op.Operands()[1:])
		if err != nil {
			return nil, err
		}
		structured := linalg.Structured{Op: targets[0]}
		return use(structured, registers.RolesOf(structured), numbers), nil
	}
}
