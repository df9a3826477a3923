package lowertosa

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func transpose(l *lowering) (value, error) {
	perms := l.op.Ints("perms")
	return linalg.Transpose(l.Builder, l.in[0],
		tensor.Empty(l.Builder, lists.Pick(l.mixedSizes(l.in[0]), perms), l.result.Elem()), perms).Result(0), nil
}

func reverse(l *lowering) (value, error) {
	input := l.in[0]
	axis := int(l.op.Int("axis"))
	size := l.dim(input, axis)
	return l.generic(nil, nil, l.empty(input.Type(), l.sizesOf(input)), func(s scalars, _ values) value {
		indices := s.indices(input.Type().Rank())
		indices[axis] = s.do("subi", s.with("subi", size, 1), indices[axis])
		return tensor.Extract(s.Builder, input, indices...)
	}), nil
}

// tile broadcasts along a new dimension before each one, and merges the two.
func tile(l *lowering) (value, error) {
	input := l.in[0]
	multiples := l.ints(1)
	if slices.Contains(multiples, -1) {
		return nil, errors.New("a multiple is left open")
	}
	var sizes []payload.Mixed
	var own []int
	for dim, size := range l.mixedSizes(input) {
		sizes = append(sizes, payload.Static(multiples[dim]), size)
		own = append(own, 2*dim+1)
	}
	tiles := l.generic(values{input}, []*payload.AffineMap{payload.ProjectionMap(len(sizes), own)},
		tensor.Empty(l.Builder, sizes, l.result.Elem()), first)
	if l.result.NumDynamic() > 1 {
		return tensor.CollapseShape(l.Builder, tiles, shaped.GroupsOfSizes(slices.Repeat([]int{2}, len(own))...)), nil
	}
	return tosa.Reshape(l.Builder, tiles, l.result.Shape()...), nil
}

func slice(l *lowering) (value, error) {
	starts := l.ints(1)
	sizes := shaped.Statics(l.ints(2))
	for dim, size := range sizes {
		if size.Const == -1 {
			sizes[dim] = l.with("subi", l.size(l.in[0], dim), starts[dim]).Mixed()
		}
	}
	return tensor.ExtractSlice(l.Builder, l.in[0], shaped.UnitSlice(shaped.Statics(starts), sizes)), nil
}

func pad(l *lowering) (value, error) {
	var padding tensor.Padding
	for amounts := range slices.Chunk(l.ints(1), 2) {
		padding.Low = append(padding.Low, l.Index(amounts[0]).Mixed())
		padding.High = append(padding.High, l.Index(amounts[1]).Mixed())
	}
	return tensor.Pad(l.Builder, l.in[0], l.result, padding, l.only(l.in[2])), nil
}

func concat(l *lowering) (value, error) {
	axis := int(l.op.Int("axis"))
	offsets := []payload.Mixed{payload.Static(0)}
	for i, v := range l.in {
		switch size := shaped.Dim(l.Builder, v, axis).Folded(); {
		case i == 0:
			offsets = append(offsets, size)
		case size.Value == nil && offsets[i].Value == nil:
			offsets = append(offsets, payload.Static(offsets[i].Const+size.Const))
		default:
			offsets = append(offsets, l.do("addi", l.IndexValue(offsets[i]), l.IndexValue(size)).Mixed())
		}
	}
	result := l.empty(l.result, func(dim int) value {
		if dim == axis {
			return l.IndexValue(offsets[len(l.in)])
		}
		return shaped.DimValue(l.Builder, l.in[0], dim)
	})
	for i, v := range l.in {
		at := shaped.Repeated(0, l.result.Rank())
		at[axis] = offsets[i]
		result = tensor.InsertSlice(l.Builder, v, result, shaped.UnitSlice(at, shaped.Sizes(l.Builder, v)))
	}
	return result, nil
}

// reshape collapses to the finest shape that both the operand's and the result's refine, and expands from there.
func reshape(l *lowering) (value, error) {
	input := l.in[0]
	shape := l.ints(1)
	elem := l.result.Elem()
	if len(shape) == 0 {
		input = tensor.Cast(l.Builder, input, payload.TensorOf(slices.Repeat([]int64{1}, input.Type().Rank()), elem))
	}
	count := input.Type().NumElements()
	open := slices.Index(shape, -1)
	switch {
	case count == payload.Dynamic:
		shape[max(open, 0)] = payload.Dynamic
	case open >= 0:
		shape[open] = count / -shaped.Product(shape)
	}
	common := commonShape(input.Type().Shape(), shape)
	if len(common) < input.Type().Rank() {
		input = l.CreateOrFold("tensor.collapse_shape",
			grouping(input.Type().Shape(), common).CollapseSpec(input, payload.TensorOf(common, elem)))
	}
	if len(common) == len(shape) {
		return input, nil
	}
	groups := grouping(shape, common)
	sizes := groups.ExpandedSizes(l.Builder, shape, func(dim int) payload.Mixed { return l.dim(input, dim).Mixed() })
	return l.CreateOrFold("tensor.expand_shape", groups.ExpandSpec(l.Builder, input, payload.TensorOf(shape, elem), sizes)), nil
}

// commonShape cuts two shapes of as many elements wherever the products of their leading sizes agree.
func commonShape(a, b []int64) (common []int64) {
	if len(a) > 0 && len(b) > 0 && slices.Contains(a, payload.Dynamic) {
		return []int64{payload.Dynamic}
	}
	for len(a) > 0 && len(b) > 0 {
		x := a[0]
		y := b[0]
		a = a[1:]
		b = b[1:]
		for x != y {
			if x < y {
				x *= a[0]
				a = a[1:]
			} else {
				y *= b[0]
				b = b[1:]
			}
		}
		common = append(common, x)
	}
	return common
}

// grouping says which dimensions of a fine shape make each of a coarse one. Sizes of 1 join the group before them, if they can.
func grouping(fine, coarse []int64) shaped.Reassociation {
	if slices.Contains(coarse, payload.Dynamic) {
		return shaped.GroupsOfSizes(len(fine))
	}
	counts := make([]int, len(coarse))
	for i, size := range coarse {
		takesOnes := i+1 == len(coarse) || coarse[i+1] != 1
		for product := int64(1); len(fine) > 0 && (counts[i] == 0 || product < size || takesOnes && fine[0] == 1); counts[i]++ {
			product = product * fine[0]
			fine = fine[1:]
		}
	}
	return shaped.GroupsOfSizes(counts...)
}
