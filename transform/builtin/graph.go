package builtin

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/constants"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/structured/layout"
	"github.com/tinytile/tinytile/transform/internal/structured/pack"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

var targetAndNumber = []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "number", Type: transform.Param}}

// numberFormat is that of a step with no results, on a handle and a parameter that a keyword introduces.
func numberFormat(keyword string) string {
	return "$target `" + keyword + "` $number attr-dict `:` type(operands)"
}

// graphOps prepare a whole graph of ops for tiling: its shapes, layouts, element types and constants.
var graphOps = []*payload.OpDef{
	{
		Name: "transform.tinytile.dissolve_reshapes", Operands: targetAndNumber, Format: numberFormat("least_run"),
		Doc: "In each target, takes the reshapes out from between structured ops on tensors, so that they can be fused and tiled " +
			"together: it drops dimensions of size 1, and splits the loops of the ops beside any other reshape. A reshape stays " +
			"if it would leave a reduction or the lanes with runs of fewer than `least_run` elements, unless it follows an op " +
			"that decodes narrower elements. Results that nothing uses are no longer computed.",
		Impls: []any{&transform.Semantics{WritesPayload: true, DropsLostOps: true, Each: dissolveReshapes}},
	},
	{
		Name: "transform.tinytile.fold_moves", Operands: targetOperand, Format: targetFormat,
		Doc: "Makes the structured ops of the handle read through the transposes, broadcasts and copies among them, which then need " +
			"no tensor of their own. A product does so for its shared input, and for the other if that stays contiguous along a " +
			"reduction. A reduction that reads an input too seldom to be a product also decodes it from narrower elements as it " +
			"reads. Other ops are passed over.",
		Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: foldMoves}},
	},
	{
		Name: "transform.tinytile.channels_last", Operands: targetOperand, Format: targetFormat,
		Doc: "Makes each convolution or pooling of the handle work on images whose channels are contiguous, and carries that layout " +
			"on through the pads, slices, concatenations and structured ops that follow, so that transposes remain only where it " +
			"begins and ends. An op that has that layout, or is on memrefs, stays as it is. Silenceable if a target has no sliding window.",
		Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: channelsLast}},
	},
	{
		Name: "transform.tinytile.align_inputs", Operands: targetAndNumber, Format: numberFormat("least_reads"),
		Doc: "Transposes the small inputs of each structured op, whose elements are each read at least `least_reads` times, to be " +
			"contiguous along the loop that suits its other operands best as lanes. Products, which pack instead, stay as they are.",
		Impls: []any{rewritesWithNumber(func(rw *payload.Rewriter, s linalg.Structured, reads int64) error {
			layout.AlignInputs(rw, s, reads)
			return nil
		})},
	},
	{
		Name: "transform.tinytile.hoist_invariants", Operands: targetAndNumber, Format: numberFormat("least_repeats"),
		Doc: "Moves to ops of their own the divisions and math functions in each static linalg.generic on tensors that depend " +
			"on only some of its loops, and so would be repeated at least `least_repeats` times.",
		Impls: []any{rewritesWithNumber(func(rw *payload.Rewriter, s linalg.Structured, repeats int64) error {
			elementwise.HoistInvariants(rw, s, repeats)
			return nil
		})},
	},
	{
		Name: "transform.tinytile.widen_inputs", Operands: targetOperand, Format: targetFormat,
		Doc: "Where the body of a structured op begins by converting an input tensor to a wider type, moves that to an op of " +
			"its own, so that each element is converted once.",
		Impls: []any{rewritesWithNumber(func(rw *payload.Rewriter, s linalg.Structured, _ int64) error {
			layout.WidenInputs(rw, s)
			return nil
		})},
	},
	{
		Name: "transform.tinytile.pair_products", Operands: targetOperand, Format: targetFormat,
		Doc: "Gives each product of narrow integers the form of a dot-product instruction: inputs of 16 bits, and a last loop over " +
			"two neighbours along the reduction, of which transform.tinytile.vectorize_loops makes a vector.contract. Zeros fill " +
			"up an odd extent. Silenceable unless it sums in 32 bits, on tensors, along a loop of static extent.",
		Impls: []any{rewritesWithNumber(func(rw *payload.Rewriter, s linalg.Structured, _ int64) error {
			return layout.PairProducts(rw, s)
		})},
	},
	{
		Name: "transform.tinytile.quad_products", Operands: targetOperand, Format: targetFormat,
		Doc: "Like transform.tinytile.pair_products, for the instruction that multiplies four unsigned bytes by four signed ones. If " +
			"both inputs are of one kind, it flips the top bit of the shared input and makes up for that in the init, which is exact. " +
			"Silenceable unless the op sums products of bytes in 32 bits, on tensors, along a loop of static extent.",
		Impls: []any{rewritesWithNumber(func(rw *payload.Rewriter, s linalg.Structured, _ int64) error {
			return layout.QuadProducts(rw, s)
		})},
	},
	{
		Name: "transform.tinytile.fold_constants", Operands: targetAndNumber, Format: numberFormat("most_growth"),
		Doc: "Replaces by a constant each elementwise op of the handle, in order, whose inputs are constants, dense resources or " +
			"reshapes of them, unless the result would take over `most_growth` times their bytes. Other structured ops stay.",
		Impls: []any{rewritesWithNumber(func(rw *payload.Rewriter, s linalg.Structured, growth int64) error {
			constants.Fold(rw, s, min(growth, registers.Unbounded))
			return nil
		})},
	},
	{
		Name: "transform.tinytile.pack_constant", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc: "For each tile of a product, lays out at build time the constant of which its shared input is a slice: in contiguous " +
			"panels as wide as the tile, in the order in which a register tile reads them. Returns the op. Silenceable if that " +
			"input is no such slice, or the tiles do not start at multiples of their width.",
		Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: packConstant}},
	},
	{
		Name: "transform.tinytile.pack_shared", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc: "Copies the shared input of each product to a contiguous buffer just before it, in the order in which a register tile " +
			"reads it. An elementwise op that computes the input there, only for it, is done in that copy. Returns the op. " +
			"Silenceable if the op is no product, and where transform.tinytile.pack_operand is.",
		Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: packShared}},
	},
	{
		Name: "transform.tinytile.pad_in_place", Operands: targetOperand, Format: targetFormat,
		Doc: "Replaces each tensor.pad by a tensor of which only the borders are filled, and has the op or scf.forall that computes " +
			"the source write straight into its interior. Any other source is copied there, tile by tile if a loop reads it so. " +
			"Silenceable unless the sizes and amounts are static, the value is a constant, and there is no `nofold`.",
		Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true,
			Each: func(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
				pad, ok := payload.As[tensor.PadOp](target)
				if !ok {
					return nil, transform.Silenceable(target, "%s is not a tensor.pad", target.Name())
				}
				return nil, declined(target, layout.PadInPlace(s.Rewriter(), pad))
			}}},
	},
	{
		Name: "transform.tinytile.vectorize_search", Operands: targetAndNumber, Format: numberFormat("block"),
		Doc: "Replaces each reduction that only chooses among values, as an argmax does, by loops that test `block` elements at a " +
			"time in vectors, and go through them in order only if they may change the result. Ties and NaNs come out as before. " +
			"Silenceable unless it is on tensors, has one contiguous reduction, and yields selects and extrema of its inits.",
		Impls: []any{rewritesWithNumber(registers.VectorizeSearch)},
	},
}

// rewritesWithNumber is the meaning of a step that consumes structured ops, and takes at most one parameter.
func rewritesWithNumber(rewrite func(*payload.Rewriter, linalg.Structured, int64) error) *transform.Semantics {
	return &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true,
		Apply: func(s transform.State, op *payload.Op) ([]handles.Binding, error) {
			numbers, err := singleNumbers(s, op.Operands()[1:])
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, 0)
			var failure error
			for _, target := range s.Ops(op.Operand(0)) {
				if target.IsErased() { // It fed only an earlier target.
					continue
				}
				structured, err := structuredTarget(target)
				if err == nil {
					err = declined(target, rewrite(s.Rewriter(), structured, numbers[0]))
				}
				failure = cmp.Or(failure, err)
			}
			return nil, failure
		}}
}

func dissolveReshapes(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	least, err := singleNumbers(s, op.Operands()[1:])
	if err != nil {
		return nil, err
	}
	mayCut := func(beside linalg.Structured, loop int, innermost int64) bool {
		isLong := innermost == payload.Dynamic || innermost >= least[0]
		return isLong || beside.Loops()[loop] == payload.Parallel && loop != registers.RolesOf(beside).Lanes
	}
	var graph []*payload.Op
	target.Walk(func(inner *payload.Op) {
		if inner != target && (linalg.IsStructured(inner) || inner.Dialect() == "tensor") {
			graph = append(graph, inner)
		}
	})
	_, err = greedy.ApplyTo(s.Rewriter(), graph, greedy.NewSet(elementwise.DissolvePatterns(mayCut)), greedy.Config{})
	return nil, err
}

// isFreeToReadThrough allows a producer that only moves data, unless a product would then have to gather its rows;
// and one that decodes what a reduction reads only a few times.
func isFreeToReadThrough(use *payload.Use) bool {
	producer, isProducer := linalg.AsStructured(use.Value().Op())
	consumer, isConsumer := linalg.AsStructured(use.Owner())
	if !isProducer || !isConsumer || !producer.IsAllParallel() || !producer.InitMap(0).IsPermutation() {
		return false
	}
	roles := registers.RolesOf(consumer)
	switch {
	case !producer.Forwards():
		return roles.IsStreamed(use.Index()) && elementwise.SingleUse(use) && elementwise.IsDecoded(use.Value())
	case roles.Shared < 0:
		return true
	}
	loops, direct := producer.Maps()[0].Compose(producer.InitMap(0).Inverse()).Compose(consumer.Maps()[use.Index()]).Projection()
	if !direct {
		return false
	}
	if use.Index() == roles.Shared {
		return slices.Contains(loops, roles.Lanes)
	}
	return slices.Contains(loops, roles.Rows) && consumer.Loops()[loops[len(loops)-1]] == payload.Reduction
}

func foldMoves(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := slices.DeleteFunc(s.Ops(op.Operand(0)), func(target *payload.Op) bool {
		structured, ok := linalg.AsStructured(target)
		return !ok || !structured.OnTensors()
	})
	_, err := elementwise.Chosen(s.Rewriter(), targets, false, isFreeToReadThrough)
	return nil, err
}

func channelsLast(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	for _, target := range targets {
		structured, err := structuredTarget(target)
		if err != nil {
			return nil, err
		}
		if _, slides := structured.ConvolutionDims(); !slides {
			return nil, transform.Silenceable(target, "%s is not a convolution or pooling: no window slides over its first input",
				target.Name())
		}
	}
	layout.ChannelsLast(s.Rewriter(), targets)
	return nil, nil
}

var errNoProduct = errors.New("it is no product: no input has vectors that serve several rows")

func packConstant(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(product linalg.Structured) (linalg.Structured, error) {
		r := registers.RolesOf(product)
		if r.Shared < 0 || product.Maps()[r.Shared].ResultOfDim(r.Lanes) < 0 {
			return product, errNoProduct
		}
		return constants.Pack(s.Rewriter(), product, r.Shared, product.Maps()[r.Shared].ResultOfDim(r.Lanes), r.ReadingOrder(r.Shared))
	})
}

func packShared(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(product linalg.Structured) (linalg.Structured, error) {
		r := registers.RolesOf(product)
		if r.Shared < 0 {
			return product, errNoProduct
		}
		how := pack.OperandPacking{Operand: r.Shared, At: target.Parent(), Order: r.ReadingOrder(r.Shared), NoPadding: true}
		packed, err := pack.PackOperand(s.Rewriter(), product, how, legality.JudgedBy(s))
		if err != nil {
			return product, err
		}
		if source := packed.Copy.Operand(0); linalg.IsStructured(source.Op()) && source.Op().Block() == packed.Copy.Block() {
			_, err = elementwise.Chosen(s.Rewriter(), []*payload.Op{source.Op(), packed.Copy}, false, elementwise.SingleUse)
		}
		return packed.Op, err
	})
}
