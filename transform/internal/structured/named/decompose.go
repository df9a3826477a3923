package named

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// DecomposeSoftmax replaces a linalg.softmax by a maximum, an exponential, a sum and a division, which it returns.
//
// Subtracting the maximum cancels in the quotient, and keeps the exponential from overflowing.
//
//	softmax(x) => e = exp(x - max(x)); e / sum(e)
func DecomposeSoftmax(rw *payload.Rewriter, op *payload.Op) (*payload.Op, error) {
	input := op.Operand(0)
	output := op.Operand(1)
	elem := input.Type().Elem()
	rank := input.Type().Rank()
	dim := int(op.Int("dimension"))
	if !elem.IsFloat() {
		return nil, fmt.Errorf("softmax needs floating-point elements, not %v", elem)
	}
	rw.InsertBefore(op)
	b := rw.Builder
	all := payload.IdentityMap(rank)
	row := payload.ProjectionMap(rank, slices.Delete(lists.Iota(0, rank), dim, dim+1))
	perRow := emit.Scratch(b, output.Type(), slices.Delete(shaped.Sizes(b, input), dim, dim+1))
	reduce := func(combiner string, v *payload.Value) *payload.Value {
		init := emit.Written(linalg.Fill(b, b.Constant(arith.Neutral(combiner, elem)), perRow))
		nest := linalg.Nest{
			Inputs: emit.Values(v), Inits: emit.Values(init), Maps: []*payload.AffineMap{all, row}, Loops: linalg.ParallelLoops(rank),
		}
		nest.Loops[dim] = payload.Reduction
		return emit.Written(nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
			return emit.Values(b.Value(combiner, args...))
		}))
	}
	combine := func(v, ofRow *payload.Value, body linalg.BodyFunc) linalg.Structured {
		return linalg.Nest{Inputs: emit.Values(v, ofRow), Inits: emit.Values(output),
			Maps: []*payload.AffineMap{all, row, all}, Loops: linalg.ParallelLoops(rank)}.Build(b, body)
	}
	powers := emit.Written(combine(input, reduce("arith.maxnumf", input), func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return emit.Values(b.Value("math.exp", b.Value("arith.subf", args[:2]...)))
	}))
	division := combine(powers, reduce("arith.addf", powers), func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return emit.Values(b.Value("arith.divf", args[:2]...))
	})
	if perRow.Type().IsMemRef() {
		memref.Dealloc(b, perRow)
	}
	rw.ReplaceOp(op, division.Op)
	return division.Op, nil
}

// DropUnitWindow replaces a 2-D convolution or pooling whose window and output are 1 high, or 1 wide, by a 1-D one.
func DropUnitWindow(rw *payload.Rewriter, s linalg.Structured) (linalg.Structured, error) {
	if err := emit.NeedTensors(s); err != nil {
		return s, err
	}
	dims, ok := s.ConvolutionDims()
	if !ok || len(dims.OutputImage) != 2 {
		return s, fmt.Errorf("this step needs a 2-D convolution or pooling, not %s", s.Name())
	}
	ranges := s.KnownRanges()
	maps := s.Maps()
	for _, index := range maps[0].Results() {
		unit := make([]bool, len(ranges))
		for loop := range unit {
			unit[loop] = index.Uses(payload.DimExpr(loop)) && ranges[loop] == 1
		}
		if index.Kind() == payload.AffineAdd && emit.UsesAny(index.LHS(), unit) && emit.UsesAny(index.RHS(), unit) {
			return dropLoops(rw, s, unit)
		}
	}
	return s, errors.New("neither the height nor the width is 1 in both the window and the output; tile them to 1 first")
}

// dropLoops removes loops of one iteration, and the dimensions that they index, if a named op is left.
func dropLoops(rw *payload.Rewriter, s linalg.Structured, unit []bool) (linalg.Structured, error) {
	nest := s.Nest()
	dropped := make([][]bool, s.NumOperands())
	nest.Loops = shaped.Kept(nest.Loops, unit)
	oldLoops := shaped.Restored(payload.IdentityMap(len(nest.Loops)).Results(), unit, payload.ConstExpr(0))
	for i, m := range nest.Maps {
		for _, index := range m.Results() {
			dropped[i] = append(dropped[i], emit.UsesAny(index, unit))
		}
		nest.Maps[i] = m.WithResults(shaped.Kept(m.Results(), dropped[i])...).Replace(oldLoops, nil, len(nest.Loops), 0)
	}
	name, attrs := nest.Recognize(rw.Context(), s.Body())
	if name == "" {
		return s, fmt.Errorf("no named op is the 1-D form of this %s", s.Name())
	}
	for i, steps := range attrs { // MLIR spells these strides and dilations as vectors.
		attrs[i].Value = payload.Dense(payload.VectorOf([]int64{1}, payload.I64), payload.Int(payload.I64, payload.IntsOf(steps.Value)[0]))
	}
	rw.InsertBefore(s.Op)
	operands := s.Operands()
	init := s.NumInputs()
	var slice shaped.Slice
	for i, operand := range operands {
		if !operand.Type().IsTensor() {
			continue
		}
		slice = shaped.Whole(shaped.Restored(shaped.Kept(shaped.Sizes(rw.Builder, operand), dropped[i]), dropped[i], payload.Static(1)))
		operands[i] = emit.SliceOf(rw.Builder, operand, slice, dropped[i])
	}
	reduced := linalg.Named(rw.Builder, name, operands[:init], operands[init:], attrs...)
	rw.Replace(s.Op, tensor.InsertSlice(rw.Builder, reduced.Result(0), s.Init(0), slice))
	return reduced, nil
}

// DropUnitMultiplier is the pattern that gives a depthwise convolution with one filter per channel its simpler name.
var DropUnitMultiplier = payload.Pattern{
	Name: "drop-unit-multiplier", Roots: []string{"linalg.depthwise_conv_2d_nhwc_hwcm", "linalg.depthwise_conv_2d_nhwc_hwcm_q"},
	Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		s := linalg.Structured{Op: op}
		if !s.OnTensors() || s.Operand(1).Type().Dim(3) != 1 || s.Init(0).Type().Dim(4) != 1 {
			return payload.NoMatch("its channel multiplier is not 1")
		}
		inputs := s.Inputs()
		groups := shaped.GroupsOfSizes(1, 1, 1, 2)
		inputs[1] = tensor.CollapseShape(rw.Builder, inputs[1], shaped.GroupsOfSizes(1, 1, 2))
		init := tensor.CollapseShape(rw.Builder, s.Init(0), groups)
		conv := linalg.Named(rw.Builder, strings.Replace(op.Name(), "hwcm", "hwc", 1), inputs, emit.Values(init), op.Attrs()...)
		rw.Replace(op, tensor.ExpandShape(rw.Builder, conv.Result(0), op.Result(0).Type(), groups, nil))
		return nil
	},
}
