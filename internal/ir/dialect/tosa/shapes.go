package tosa

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

const dynamic = payload.Dynamic

// shapeRule gives the shape that an op's ranked operands and its attributes imply, or says why they do not fit.
type shapeRule func(op *payload.Op) ([]int64, error)

// RefinedType is the type of an operator's result, with every size that its operands imply.
func RefinedType(op *payload.Op) *payload.Type {
	t := op.Result(0).Type()
	rule := payload.Impl[shapeRule](op.Def())
	if rule == nil || !HasRankedOperands(op) {
		return t
	}
	shape, err := (*rule)(op)
	if err != nil || t.IsRanked() && t.Rank() != len(shape) {
		return t
	}
	for i, size := range t.Shape() {
		shape[i] = known(size, shape[i])
	}
	return payload.TensorOf(shape, t.Elem()).WithEncoding(t.Encoding())
}

// IsOperator reports whether op is one of the dialect's ops from tensors to a tensor.
func IsOperator(op *payload.Op) bool { return payload.Impl[shapeRule](op.Def()) != nil }

func known(size, other int64) int64 {
	if size == dynamic {
		return other
	}
	return size
}

func shapeOf(op *payload.Op, operand int) []int64 {
	return slices.Clone(op.Operand(operand).Type().Shape())
}

func agree(what string, a, b int64) error {
	return require(shaped.Agree(a, b), "its operands disagree on %s: %d and %d", what, a, b)
}

// list returns a shape operand, which must have a length; its entries are dynamic unless it is a constant.
func list(op *payload.Op, name string, length int) ([]int64, error) {
	v := op.Named(name)
	entries, constant := Ints(v)
	if !constant || len(entries) != length {
		entries = slices.Repeat([]int64{dynamic}, length)
	}
	return entries, require(v.Type() == shapeType(length), "its %s must have %d entries, but is %v", name, length, v.Type())
}

func axisOf(op *payload.Op) (int, error) {
	axis := op.Int("axis")
	t := op.Operand(0).Type()
	return int(axis), require(axis >= 0 && axis < int64(t.Rank()), "%v has no axis %d", t, axis)
}

func firstShape(op *payload.Op) ([]int64, error) { return shapeOf(op, 0), nil }

func broadcast(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	for _, v := range Data(op)[1:] {
		if v.Type().Rank() != len(shape) {
			return nil, fmt.Errorf("%v and %v differ in rank; reshape one, with sizes of 1 where it is broadcast",
				op.Operand(0).Type(), v.Type())
		}
		for i, size := range v.Type().Shape() {
			switch {
			case size == 1:
			case shape[i] == 1 || shape[i] == dynamic:
				shape[i] = size
			case !shaped.Agree(size, shape[i]):
				return nil, fmt.Errorf("dimension %d has the sizes %d and %d, and only 1 is broadcast", i, shape[i], size)
			}
		}
	}
	return shape, nil
}

func reversedShape(op *payload.Op) ([]int64, error) {
	_, err := axisOf(op)
	return shapeOf(op, 0), err
}

func reducedShape(op *payload.Op) ([]int64, error) {
	axis, err := axisOf(op)
	if err != nil {
		return nil, err
	}
	return slices.Replace(shapeOf(op, 0), axis, axis+1, 1), nil
}

func argmaxShape(op *payload.Op) ([]int64, error) {
	axis, err := axisOf(op)
	if err != nil {
		return nil, err
	}
	return slices.Delete(shapeOf(op, 0), axis, axis+1), nil
}

func matmulShape(op *payload.Op) ([]int64, error) {
	a := shapeOf(op, 0)
	b := shapeOf(op, 1)
	return []int64{known(a[0], b[0]), a[1], b[2]}, firstError(agree("the batch size", a[0], b[0]), agree("the inner size", a[2], b[1]))
}

// slide replaces the spatial sizes of a shape by the number of places that a window takes in them.
func slide(op *payload.Op, shape, window, dilation []int64) error {
	pad := op.Ints("pad")
	stride := op.Ints("stride")
	if slices.Min(pad) < 0 || slices.Min(stride) < 1 || slices.Min(dilation) < 1 {
		return fmt.Errorf("strides and dilations must be positive, and pads not negative")
	}
	for i := range stride {
		size := &shape[1+i]
		if *size == dynamic || window[i] == dynamic {
			*size = dynamic
			continue
		}
		padded := *size + pad[2*i] + pad[2*i+1]
		span := (window[i]-1)*dilation[i] + 1
		if padded < span || (padded-span)%stride[i] != 0 {
			return fmt.Errorf("in dimension %d, a window of %d with stride %d does not end where the padded input of %d does",
				1+i, span, stride[i], padded)
		}
		*size = (padded-span)/stride[i] + 1
	}
	return nil
}

func convolvedShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	weight := shapeOf(op, 1)
	bias := shapeOf(op, 2)[0]
	last := len(shape) - 1
	channels := weight[last]
	filters := weight[0]
	window := weight[1:last]
	if op.Is("tosa.depthwise_conv2d") {
		channels = weight[2]
		filters = shaped.Mul(known(weight[2], shape[last]), weight[3])
		window = weight[:2]
	}
	if err := firstError(agree("the input channels", shape[last], channels),
		require(bias == 1 || shaped.Agree(bias, filters), "it has %d output channels, but %d biases", filters, bias)); err != nil {
		return nil, err
	}
	shape[last] = filters
	if !op.Is("tosa.transpose_conv2d") {
		return shape, slide(op, shape, window, op.Ints("dilation"))
	}
	pad := op.Ints("out_pad")
	for i, stride := range op.Ints("stride") {
		if stride < 1 || window[i] != dynamic && min(pad[2*i], pad[2*i+1]) <= -window[i] {
			return nil, fmt.Errorf("strides must be positive, and out_pad must remove less than a window")
		}
		shape[1+i] = shaped.Add(shaped.Mul(shaped.Add(shape[1+i], -1), stride), shaped.Add(window[i], pad[2*i]+pad[2*i+1]))
	}
	return shape, positive(shape)
}

func positive(shape []int64) error {
	if i := slices.IndexFunc(shape, func(size int64) bool { return size < 1 && size != dynamic }); i >= 0 {
		return fmt.Errorf("dimension %d of the result would have the size %d", i, shape[i])
	}
	return nil
}

func pooledShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	window := op.Ints("kernel")
	for i, pad := range op.Ints("pad") {
		if pad >= window[i/2] {
			return nil, fmt.Errorf("a pad of %d must be smaller than the window, of %d", pad, window[i/2])
		}
	}
	return shape, slide(op, shape, window, []int64{1, 1})
}

func joinedShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	axis, err := axisOf(op)
	if err != nil {
		return nil, err
	}
	for _, v := range op.Operands()[1:] {
		if v.Type().Rank() != len(shape) {
			return nil, fmt.Errorf("%v and %v differ in rank", op.Operand(0).Type(), v.Type())
		}
		for i, size := range v.Type().Shape() {
			if i == axis {
				shape[i] = shaped.Add(shape[i], size)
			} else if shape[i] = known(shape[i], size); !shaped.Agree(shape[i], size) {
				return nil, agree(fmt.Sprint("dimension ", i), shape[i], size)
			}
		}
	}
	return shape, nil
}

func paddedShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	pads, err := list(op, "padding", 2*len(shape))
	for i, pad := range pads {
		err = firstError(err, require(pad >= 0 || pad == dynamic, "a pad of %d is negative", pad))
		shape[i/2] = shaped.Add(shape[i/2], pad)
	}
	return shape, err
}

func reshapedShape(op *payload.Op) ([]int64, error) {
	shape, constant := Ints(op.Operand(1))
	if !constant {
		return list(op, "shape", op.Result(0).Type().Rank())
	}
	count := op.Operand(0).Type().NumElements()
	open := slices.Index(shape, -1)
	if open >= 0 {
		shape[open] = 1
	}
	if err := positive(shape); err != nil {
		return nil, err
	}
	if open >= 0 && count == dynamic {
		shape[open] = dynamic
	} else if open >= 0 {
		shape[open] = count / max(shaped.Product(shape), 1)
	}
	return shape, require(shaped.Agree(count, shaped.Product(shape)), "the %d elements of %v do not fill that shape",
		count, op.Operand(0).Type())
}

func slicedShape(op *payload.Op) ([]int64, error) {
	whole := shapeOf(op, 0)
	starts, errStarts := list(op, "start", len(whole))
	sizes, errSizes := list(op, "size", len(whole))
	for i, start := range starts {
		if sizes[i] == -1 {
			sizes[i] = shaped.Add(whole[i], shaped.Mul(start, -1))
		}
		if start < 0 && start != dynamic || whole[i] != dynamic && shaped.Add(start, sizes[i]) > whole[i] {
			return nil, fmt.Errorf("the slice leaves dimension %d of %v", i, op.Operand(0).Type())
		}
	}
	return sizes, firstError(errStarts, errSizes, positive(sizes))
}

func tiledShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	multiples, err := list(op, "multiples", len(shape))
	for i, multiple := range multiples {
		shape[i] = shaped.Mul(shape[i], multiple)
		if multiple == -1 {
			shape[i] = dynamic
		}
	}
	return shape, firstError(err, positive(shape))
}

func transposedShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	perms := op.Ints("perms")
	if !linalg.IsPermutation(perms, len(shape)) {
		return nil, fmt.Errorf("%v is not a permutation of %d dimensions", perms, len(shape))
	}
	return lists.Pick(shape, perms), nil
}

func gatheredShape(op *payload.Op) ([]int64, error) {
	values := shapeOf(op, 0)
	indices := shapeOf(op, 1)
	return []int64{known(values[0], indices[0]), indices[1], values[2]}, agree("the batch size", values[0], indices[0])
}

func resizedShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	scale, errScale := list(op, "scale", 4)
	offset, errOffset := list(op, "offset", 2)
	border, errBorder := list(op, "border", 2)
	if err := firstError(errScale, errOffset, errBorder, require(positive(scale) == nil, "the scale must be positive")); err != nil {
		return nil, err
	}
	for i := range offset {
		reach := shaped.Add(shaped.Mul(shaped.Add(shape[1+i], -1), scale[2*i]), shaped.Add(shaped.Mul(offset[i], -1), border[i]))
		if reach == dynamic || shape[1+i] == 1 { // A single row is repeated as often as the result says.
			shape[1+i] = dynamic
		} else {
			shape[1+i] = reach/scale[2*i+1] + 1
		}
	}
	return shape, positive(shape)
}

func rescaledShape(op *payload.Op) ([]int64, error) {
	shape := shapeOf(op, 0)
	count := int64(1)
	if op.Flag("per_channel") && len(shape) == 0 {
		return nil, fmt.Errorf("a tensor of rank 0 has no channels")
	} else if op.Flag("per_channel") {
		count = shape[len(shape)-1]
	}
	return shape, firstError(agree("the number of multipliers", count, shapeOf(op, 1)[0]),
		agree("the number of shifts", count, shapeOf(op, 2)[0]))
}
