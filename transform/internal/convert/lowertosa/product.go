package lowertosa

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// product makes a named contraction of x and y, or its quantized form if the op's last two operands, their zero points, call for it.
func (l *lowering) product(plain, quantized string, x, y, init value, attrs ...payload.NamedAttr) value {
	inputs := values{x, y}
	points := slices.Clone(l.in[len(l.in)-2:])
	if x.Type().Elem().IsFloat() {
		return linalg.Named(l.Builder, plain, inputs, values{init}, attrs...).Result(0)
	}
	sum := init.Type().Elem()
	for i, v := range inputs {
		if isUnsigned(l.op.Operand(i)) { // Named ops extend by the sign.
			inputs[i] = l.generic(values{v}, nil, l.empty(v.Type().WithElem(sum), l.sizesOf(v)), func(s scalars, x values) value {
				return s.extend(sum, x[0], true)
			})
		}
	}
	if tosa.IsZero(points[0]) && tosa.IsZero(points[1]) {
		return linalg.Named(l.Builder, plain, inputs, values{init}, attrs...).Result(0)
	}
	for i, point := range points {
		inputs = append(inputs, l.zeroPoint(payload.I32, point, isUnsigned(l.op.Operand(i))))
	}
	return linalg.Named(l.Builder, quantized, inputs, values{init}, attrs...).Result(0)
}

func matmul(l *lowering) (value, error) {
	a := l.in[0]
	b := l.in[1]
	init := l.empty(l.result, func(dim int) value { return l.size(values{a, a, b}[dim], dim) })
	return l.product("linalg.batch_matmul", "linalg.quantized_batch_matmul", a, b, l.fill(init, arith.Zero(l.result.Elem()))), nil
}

// places is how many places a window takes in one spatial dimension of the op's input, counted from 0.
func (l *lowering) places(spatial int, window value, dilation int64) value {
	pad := l.op.Ints("pad")
	padded := l.with("addi", l.size(l.in[0], 1+spatial), pad[2*spatial]+pad[2*spatial+1]-1)
	slack := l.do("subi", padded, l.with("muli", l.with("subi", window, 1), dilation))
	return l.with("addi", l.with("divui", slack, l.op.Ints("stride")[spatial]), 1)
}

// paddedInput applies the op's pad to the spatial dimensions of its input.
func (l *lowering) paddedInput(filler func() value) value {
	pad := l.op.Ints("pad")
	rank := l.in[0].Type().Rank()
	if slices.Max(pad) == 0 {
		return l.in[0]
	}
	padding := tensor.Padding{Low: shaped.Repeated(0, rank), High: shaped.Repeated(0, rank)}
	for i := range len(pad) / 2 {
		padding.Low[1+i] = payload.Static(pad[2*i])
		padding.High[1+i] = payload.Static(pad[2*i+1])
	}
	return tensor.Pad(l.Builder, l.in[0], nil, padding, filler())
}

// windowSteps spells strides and dilations as tensors or as vectors.
func windowSteps(of func([]int64, *payload.Type) *payload.Type, strides, dilations []int64) []payload.NamedAttr {
	dense := func(steps []int64) payload.Attr {
		return payload.Dense(of([]int64{int64(len(steps))}, payload.I64), payload.IntArray(steps).Elems()...)
	}
	return []payload.NamedAttr{{Name: "strides", Value: dense(strides)}, {Name: "dilations", Value: dense(dilations)}}
}

// convolvedSizes gives the batch and spatial sizes of a convolution whose window starts at a dimension of its weights.
func (l *lowering) convolvedSizes(window int, channels func() value) sizeFunc {
	return func(dim int) value {
		switch dim {
		case 0:
			return l.size(l.in[0], 0)
		case l.result.Rank() - 1:
			return channels()
		}
		return l.places(dim-1, l.size(l.in[1], window+dim-1), l.op.Ints("dilation")[dim-1])
	}
}

// biasMap reads the bias by channel, or its one element for all.
func (l *lowering) biasMap() *payload.AffineMap {
	rank := l.result.Rank()
	if l.in[2].Type().Dim(0) == 1 {
		return payload.MapOf(rank, 0, payload.ConstExpr(0))
	}
	return payload.MinorIdentityMap(rank, 1)
}

func (l *lowering) paddedWithZeroPoint() value {
	return l.paddedInput(func() value { return l.only(l.in[3]) })
}

func convolution(l *lowering) (value, error) {
	weight := l.in[1]
	sum := l.op.Attr("acc_type").(*payload.Type)
	rank := l.result.Rank()
	input := l.paddedWithZeroPoint()
	name := "linalg.conv_2d_nhwc_fhwc"
	empty := l.empty(l.result.WithElem(sum), l.convolvedSizes(1, func() value { return l.size(weight, 0) }))
	if rank == 5 || l.options.FiltersLast {
		weight = tosa.Transpose(l.Builder, weight, append(lists.Iota(0, rank)[1:], 0)...)
		name = "linalg.conv_2d_nhwc_hwcf"
	}
	if rank == 5 {
		name = "linalg.conv_3d_ndhwc_dhwcf"
	}
	init := l.generic(l.in[2:3], []*payload.AffineMap{l.biasMap()}, empty, func(s scalars, x values) value { return s.convert(sum, x[0]) })
	result := l.product(name, name+"_q", input, weight, init, windowSteps(payload.TensorOf, l.op.Ints("stride"), l.op.Ints("dilation"))...)
	if sum == l.result.Elem() {
		return result, nil
	}
	return tosa.Build(l.Builder, "tosa.cast", l.result.Elem(), values{result}), nil
}

func depthwiseConvolution(l *lowering) (value, error) {
	const name = "linalg.depthwise_conv_2d_nhwc_hwcm"
	weight := l.in[1]
	sum := l.op.Attr("acc_type").(*payload.Type)
	sizes := dynamicSizes(l.result, l.convolvedSizes(0, func() value { return l.do("muli", l.size(weight, 2), l.size(weight, 3)) }))
	split := append(payload.JoinMixed(l.result.Shape(), sizes)[:3], l.mixedSizes(weight)[2:]...)

	input := l.paddedWithZeroPoint()
	init := l.fill(tensor.Empty(l.Builder, split, sum), arith.Zero(sum))
	result := l.product(name, name+"_q", input, weight, init, windowSteps(payload.TensorOf, l.op.Ints("stride"), l.op.Ints("dilation"))...)
	result = tensor.CollapseShape(l.Builder, l.converted(result, l.result.Elem()), shaped.GroupsOfSizes(1, 1, 1, 2))
	maps := []*payload.AffineMap{l.biasMap(), payload.IdentityMap(4)}
	return l.generic(values{l.in[2], result}, maps, tensor.EmptyOf(l.Builder, l.result, sizes...), func(s scalars, x values) value {
		return s.either("addf", "addi", x[0], x[1])
	}), nil
}
