package builtin

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/pack"
	"github.com/tinytile/tinytile/transform/internal/structured/pad"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

var (
	paddingValuesAttr = payload.AttrSlot{Name: "padding_values", Kind: payload.AnyArray, Default: payload.EmptyArray}
	transposeByAttr   = payload.AttrSlot{Name: "transpose", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}}
)

const transposeByFormat = "(`,` `transpose` `by` $transpose^)? attr-dict `:` functional-type(operands, results)"

var padOps = []*payload.OpDef{
	{
		Name: "transform.structured.pad",
		Doc: "Pads the listed loops of each target to a static bound of their extent, rounded up to a multiple, " +
			"and slices the results back. Silenceable if an extent has no bound, or if the padding would reach the result.",
		Operands: []payload.Slot{
			{Name: "target", Type: transform.OpHandle},
			{Name: "pad_to_multiple_of", Type: transform.OpHandleOrParam, Arity: payload.Variadic},
		},
		Attrs: []payload.AttrSlot{
			{Name: "padding_values", Kind: payload.AnyArray, Default: payload.EmptyArray},
			{Name: "padding_dimensions", Kind: payload.IntList, Default: payload.EmptyArray},
			listAttr("static_pad_to_multiple_of"),
			{Name: "nofold_flags", Kind: payload.IntList, Default: payload.EmptyArray},
			{Name: "pack_paddings", Kind: payload.IntList, Optional: true},
			{Name: "transpose_paddings", Kind: shaped.ReassociationKind, Default: payload.EmptyArray},
			{Name: "copy_back_op", Kind: payload.AnyString, Default: payload.StringAttr(pad.CopyMaterialize)},
			{Name: "use_prescribed_tensor_shapes", Kind: payload.Unit},
		},
		Results: []payload.Slot{
			{Name: "padded", Type: transform.OpHandle}, {Name: "pad", Type: transform.OpHandle}, {Name: "copy", Type: transform.OpHandle},
		},
		Format: "$target (`pad_to_multiple_of` custom<DynamicIndexList>($pad_to_multiple_of, $static_pad_to_multiple_of)^)? " +
			"(`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)? attr-dict `:` functional-type(operands, results)",
		Verify: verifyPad,
		Impls:  []any{&pads, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: applyPad}},
	},
	{
		Name: "transform.structured.pad_tiling_interface",
		Doc: "Pads each loop of each target whose padding size is not 0 to that extent or, with pad_to_multiple_of, " +
			"to its next multiple. Silenceable if the padding would reach the result.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, sizesSlot("padding_sizes")},
		Attrs:    []payload.AttrSlot{paddingValuesAttr, listAttr("static_padding_sizes"), {Name: "pad_to_multiple_of", Kind: payload.Unit}},
		Results:  []payload.Slot{{Name: "padded", Type: transform.OpHandle}, {Name: "pad", Type: transform.OpHandle}},
		Format: "$target `to` (`padding_sizes` custom<DynamicIndexList>($padding_sizes, $static_padding_sizes)^)? " +
			"(`pad_to_multiple_of` $pad_to_multiple_of^)? attr-dict `:` functional-type(operands, results)",
		Impls: []any{&replacesTileable, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: padLoops}},
	},
	{
		Name: "transform.structured.hoist_pad", Operands: targetOperand, Results: oneResult,
		Doc: "Computes each target tensor.pad ahead of some enclosing scf.for loops, for all their iterations, " +
			"and returns the hoisted pad. Silenceable unless it pads, with a constant, " +
			"a slice of a tensor that the loops leave alone or update in one place.",
		Attrs:  []payload.AttrSlot{{Name: "num_loops", Kind: payload.Int64}, transposeByAttr},
		Format: "$target `by` $num_loops `loops` " + transposeByFormat,
		Verify: func(op *payload.Op) error { return verifyPermutations(op, "transpose") },
		Impls:  []any{&hoistsPad, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: hoistPad}},
	},
	{
		Name: "transform.structured.hoist_pad.build_packing_loop_nest", Results: oneResult,
		Doc: "Builds only the loops that hoist_pad would put before a loop, and returns the outermost. " +
			"It fails definitely where hoist_pad does not apply.",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "loop", Type: transform.OpHandle}},
		Attrs:    []payload.AttrSlot{transposeByAttr},
		Format:   "$target `above` $loop " + transposeByFormat,
		Verify:   func(op *payload.Op) error { return verifyPermutations(op, "transpose") },
		Impls:    []any{&transform.Semantics{WritesPayload: true, Apply: buildPackingLoops}},
	},
}

// formerMultiples reads pad_to_multiple_of as the attribute that it was before MLIR 19.
func formerMultiples(op *payload.Op) []int64 { return payload.IntsOf(op.Attr("pad_to_multiple_of")) }

func verifyPad(op *payload.Op) error {
	loops := op.Ints("padding_dimensions")
	multiples := append(op.Ints("static_pad_to_multiple_of"), formerMultiples(op)...)
	switch how := op.Text("copy_back_op"); {
	case slices.ContainsFunc(op.Ints("nofold_flags"), func(flag int64) bool { return flag != 0 && flag != 1 }):
		return op.Errorf("nofold_flags is %v, and may hold only 0 and 1", op.Attr("nofold_flags"))
	case slices.ContainsFunc(loops, func(loop int64) bool { return loop < 0 }):
		return op.Errorf("padding_dimensions is %v, and must not be negative", op.Attr("padding_dimensions"))
	case len(multiples) > 0 && len(multiples) != len(loops):
		return op.Errorf("pad_to_multiple_of has %d entries, and needs one for each of the %d padding_dimensions", len(multiples),
			len(loops))
	case how != pad.CopyNone && how != pad.CopyLinalg && how != pad.CopyMaterialize:
		return op.Errorf("copy_back_op is %q, and must be %q, %q or %q", how, pad.CopyMaterialize, pad.CopyLinalg, pad.CopyNone)
	}
	for _, list := range op.Elems("transpose_paddings") {
		if order := payload.IntsOf(list); !linalg.IsPermutation(order, len(order)) {
			return op.Errorf("transpose_paddings holds %v, which is not a permutation", list)
		}
	}
	return nil
}

// paddingValues reads the padding of each operand. A string is read as a number of the element type.
func paddingValues(op *payload.Op, target linalg.Structured) ([]payload.Attr, error) {
	values := slices.Clone(op.Elems("padding_values"))
	values = values[:min(len(values), target.NumOperands())]
	for i, value := range values {
		elem := target.Operand(i).Type().Elem()
		if text, ok := value.(payload.StringAttr); ok {
			values[i] = parseElement(string(text), elem)
		}
		if !arith.IsPoison(value) && !isElement(values[i], elem) {
			return nil, transform.Definite(target.Op, "padding value %d is %v, but that operand has elements of %v", i, value, elem)
		}
	}
	return values, nil
}

// parseElement reads a number, which may lack its type. It returns nil for anything else.
func parseElement(text string, elem *payload.Type) payload.Attr {
	value, _ := grammar.ParseAttr(text + " : " + elem.String())
	if value == nil {
		value, _ = grammar.ParseAttr(text)
	}
	return value
}

// isElement reports whether a value is of a type. A complex number is the array of its two parts.
func isElement(value payload.Attr, elem *payload.Type) bool {
	array, isArray := value.(*payload.ArrayAttr)
	if !isArray || !elem.IsComplex() {
		return payload.TypeOfAttr(value) == elem
	}
	parts := array.Elems()
	return len(parts) == 2 && payload.TypeOfAttr(parts[0]) == elem.Part() && payload.TypeOfAttr(parts[1]) == elem.Part()
}

func flags(numbers []int64) []bool {
	set := make([]bool, len(numbers))
	for i, n := range numbers {
		set[i] = n != 0
	}
	return set
}

func applyPad(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	structured, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	o := pad.Options{
		Loops: op.Ints("padding_dimensions"), NoFold: flags(op.Ints("nofold_flags")),
		OwnSizes: op.Flag("use_prescribed_tensor_shapes"), CopyBack: op.Text("copy_back_op"),
	}
	if len(o.NoFold) == 0 { // Its name before MLIR 20.
		o.NoFold = flags(op.Ints("pack_paddings"))
	}
	if o.Multiples, err = constantList(s, op, "static_pad_to_multiple_of", "pad_to_multiple_of", ""); err != nil {
		return nil, err
	}
	if former := formerMultiples(op); len(former) > 0 {
		o.Multiples = former
	}
	if len(op.Elems("transpose_paddings")) > 0 {
		s.Warn(target, "transpose_paddings has no effect here; give the permutation to hoist_pad")
	}
	if len(o.Multiples) == 0 {
		o.Multiples = slices.Repeat([]int64{1}, len(o.Loops))
	}
	if slices.ContainsFunc(o.Multiples, func(n int64) bool { return n < 1 || n > math.MaxInt32 }) {
		return nil, transform.Silenceable(target, "pad_to_multiple_of is %v, and each entry must be from 1 to %d", o.Multiples,
			math.MaxInt32)
	}
	if o.Values, err = paddingValues(op, structured); err != nil {
		return nil, err
	}
	made, err := pad.Pad(s.Rewriter(), structured, o, legality.JudgedBy(s))
	return append(bind(made.Op.Op), handles.Ops(made.Pads...), handles.Ops(made.Copies...)), declined(target, err)
}

func padLoops(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	structured, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	sizes, err := sizeList(s, op, "static_padding_sizes", "padding_sizes", "")
	if err != nil {
		return nil, err
	}
	if sizes, err = tiling.CheckSizes("padding size", sizes, target, structured.NumLoops()); err != nil {
		return nil, declined(target, err)
	}
	values, err := paddingValues(op, structured)
	if err != nil {
		return nil, err
	}
	made, err := pad.PadLoops(s.Rewriter(), structured, sizes, op.Flag("pad_to_multiple_of"), values, legality.JudgedBy(s))
	return append(bind(made.Op.Op), handles.Ops(made.Pads...)), declined(target, err)
}

func hoistPad(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	padOp, ok := payload.As[tensor.PadOp](target)
	if !ok {
		return nil, transform.Silenceable(target, "hoist_pad needs a tensor.pad, not %s", target.Name())
	}
	loop := pack.EnclosingFor(target, op.Int("num_loops"))
	if loop == nil {
		return nil, transform.Silenceable(target, "there is no scf.for directly around the pad among the %d loops to hoist it from",
			op.Int("num_loops"))
	}
	hoisted, err := pack.HoistPad(s.Rewriter(), padOp, loop, op.Ints("transpose"))
	return bind(hoisted), declined(target, err)
}

func buildPackingLoops(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	target, err := soleOp(s, op.Operand(0))
	if err != nil {
		return nil, err
	}
	loop, err := soleOp(s, op.Operand(1))
	if err != nil {
		return nil, err
	}
	padOp, ok := payload.As[tensor.PadOp](target)
	switch {
	case !ok:
		return nil, transform.Definite(target, "this step needs a tensor.pad, not %s", target.Name())
	case !loop.Is(scf.ForName):
		return nil, transform.Definite(loop, "this step needs an scf.for, not %s", loop.Name())
	case !loop.Contains(target):
		return nil, transform.Definite(target, "the tensor.pad is not inside the loop")
	}
	packed, err := pack.PackPads(s.Rewriter(), padOp, loop, op.Ints("transpose"))
	outermost := packed.Pad
	if len(packed.Loops) > 0 {
		outermost = packed.Loops[0]
	}
	return bind(outermost), fatal(target, err)
}
