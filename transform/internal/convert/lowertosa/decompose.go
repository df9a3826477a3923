package lowertosa

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

func (l *lowering) zeros(elem *payload.Type, count int64) value {
	return tosa.Constant(l.Builder, arith.Zero(payload.TensorOf([]int64{count}, elem)))
}

// padded pads the height and the width of a tensor of rank 4.
func (l *lowering) padded(v, filler value, top, bottom, left, right int64) value {
	return tosa.Build(l.Builder, "tosa.pad", v.Type().Elem(),
		values{v, tosa.Shape(l.Builder, 0, 0, top, bottom, left, right, 0, 0), filler})
}

func (l *lowering) plusBias(v value) value {
	return tosa.Build(l.Builder, "tosa.add", v.Type().Elem(), values{v, tosa.Reshape(l.Builder, l.in[2], 1, 1, 1, l.in[2].Type().Dim(0))})
}

// convolveFlipped is a tosa.conv2d with unit strides, whose window is turned around.
func (l *lowering) convolveFlipped(input, weight, bias value, pad []int64) value {
	for _, axis := range []int64{1, 2} {
		weight = tosa.Build(l.Builder, "tosa.reverse", weight.Type().Elem(), values{weight},
			payload.NamedAttr{Name: "axis", Value: payload.Int(payload.I32, axis)})
	}
	ones := payload.I64s([]int64{1, 1})
	return tosa.Build(l.Builder, "tosa.conv2d", l.result.Elem(), values{input, weight, bias, l.in[3], l.in[4]}, []payload.NamedAttr{
		{Name: "pad", Value: payload.I64s(pad)}, {Name: "stride", Value: ones},
		{Name: "dilation", Value: ones}, {Name: "acc_type", Value: l.op.Attr("acc_type")},
	}...)
}

// transposedConvolution is an ordinary one with a filter for each phase of the strides, whose results are interleaved.
//
// An output at position stride*q + phase only meets the taps whose positions are equal to phase, modulo the stride.
// So the filter splits into one smaller filter for each phase, and no product with an inserted zero is computed.
//
//	transpose_conv(x, w) => crop(interleave(conv(pad(x), reverse(w by phase)))) + bias
func transposedConvolution(l *lowering) (value, error) {
	input := l.in[0]
	weight := l.in[1]
	stride := l.op.Ints("stride")
	outPad := l.op.Ints("out_pad")
	if !weight.Type().IsStatic() || shaped.NumDynamic(input.Type().Shape()[1:3]) > 0 {
		return nil, errors.New("the weights, the height and the width must be static")
	}
	if l.unsigned() || isUnsigned(l.op.Operand(1)) {
		return nil, errors.New("its integers must be signed")
	}
	filters := weight.Type().Dim(0)
	height := weight.Type().Dim(1)
	width := weight.Type().Dim(2)
	channels := weight.Type().Dim(3)
	if slices.Max(stride) == 1 {
		return l.convolveFlipped(input, weight, l.in[2],
			[]int64{height - 1 + outPad[0], height - 1 + outPad[1], width - 1 + outPad[2], width - 1 + outPad[3]}), nil
	}
	b := l.Builder
	elem := l.result.Elem()
	phases := stride[0] * stride[1]
	rows := (height + stride[0] - 1) / stride[0]
	columns := (width + stride[1] - 1) / stride[1]
	weight = tosa.Reshape(b, l.padded(weight, l.in[4], 0, rows*stride[0]-height, 0, columns*stride[1]-width),
		filters, rows, stride[0], columns, stride[1], channels)
	weight = tosa.Reshape(b, tosa.Transpose(b, weight, 2, 4, 0, 1, 3, 5), phases*filters, rows, columns, channels)
	result := l.convolveFlipped(l.padded(input, l.in[3], rows-1, rows-1, columns-1, columns-1),
		weight, l.zeros(elem, phases*filters), make([]int64, 4))

	batch := result.Type().Dim(0)
	down := result.Type().Dim(1)
	across := result.Type().Dim(2)
	result = tosa.Transpose(b, tosa.Reshape(b, result, batch, down, across, stride[0], stride[1], filters), 0, 1, 3, 2, 4, 5)
	result = tosa.Reshape(b, result, batch, down*stride[0], across*stride[1], filters)

	// A negative out_pad crops, and a positive one adds zeros.
	wanted := tosa.RefinedType(l.op).Shape()
	starts := make([]int64, 4)
	sizes := slices.Clone(result.Type().Shape())
	amounts := make([]int64, 4)
	for i := range 2 {
		starts[1+i] = max(-outPad[2*i], 0)
		amounts[2*i] = max(outPad[2*i], 0)
		sizes[1+i] = min(sizes[1+i]-starts[1+i], wanted[1+i]-amounts[2*i])
		amounts[2*i+1] = wanted[1+i] - amounts[2*i] - sizes[1+i]
	}
	result = tosa.Build(b, "tosa.slice", elem, values{result, tosa.Shape(b, starts...), tosa.Shape(b, sizes...)})
	return l.plusBias(l.padded(result, l.zeros(elem, 1), amounts[0], amounts[1], amounts[2], amounts[3])), nil
}

// isPointwiseDepthwise reports whether op is a depthwise convolution of floats that only scales each channel.
func isPointwiseDepthwise(op *payload.Op) bool {
	if !op.Is("tosa.depthwise_conv2d") {
		return false
	}
	input := op.Operand(0).Type()
	weight := op.Operand(1).Type()
	return input.IsStatic() && weight.IsStatic() && weight.Dim(0)*weight.Dim(1) == 1 && slices.Max(op.Ints("stride")) == 1 &&
		input.Elem().IsFloat() && weight.Elem() == input.Elem() && op.Result(0).Type().Elem() == input.Elem()
}

func pointwiseDepthwise(l *lowering) (value, error) {
	b := l.Builder
	pad := l.op.Ints("pad")
	weight := l.in[1].Type()
	input := tosa.Reshape(b, l.in[0], append(slices.Clone(l.in[0].Type().Shape()), 1)...)
	if slices.Max(pad) > 0 {
		input = tosa.Build(b, "tosa.pad", weight.Elem(),
			values{input, tosa.Shape(b, slices.Concat([]int64{0, 0}, pad, make([]int64, 4))...), l.zeros(weight.Elem(), 1)})
	}
	product := tosa.Build(b, "tosa.mul", weight.Elem(),
		values{input, tosa.Reshape(b, l.in[1], 1, 1, 1, weight.Dim(2), weight.Dim(3)), l.zeros(payload.I8, 1)})
	return l.plusBias(tosa.Reshape(b, product, tosa.RefinedType(l.op).Shape()...)), nil
}
