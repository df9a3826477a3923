package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// convolution is a 1-D convolution or pooling. Its vectors are laid out as batch, width and
// channel, and the filter's as window, input channel and output channel, as far as it has those.
//
// The operands are read whole, and the window is unrolled: each tap combines a shifted slice of the input with its
// slice of the filter.
//
//	out[w] += in[w + k] * f[k] => out += in[0:W] * f[0]; out += in[1:W+1] * f[1]; ...
type convolution struct {
	linalg.Structured
	sizes            []vector.Dim
	order            [3][]int64 // Each operand's dimensions, in that layout.
	width, window    int        // The loops along the output and along the filter.
	stride, dilation int64
	kind             vector.Kind
	masked, flatten  bool
	// term combines one slice of the input and of the filter with an accumulator.
	term func(c *convolution, b *payload.Builder, input, filter, acc *payload.Value) *payload.Value
}

func planConvolution(s linalg.Structured, sizes []vector.Dim, o Options) (func(*payload.Builder) []*payload.Value, *Refusal) {
	dims, ok := s.ConvolutionDims()
	kind, combines := combiningKind(s, 0)
	rank := s.Init(0).Type().Rank()
	const onlyPlain = "only plain 1-D convolutions and pooling are vectorized"
	switch {
	case s.NumInputs() != 2:
		return nil, refuse("%s has zero points, but %s", s.Name(), onlyPlain)
	case !ok || !combines:
		return nil, refuse("%s does not accumulate its window by one plain op, but %s", s.Name(), onlyPlain)
	case len(dims.OutputImage) != 1:
		return nil, refuse("%s slides its window in more than one dimension, but %s", s.Name(), onlyPlain).
			try("tile the other window and image loops to 1, then apply transform.structured.decompose")
	case rank != s.Operand(0).Type().Rank() || rank != 1 && rank != 3:
		return nil, refuse("%s has a multiplier or groups of channels, but %s", s.Name(), onlyPlain)
	}
	c := &convolution{
		Structured: s, sizes: fixed(s.KnownRanges()), width: dims.OutputImage[0], window: dims.FilterLoop[0],
		stride: dims.Strides[0], dilation: dims.Dilations[0], kind: kind, masked: s.HasDynamicShape(),
	}
	channels := slices.Concat(dims.Depth, dims.InputChannel, dims.OutputChannel)
	switch {
	case !s.Reads(1):
		c.term = (*convolution).pool
	case rank == 1:
		c.term = (*convolution).scale
	case len(dims.Depth) > 0:
		c.term = (*convolution).multiplyChannels
		c.flatten = o.FlattenDepthwise
	default:
		c.term = (*convolution).contract
	}
	// A pooling reads no filter, so its channels count as batch loops. Only the first of those leads.
	leading := min(len(dims.Batch), 1)
	layout := slices.Concat(dims.Batch[:leading], []int{c.width, c.window}, dims.Batch[leading:], channels)
	for i, m := range s.Maps() {
		for _, loop := range layout {
			dim := int64(slices.IndexFunc(m.Results(), func(e *payload.AffineExpr) bool { return e.Uses(payload.DimExpr(loop)) }))
			if dim < 0 || slices.Contains(c.order[i], dim) {
				continue
			}
			c.order[i] = append(c.order[i], dim)
			if s.Operand(i).Type().Dim(int(dim)) != payload.Dynamic {
				continue
			}
			if !slices.Contains(dims.Depth, loop) || c.flatten {
				return nil, refuse("dimension %d of operand %d is dynamic, "+
					"but only the channels of a depthwise convolution can be masked", dim, i).
					try("pad or peel the op to a static shape")
			}
			c.sizes[loop] = sizes[loop]
		}
	}
	return c.build, nil
}

// dimsOf is all that the loops touch of an operand.
func (c *convolution) dimsOf(operand int) []vector.Dim {
	var dims []vector.Dim
	for _, index := range c.Maps()[operand].Results() {
		if loop, ok := index.Dim(); ok {
			dims = append(dims, c.sizes[loop])
		} else {
			dims = append(dims, vector.Dim{Size: (c.sizes[c.width].Size-1)*c.stride + (c.sizes[c.window].Size-1)*c.dilation + 1})
		}
	}
	return dims
}

func (c *convolution) place(b *payload.Builder, operand int, zero *payload.Value) (w vector.Window, mask *payload.Value) {
	w = vector.Window{Base: c.Operand(operand), Indices: vector.Repeat(zero, len(c.order[operand]))}
	if c.masked {
		mask = byMask.fit(b, &w, c.dimsOf(operand))
	}
	return w, mask
}

func (c *convolution) build(b *payload.Builder) []*payload.Value {
	var vectors [3]*payload.Value // Pooling has no filter to read.
	zero := b.Index(0)
	for i := range vectors {
		elem := c.Operand(i).Type().Elem()
		if c.Reads(i) {
			padding := vector.Zero(b, elem)
			w, mask := c.place(b, i, zero)
			w.Padding = padding
			vectors[i] = vector.MaskedValue(b, w.Read(b, vector.TypeOf(c.dimsOf(i), elem)), mask)
		}
	}
	for i, v := range vectors {
		vectors[i] = vector.InOrder(b, v, c.order[i])
	}
	result := vector.InOrder(b, c.slide(b, vectors[0], vectors[1], vectors[2]), linalg.InversePermutation(c.order[2]))
	w, mask := c.place(b, 2, zero)
	return vector.Masked(b, w.Write(b, result), mask, nil).Results()
}

// slide unrolls the window. With stride 1 it works on the whole width at once, and otherwise on one position at a time.
func (c *convolution) slide(b *payload.Builder, input, filter, result *payload.Value) *payload.Value {
	along := result.Type().Rank() / 2
	width := c.sizes[c.width].Size
	taps := c.sizes[c.window].Size
	run := int64(1)
	if c.stride == 1 {
		run = width
	}
	at := func(position int64) []int64 {
		offsets := make([]int64, result.Type().Rank())
		offsets[along] = position
		return offsets
	}
	runs := func(v *payload.Value, start, stride int64) (parts []*payload.Value) {
		for w := int64(0); w < width; w += run {
			parts = append(parts, vector.ExtractSlice(b, v, at(start+w*stride), vector.WithDim(v.Type(), along, run).Shape()))
		}
		return parts
	}
	inputs := make([][]*payload.Value, taps)
	weights := make([]*payload.Value, taps)
	for k := range taps {
		inputs[k] = runs(input, k*c.dilation, c.stride)
	}
	for k := int64(0); filter != nil && k < taps; k++ {
		weights[k] = vector.Extract(b, filter, k)
	}
	sums := runs(result, 0, 1)
	for k := range taps {
		for i := range sums {
			sums[i] = c.term(c, b, inputs[k][i], weights[k], sums[i])
		}
	}
	for i, sum := range sums {
		result = vector.InsertSlice(b, sum, result, at(int64(i)*run))
	}
	return result
}

// widen converts elements as the op's body does.
func (c *convolution) widen(b *payload.Builder, v *payload.Value, operand int) *payload.Value {
	if use := c.Arg(operand).OnlyUse(); use != nil && use.Owner().NumOperands() == 1 {
		return arith.Convert(b, use.Owner().Name(), v, v.Type().WithElem(use.Owner().Result(0).Type()))
	}
	return v
}

func (c *convolution) pool(b *payload.Builder, input, _, acc *payload.Value) *payload.Value {
	return b.Value(c.kind.OpName(acc.Type().Elem()), c.widen(b, input, 0), acc)
}

func (c *convolution) scale(b *payload.Builder, input, weight, acc *payload.Value) *payload.Value {
	return vector.OuterProduct(b, c.kind, c.widen(b, input, 0), c.widen(b, weight, 1), acc)
}

func (c *convolution) contract(b *payload.Builder, input, weights, acc *payload.Value) *payload.Value {
	const batch, width, out, in = 0, 1, 2, 3
	over := func(loops ...int) *payload.AffineMap { return payload.ProjectionMap(4, loops) }
	return vector.Contraction{
		Operands: [3]*payload.Value{c.widen(b, input, 0), c.widen(b, weights, 1), acc},
		Maps:     [3]*payload.AffineMap{over(batch, width, in), over(in, out), over(batch, width, out)},
		Loops:    []payload.LoopKind{in: payload.Reduction}, Kind: c.kind,
	}.Build(b)
}

func (c *convolution) multiplyChannels(b *payload.Builder, input, weights, acc *payload.Value) *payload.Value {
	t := acc.Type()
	if c.flatten {
		flat := t.WithShape([]int64{t.Dim(0), t.Dim(1) * t.Dim(2)})
		input = vector.ShapeCast(b, input, flat.WithElem(input.Type().Elem()))
		acc = vector.ShapeCast(b, acc, flat)
		weights = vector.Shuffle(b, weights, weights, slices.Repeat(lists.Iota(0, t.Dim(2)), int(t.Dim(1))))
	}
	input = c.widen(b, input, 0)
	weights = c.widen(b, vector.Broadcast(b, weights, acc.Type().WithElem(weights.Type().Elem())), 1)
	if t.Elem().IsFloat() {
		acc = b.Value(vector.FMAName, input, weights, acc)
	} else {
		acc = b.Value(c.kind.OpName(t.Elem()), b.Value("arith.muli", input, weights), acc)
	}
	return vector.ConvertOrFold(b, vector.ShapeCastName, acc, t)
}
