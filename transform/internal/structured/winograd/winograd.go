// Package winograd rewrites a convolution by Winograd's minimal filtering algorithm.
//
// A function here that returns an error has changed nothing.
package winograd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// winograd is the algorithm F(m, r) along one axis: y = output * ((filter * w) . (input * x)).
// Each matrix is integers over a divisor. That of output is only for the way: the result is multiplied by it again.
type winograd struct{ filter, input, output matrix }

type matrix struct {
	rows    [][]float64
	divisor float64
}

// winograds is in the order of linalg.WinogradKind.
var winograds = [...]winograd{
	{
		filter: matrix{[][]float64{{-2, 0, 0}, {1, -1, 1}, {1, 1, 1}, {0, 0, 2}}, 2},
		input:  matrix{[][]float64{{-1, 0, 1, 0}, {0, -1, 1, 0}, {0, 1, 1, 0}, {0, -1, 0, 1}}, 1},
		output: matrix{[][]float64{{1, 1, 1, 0}, {0, -1, 1, 1}}, 1},
	},
	{
		filter: matrix{[][]float64{{12, 0, 0}, {-4, 4, -4}, {-4, -4, -4}, {1, -2, 4}, {1, 2, 4}, {0, 0, 12}}, 12},
		input: matrix{[][]float64{
			{4, 0, -5, 0, 1, 0}, {0, 4, -4, -1, 1, 0}, {0, -4, -4, 1, 1, 0},
			{0, 4, -2, -4, 2, 0}, {0, -4, -2, 4, 2, 0}, {0, 4, 0, -5, 0, 1},
		}, 16},
		output: matrix{[][]float64{{4, 8, 8, 4, 4, 0}, {0, -8, 8, -8, 8, 0}, {0, 8, 8, 16, 16, 0}, {0, -8, 8, -32, 32, 16}}, 32},
	},
	{
		filter: matrix{[][]float64{
			{60, 0, 0, 0, 0}, {10, -10, 10, -10, 10}, {-10, -10, -10, -10, -10}, {-16, 8, -4, 2, -1}, {1, 2, 4, 8, 16}, {0, 0, 0, 0, 60},
		}, 60},
		input: matrix{[][]float64{
			{2, 3, -4, -3, 2, 0}, {0, 2, 1, -5, 2, 0}, {0, -2, -5, -1, 2, 0},
			{0, 4, -2, -4, 2, 0}, {0, -2, -4, 2, 4, 0}, {0, 2, 3, -4, -3, 2},
		}, 16},
		output: matrix{[][]float64{{8, 16, 16, 32, 16, 0}, {0, -16, 16, -16, 32, 8}}, 16},
	},
}

// plainAxis is F(1, 1), for an axis along which the window is 1.
var plainAxis = winograd{matrix{[][]float64{{1}}, 1}, matrix{[][]float64{{1}}, 1}, matrix{[][]float64{{1}}, 1}}

func (w *winograd) sizes() (m, r, alpha int64) {
	return int64(len(w.output.rows)), int64(len(w.filter.rows[0])), int64(len(w.input.rows))
}

// axisOf is the algorithm for an axis along which the window, or its transform, has a size.
func axisOf(fmr payload.Attr, size int64) *winograd {
	if size == 1 {
		return &plainAxis
	}
	return &winograds[fmr.(payload.IntAttr).Value]
}

// Winograd replaces a linalg.conv_2d_nhwc_fhwc by Winograd's transforms around a batched matrix
// product, and returns the op that gives its result. fmr is of linalg.WinogradKind.
//
// F(m, r) gets m outputs of a window of r from m + r - 1 products, in place of m * r: it evaluates the input and the
// filter as polynomials at that many points, multiplies the values, and interpolates. The sum over the channels is
// linear, so it can be taken before the interpolation, as one matrix product for each point.
//
//	conv(x, w) => output_transform(batch_matmul(input_transform(x), filter_transform(w)))
func Winograd(rw *payload.Rewriter, s linalg.Structured, fmr payload.Attr) (*payload.Op, error) {
	if err := checkWinograd(s, fmr); err != nil {
		return nil, err
	}
	rw.InsertBefore(s.Op)
	b := rw.Builder
	elem := s.Init(0).Type().Elem()
	filter := s.Operand(1).Type().Shape()
	out := s.Init(0).Type().Shape()
	inShape := slices.Clone(s.Operand(0).Type().Shape())
	outShape := slices.Clone(out)
	alphas := make([]int64, 2)
	tiles := make([]int64, 2)
	for axis := range 2 {
		m, r, alpha := axisOf(fmr, filter[axis+1]).sizes()
		outShape[axis+1] = emit.RoundUp(out[axis+1], m)
		inShape[axis+1] = outShape[axis+1] + r - 1
		alphas[axis] = alpha
		tiles[axis] = outShape[axis+1] / m
	}
	empty := func(elem *payload.Type, parts ...[]int64) *payload.Value {
		return tensor.EmptyOf(b, payload.TensorOf(slices.Concat(parts...), elem))
	}
	apply := func(name string, from, to *payload.Value) *payload.Value {
		return b.Create(name, payload.Spec{
			Args: emit.Values(from, to), Attrs: []payload.NamedAttr{emit.Attr("fmr", fmr)}, Results: []*payload.Type{to.Type()},
		}).Result(0)
	}
	weights := apply(linalg.WinogradFilterName, s.Operand(1), empty(s.Operand(1).Type().Elem(), alphas, []int64{filter[3], filter[0]}))
	image := apply(linalg.WinogradInputName, withShape(b, s.Operand(0), inShape),
		empty(s.Operand(0).Type().Elem(), alphas, tiles, []int64{out[0], filter[3]}))
	groups := shaped.GroupsOfSizes(2, 3, 1)
	products := slices.Concat(alphas, tiles, []int64{out[0], out[3]})
	weights = tensor.CollapseShape(b, weights, shaped.GroupsOfSizes(2, 1, 1))
	image = tensor.CollapseShape(b, image, groups)
	sums := empty(elem, groups.Collapse(products))
	sums = linalg.Named(b, linalg.BatchMatmulName, emit.Values(image, weights), linalg.Fill(b, emit.Zero(b, elem), sums).Results()).Result(0)
	sums = tensor.ExpandShape(b, sums, payload.TensorOf(products, elem), groups, nil)
	result := withShape(b, apply(linalg.WinogradOutputName, sums, withShape(b, s.Init(0), outShape)), out)
	rw.Replace(s.Op, result)
	return result.Op(), nil
}

func checkWinograd(s linalg.Structured, fmr payload.Attr) error {
	switch {
	case !s.Is("linalg.conv_2d_nhwc_fhwc"):
		return fmt.Errorf("this step takes a linalg.conv_2d_nhwc_fhwc, and not %s", s.Name())
	case !s.OnTensors():
		return emit.NeedTensors(s)
	case s.HasDynamicShape():
		return fmt.Errorf("the shapes of %s are not static", s.Name())
	}
	if steps := slices.Concat(s.Ints("strides"), s.Ints("dilations")); !shaped.AllAre(shaped.Statics(steps), 1) {
		return fmt.Errorf("the strides and dilations are %v, and must all be 1", steps)
	}
	if slices.ContainsFunc(s.Operands(), func(v *payload.Value) bool { return !v.Type().Elem().IsFloat() }) {
		return errors.New("the transforms are fractional, so all operands need floating-point elements")
	}
	_, r, _ := axisOf(fmr, 0).sizes()
	if window := s.Operand(1).Type().Shape()[1:3]; !slices.Contains(window, r) || window[0]*window[1] != r && window[0] != window[1] {
		return fmt.Errorf("the window is %v, and %s needs %d by %[3]d, or %[3]d by 1 either way",
			window, linalg.WinogradKind.Keyword(fmr), r)
	}
	return nil
}

// withShape cuts or pads a static tensor at the end of each dimension.
func withShape(b *payload.Builder, v *payload.Value, shape []int64) *payload.Value {
	kept := slices.Clone(shape)
	for dim := range kept {
		kept[dim] = min(kept[dim], v.Type().Dim(dim))
	}
	if !slices.Equal(kept, v.Type().Shape()) {
		v = tensor.ExtractSlice(b, v, shaped.Whole(shaped.Statics(kept)))
	}
	if slices.Equal(kept, shape) {
		return v
	}
	return emit.PadHigh(b, v, v.Type().WithShape(shape), shaped.Statics(shape), emit.Zero(b, v.Type().Elem()), false)
}
