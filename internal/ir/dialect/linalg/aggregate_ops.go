package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// The ops of this file pass destinations, but are not structured.

const relayoutFormat = "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos " +
	"`inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, " +
	"$static_inner_tiles) `into` $dest attr-dict `:` type($source) `->` type($dest)"

var (
	relayoutAttrs = []payload.AttrSlot{
		{Name: "outer_dims_perm", Kind: payload.DenseI64s, Optional: true, Default: payload.DenseArrayAttr{Elem: payload.I64}},
		{Name: "inner_dims_pos", Kind: payload.DenseI64s},
		{Name: "static_inner_tiles", Kind: payload.DenseI64s},
	}
	writesDest   = trait.DestinationPassing{Inits: "dest"}
	writesOutput = trait.DestinationPassing{Inits: "output"}
)

var packDef = payload.OpDef{
	Name: PackName,
	Doc:  "Lays a tensor out in tiles, which become its innermost dimensions. Partial tiles are filled with padding_value.",
	Operands: []payload.Slot{
		{Name: "source", Type: payload.RankedTensor}, {Name: "dest", Type: payload.RankedTensor},
		{Name: "padding_value", Arity: payload.Optional}, {Name: "inner_tiles", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Attrs:   relayoutAttrs,
	Results: []payload.Slot{{Name: "result", SameAs: "dest", Hint: "pack"}},
	Format:  "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? " + relayoutFormat,
	Effects: payload.Pure, Impls: []any{&writesDest, &trait.ShapesOfInits, &packSyntax},
	Verify: verifyRelayout, Fold: foldPack, Speculatable: relayoutSpeculatable,
}

var unpackDef = payload.OpDef{
	Name: UnpackName,
	Doc:  "Undoes linalg.pack, dropping the padding.",
	Operands: []payload.Slot{
		{Name: "source", Type: payload.RankedTensor}, {Name: "dest", Type: payload.RankedTensor},
		{Name: "inner_tiles", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Attrs:   relayoutAttrs,
	Results: []payload.Slot{{Name: "result", SameAs: "dest", Hint: "unpack"}},
	Format:  "$source " + relayoutFormat,
	Effects: payload.Pure, Impls: []any{&writesDest, &trait.ShapesOfInits, &unpackSyntax},
	Verify: verifyRelayout, Fold: foldPack, Speculatable: relayoutSpeculatable,
}

var softmaxDef = payload.OpDef{
	Name: SoftmaxName,
	Doc:  "Computes exp(x - max) / sum(exp(x - max)) along one dimension.",
	Operands: []payload.Slot{
		{Name: "input", Type: tensorOrMemRef, Access: payload.Reads},
		{Name: "output", Type: tensorOrMemRef, Access: payload.Reads | payload.Writes},
	},
	Attrs:   []payload.AttrSlot{{Name: "dimension", Kind: payload.Int64}},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Arity: payload.Variadic}},
	Format: "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` " +
		"`outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
	Effects: payload.SlotEffects, FoldInPlace: memref.FoldCasts,
	Impls: []any{&writesOutput, &trait.ShapeOfFirstOperand},
	Verify: func(op *payload.Op) error {
		input := op.Operand(0).Type()
		output := op.Operand(1).Type()
		if input.Elem() != output.Elem() || !payload.CompatibleShapes(input, output) {
			return op.Errorf("its input %v and its output %v must agree in shape and element type", input, output)
		}
		if dim := op.Int("dimension"); dim < 0 || dim >= int64(input.Rank()) {
			return op.Errorf("%v has no dimension %d", input, dim)
		}
		return verifyResults(op)
	},
}

// WinogradKind is the kind of the attribute F(m, r): the sizes of an output tile and of the filter.
var WinogradKind = &payload.AttrKind{Type: payload.I32, Cases: []string{"F_2_3", "F_4_3", "F_2_5"}}

// The Winograd transforms.
const (
	WinogradFilterName = "linalg.winograd_filter_transform"
	WinogradInputName  = "linalg.winograd_input_transform"
	WinogradOutputName = "linalg.winograd_output_transform"
)

// WinogradSizes returns m and r of an attribute of WinogradKind.
func WinogradSizes(fmr payload.Attr) (m, r int64) {
	name := WinogradKind.Keyword(fmr)
	return int64(name[2] - '0'), int64(name[4] - '0')
}

const winogradFormat = "`outs` `(` $output `:` type($output) `)` `->` type($result)"

var (
	rank4 = &payload.Constraint{Name: "a tensor of rank 4", Match: func(t *payload.Type) bool { return t.IsTensor() && t.Rank() == 4 }}
	rank6 = &payload.Constraint{Name: "a tensor of rank 6", Match: func(t *payload.Type) bool { return t.IsTensor() && t.Rank() == 6 }}

	winogradAttrs  = []payload.AttrSlot{{Name: "fmr", Kind: WinogradKind}}
	winogradResult = []payload.Slot{{Name: "result", Type: payload.RankedTensor}}
	winogradImpls  = []any{&writesOutput}
)

var winogradFilterDef = payload.OpDef{
	Name:     WinogradFilterName,
	Doc:      "Takes an FHWC filter to the Winograd domain.",
	Operands: []payload.Slot{{Name: "filter", Type: rank4}, {Name: "output", Type: rank4}},
	Attrs:    winogradAttrs, Results: winogradResult, Impls: winogradImpls,
	Format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $filter `:` type($filter) `)` " + winogradFormat,
	Verify: func(op *payload.Op) error {
		m, r := WinogradSizes(op.Attr("fmr"))
		filter := op.Operand(0).Type().Shape()
		window := filter[1:3]
		if slices.ContainsFunc(window, func(size int64) bool { return size != r && size != 1 }) || !slices.Contains(window, r) {
			return op.Errorf("the filter's window is %v, and must be %d by %d, or %d by 1 either way", window, r, r, r)
		}
		transformed := func(size int64) int64 {
			if size == r {
				return m + r - 1
			}
			return 1
		}
		return verifyWinograd(op, transformed(window[0]), transformed(window[1]), filter[3], filter[0])
	},
}

var winogradInputDef = payload.OpDef{
	Name:     WinogradInputName,
	Doc:      "Takes the tiles of an NHWC image to the Winograd domain.",
	Operands: []payload.Slot{{Name: "input", Type: rank4}, {Name: "output", Type: rank6}},
	Attrs:    winogradAttrs, Results: winogradResult, Impls: winogradImpls,
	Format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)` " + winogradFormat,
	Verify: func(op *payload.Op) error {
		m, r := WinogradSizes(op.Attr("fmr"))
		input := op.Operand(0).Type().Shape()
		want := []int64{m + r - 1, m + r - 1, payload.Dynamic, payload.Dynamic, input[0], input[3]}
		for i, size := range input[1:3] {
			switch {
			case size == payload.Dynamic:
			case op.Operand(1).Type().Dim(i) == 1:
				want[i] = 1
				want[i+2] = size
			default:
				want[i+2] = (size - (r - 1)) / m
			}
		}
		return verifyWinograd(op, want...)
	},
}

var winogradOutputDef = payload.OpDef{
	Name:     WinogradOutputName,
	Doc:      "Takes tiles from the Winograd domain, and adds them to an NHWF image.",
	Operands: []payload.Slot{{Name: "value", Type: rank6}, {Name: "output", Type: rank4}},
	Attrs:    winogradAttrs, Results: winogradResult, Impls: winogradImpls,
	Format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $value `:` type($value) `)` " + winogradFormat,
	Verify: func(op *payload.Op) error {
		m, r := WinogradSizes(op.Attr("fmr"))
		value := op.Operand(0).Type().Shape()
		want := []int64{value[4], payload.Dynamic, payload.Dynamic, value[5]}
		for i, size := range value[:2] {
			switch {
			case size == payload.Dynamic || value[i+2] == payload.Dynamic:
			case size == 1:
				want[i+1] = value[i+2]
			case size == m+r-1:
				want[i+1] = m * value[i+2]
			default:
				return op.Errorf("dimension %d of its input is %d, and must be %d or 1", i, size, m+r-1)
			}
		}
		return verifyWinograd(op, want...)
	},
}

func verifyWinograd(op *payload.Op, shape ...int64) error {
	want := payload.TensorOf(shape, op.Operand(0).Type().Elem())
	output := op.Operand(1).Type()
	if want.Elem() != output.Elem() || !payload.CompatibleShapes(want, output) {
		return op.Errorf("its output is %v, but its input gives %v", output, want)
	}
	return verifyResults(op)
}
