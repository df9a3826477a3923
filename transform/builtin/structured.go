package builtin

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
	"github.com/tinytile/tinytile/transform/internal/structured/destination"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/structured/toloops"
)

const semiFunctionFormat = "$target attr-dict `:` custom<SemiFunctionType>(type($target), type($result), \"false\")"

var structuredOps = []*payload.OpDef{
	{
		Name: "transform.structured.generalize", Operands: targetOperand, Results: oneResult, Format: semiFunctionFormat,
		Doc:   "Replaces each named structured op by the linalg.generic that it stands for. Silenceable if a target is not structured.",
		Impls: []any{&semiFunctionSyntax, &generalizes, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: generalize}},
	},
	{
		Name: "transform.structured.specialize", Operands: targetOperand, Results: oneResult, Format: semiFunctionFormat,
		Doc: "Replaces each linalg.generic by the named op that computes the same. Silenceable if there is none.",
		Impls: []any{
			&rewritesStructured,
			&semiFunctionSyntax, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: specialize},
		},
	},
	{
		Name: "transform.structured.interchange", Operands: targetOperand, Results: oneResult,
		Doc: "Reorders the loops of each linalg.generic: loop i becomes the former loop iterator_interchange[i]. " +
			"Silenceable on any other op, or if the list has the wrong length.",
		Attrs: []payload.AttrSlot{listAttr("iterator_interchange")},
		Format: "$target (`iterator_interchange` `=` $iterator_interchange^)? attr-dict `:` " +
			"custom<SemiFunctionType>(type($target), type($result), \"false\")",
		Verify: func(op *payload.Op) error { return verifyPermutations(op, "iterator_interchange") },
		Impls: []any{
			&renewsGeneric,
			&semiFunctionSyntax, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: interchange},
		},
	},
	{
		Name: "transform.structured.decompose", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc: "Replaces each 2-D convolution or pooling whose window and output are 1 high, or 1 wide, by a 1-D one. " +
			"Silenceable on any other op.",
		Impls: []any{&rewritesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: decomposeWindow}},
	},
	{
		Name: "transform.structured.decompose_interface", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc:   "Replaces each linalg.softmax by structured ops, and returns the last. Silenceable on any other op.",
		Impls: []any{&replacesSoftmax, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: decomposeSoftmax}},
	},
	{
		Name: "transform.structured.split_reduction", Operands: targetOperand, Format: functionalFormat,
		Doc: "Splits the reduction loop of each target into a parallel loop and a shorter reduction, " +
			"and merges the partial results with a second op. " +
			"It fails definitely unless the loop is static, split_factor divides it and the body combines by one associative op.",
		Attrs: []payload.AttrSlot{
			{Name: "split_factor", Kind: payload.Int64, Default: payload.IntAttr{Type: payload.I64}},
			{Name: "insert_split_dimension", Kind: payload.Int64, Default: payload.IntAttr{Type: payload.I64}},
			{Name: "inner_parallel", Kind: payload.Unit}, {Name: "use_scaling_algorithm", Kind: payload.Unit},
			{Name: "use_alloc", Kind: payload.Unit},
		},
		Results: []payload.Slot{
			{Name: "init_or_alloc_op", Type: transform.OpHandle}, {Name: "fill_op", Type: transform.OpHandle},
			{Name: "split_linalg_op", Type: transform.OpHandle}, {Name: "combining_linalg_op", Type: transform.OpHandle},
		},
		Impls: []any{&replacesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: splitReduction}},
	},
	{
		Name: "transform.structured.convert_to_loops", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc:   "Replaces each structured op on memrefs by scf.for loops, which it returns. Silenceable on tensors.",
		Impls: []any{&lowersToLoops, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: convertToLoops}},
	},
	{
		Name: "transform.structured.rewrite_in_destination_passing_style", Operands: targetOperand, Results: oneResult,
		Format: functionalFormat,
		Doc: "Rewrites each tensor.pad, tensor.generate or tensor.from_elements as ops that write into a new tensor, " +
			"and returns the last. An op that has inits already is returned as it is. Silenceable on any other op.",
		Impls: []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: toDestinationPassing}},
	},
	{
		Name: "transform.structured.insert_slice_to_copy", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc:   "Turns the implicit copy of each slice insertion into a linalg.copy, and returns that. Silenceable on any other op.",
		Impls: []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: insertionToCopy}},
	},
	{
		Name: "transform.structured.linalg_copy_to_memref", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc:   "Replaces each linalg.copy between memrefs of one element type by a memref.copy. Silenceable on any other op.",
		Impls: []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: copyToMemRef}},
	},
	{
		Name: "transform.structured.eliminate_empty_tensors", Operands: targetOperand, Format: targetFormat,
		Doc: "Inside each target, replaces the tensor.empty behind an elementwise op's input by that op's init, " +
			"if the op does not read the init.",
		Impls: []any{&transform.Semantics{WritesPayload: true, Each: eliminateEmptyInputs}},
	},
	{
		Name: "transform.structured.replace", Operands: targetOperand, Results: oneResult,
		Doc:     "Replaces each target, which may have no operands, by a copy of the op in the region.",
		Regions: []payload.RegionSlot{{Name: "bodyRegion"}},
		Format:  "$target attr-dict-with-keyword regions `:` custom<SemiFunctionType>(type($target), type($result), \"false\")",
		Traits:  payload.Isolated | payload.NoTerminator | payload.GraphRegions,
		Verify: func(op *payload.Op) error {
			if only := op.Body().First(); only == nil || only.Next() != nil || !standsAlone(only) {
				return op.Errorf("its region must hold one op, which has no operands and uses no outer values")
			}
			return nil
		},
		Impls: []any{&semiFunctionSyntax, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: replaceByRegion}},
	},
}

// structuredTarget is the checked cast of a payload op, which fails silenceably.
func structuredTarget(target *payload.Op) (linalg.Structured, error) {
	op, ok := linalg.AsStructured(target)
	if !ok {
		return op, transform.Silenceable(target, "this step needs a structured linalg op, not %s", target.Name())
	}
	return op, nil
}

// onStructured applies a rewrite that gives one op for another, or changes nothing.
func onStructured(target *payload.Op, rewrite func(linalg.Structured) (linalg.Structured, error)) ([]handles.Binding, error) {
	op, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	if op, err = rewrite(op); err != nil {
		return nil, declined(target, err)
	}
	return bind(op.Op), nil
}

func verifyPermutations(op *payload.Op, names ...string) error {
	for _, name := range names {
		if list := op.Ints(name); !linalg.IsPermutation(list, len(list)) {
			return op.Errorf("%s is %v, and must be a permutation of 0 to %d", name, list, len(list)-1)
		}
	}
	return nil
}

func specialize(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(op linalg.Structured) (linalg.Structured, error) {
		if !op.Is(linalg.GenericName) {
			return op, nil
		}
		if special, ok := named.Specialize(s.Rewriter(), op); ok {
			return special, nil
		}
		return op, errors.New("no named op has the maps and the body of this linalg.generic")
	})
}

func interchange(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	generic, ok := linalg.AsGeneric(target)
	if !ok {
		return nil, transform.Silenceable(target, "only a linalg.generic can have its loops reordered, not %s", target.Name()).
			Helpf("apply transform.structured.generalize first")
	}
	if order := op.Ints("iterator_interchange"); len(order) > 0 {
		return bind(target), declined(target, named.Interchange(s.Rewriter(), generic, order, legality.JudgedBy(s)))
	}
	return bind(target), nil
}

func splitReduction(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	reduction, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	made, err := named.SplitReduction(s.Rewriter(), reduction, named.SplitOptions{
		Factor: op.Int("split_factor"), Position: op.Int("insert_split_dimension"),
		InnerParallel: op.Flag("inner_parallel"), Scaling: op.Flag("use_scaling_algorithm"), Alloc: op.Flag("use_alloc"),
	})
	return bind(made.Buffer, made.Fill, made.Partial, made.Merge), fatal(target, err)
}

func standsAlone(op *payload.Op) bool {
	return op.NumOperands() == 0 && (len(op.Regions()) == 0 || op.Has(payload.Isolated))
}

func replaceByRegion(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if err := refuseOwnSchedule(op, target); err != nil {
		return nil, err
	}
	pattern := op.Body().First()
	switch {
	case op.Contains(target):
		return bind(nil), nil
	case !standsAlone(target):
		return nil, transform.Definite(target, "only an op without operands or outer values can be replaced, not this %s", target.Name())
	case !slices.Equal(pattern.ResultTypes(), target.ResultTypes()):
		return nil, transform.Definite(target, "the replacement gives %v, but the target gives %v", pattern.ResultTypes(),
			target.ResultTypes())
	}
	replacement := s.Rewriter().Clone(pattern, nil)
	s.Rewriter().ReplaceOp(target, replacement)
	return bind(replacement), nil
}

func generalize(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(op linalg.Structured) (linalg.Structured, error) {
		return named.Generalize(s.Rewriter(), op), nil
	})
}

func decomposeWindow(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(op linalg.Structured) (linalg.Structured, error) {
		return named.DropUnitWindow(s.Rewriter(), op)
	})
}

func decomposeSoftmax(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if !target.Is(linalg.SoftmaxName) {
		return nil, transform.Silenceable(target, "only linalg.softmax decomposes into structured ops, not %s", target.Name())
	}
	last, err := named.DecomposeSoftmax(s.Rewriter(), target)
	return bind(last), declined(target, err)
}

func convertToLoops(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	op, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	nest, err := toloops.ToLoops(s.Rewriter(), op, toloops.ForLoops)
	return []handles.Binding{handles.Ops(nest...)}, declined(target, err)
}

func toDestinationPassing(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if trait.PassesDestinations(target) {
		return bind(target), nil
	}
	last, err := destination.ToDestinationPassing(s.Rewriter(), target)
	return bind(last), declined(target, err)
}

func insertionToCopy(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	insert, ok := tensor.AsInsertion(target)
	if !ok {
		return nil, transform.Silenceable(target, "this step needs a tensor.insert_slice or tensor.parallel_insert_slice, not %s",
			target.Name())
	}
	return bind(destination.InsertionToCopy(s.Rewriter(), insert)), nil
}

func copyToMemRef(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	copied, err := destination.CopyToMemRef(s.Rewriter(), linalg.Structured{Op: target})
	return bind(copied), declined(target, err)
}

func eliminateEmptyInputs(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return nil, declined(target, bufferize.EliminateEmptyInputs(s.Rewriter(), target))
}
