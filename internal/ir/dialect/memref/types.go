package memref

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// Reshaped returns a memref type with the elements and memory space of t, and the identity layout.
func Reshaped(t *payload.Type, shape []int64) *payload.Type {
	return payload.MemRefOf(shape, t.Elem()).WithMemorySpace(t.MemorySpace())
}

// StridedType returns a memref type with the elements and memory space of t, and a strided layout.
func StridedType(t *payload.Type, shape, strides []int64, offset int64) *payload.Type {
	return Reshaped(t, shape).WithLayout(payload.Strided(strides, offset))
}

// IsStrided reports whether t is a ranked memref whose layout is an offset and strides.
func IsStrided(t *payload.Type) bool {
	_, _, ok := t.Strides()
	return ok
}

// HasIdentityLayout reports whether t has no layout, or is 1-D with one that says the same.
func HasIdentityLayout(t *payload.Type) bool {
	strided, ok := t.Layout().(*payload.StridedLayout)
	return t.Layout() == nil || ok && strided.Offset() == 0 && slices.Equal(strided.Strides(), []int64{1})
}

// SameLayout reports whether two ranked types are equal, however they spell their layouts.
func SameLayout(a, b *payload.Type) bool {
	strides, offset, ok := a.Strides()
	otherStrides, otherOffset, otherOK := b.Strides()
	return a == b || ok && otherOK && offset == otherOffset && slices.Equal(strides, otherStrides) && a.WithLayout(nil) == b.WithLayout(nil)
}

// CanCast reports whether memref.cast converts between two types.
func CanCast(from, to *payload.Type) bool {
	if !from.IsMemRef() || !to.IsMemRef() || from.Elem() != to.Elem() || from.MemorySpace() != to.MemorySpace() {
		return false
	}
	if !from.IsRanked() || !to.IsRanked() {
		return from.IsRanked() || to.IsRanked()
	}
	if !payload.CompatibleShapes(from, to) || from.Layout() == to.Layout() {
		return payload.CompatibleShapes(from, to)
	}
	strides, offset, ok := from.Strides()
	otherStrides, otherOffset, otherOK := to.Strides()
	if !ok || !otherOK || !shaped.Agree(offset, otherOffset) {
		return false
	}
	for i, stride := range strides {
		if from.Dim(i) != 1 && to.Dim(i) != 1 && !shaped.Agree(stride, otherStrides[i]) {
			return false
		}
	}
	return true
}

// CastOnlyForgets reports whether a cast between ranked types adds no claim about sizes, strides or offset.
func CastOnlyForgets(from, to *payload.Type) bool {
	strides, offset, ok := from.Strides()
	otherStrides, otherOffset, otherOK := to.Strides()
	claims := func(was, is int64) bool { return was == payload.Dynamic && is != payload.Dynamic }
	return ok && otherOK && shaped.AtLeastAsStatic(from, to) && !claims(offset, otherOffset) &&
		slices.EqualFunc(strides, otherStrides, func(was, is int64) bool { return !claims(was, is) })
}

// SubViewType is the type of a slice of a strided memref that keeps every dimension.
func SubViewType(source *payload.Type, slice shaped.Slice) *payload.Type {
	strides, offset, _ := source.Strides()
	steps := shaped.ShapeOf(slice.Strides)
	for i, start := range shaped.ShapeOf(slice.Offsets) {
		offset = shaped.Add(offset, shaped.Mul(start, strides[i]))
		strides[i] = shaped.Mul(strides[i], steps[i])
	}
	return StridedType(source, shaped.ShapeOf(slice.Sizes), strides, offset)
}

// WithoutDims is a strided type without the marked dimensions.
func WithoutDims(t *payload.Type, dropped []bool) *payload.Type {
	if !slices.Contains(dropped, true) {
		return t
	}
	strides, offset, _ := t.Strides()
	return StridedType(t, shaped.Kept(t.Shape(), dropped), shaped.Kept(strides, dropped), offset)
}

// ReducedSubViewType is SubViewType without the unit dimensions that shape leaves out.
func ReducedSubViewType(source *payload.Type, slice shaped.Slice, shape []int64) *payload.Type {
	full := SubViewType(source, slice)
	dropped, _ := shaped.RankReduction(full.Shape(), shape)
	return WithoutDims(full, dropped)
}

// droppedDims marks the unit dimensions of full that reduced leaves out. The strides tell them apart.
func droppedDims(full, reduced *payload.Type) (dropped []bool, ok bool) {
	strides, _, _ := full.Strides()
	wanted, _, ok := reduced.Strides()
	dropped = make([]bool, full.Rank())
	for i, stride := range slices.Backward(strides) {
		if last := len(wanted) - 1; last >= 0 && wanted[last] == stride && reduced.Dim(last) == full.Dim(i) {
			wanted = wanted[:last]
		} else {
			dropped[i] = true
			ok = ok && full.Dim(i) == 1
		}
	}
	return dropped, ok && len(wanted) == 0
}

// ExpandedType is the type that a memref.expand_shape of a strided type to a shape gives.
func ExpandedType(source *payload.Type, shape []int64, groups shaped.Reassociation) *payload.Type {
	if HasIdentityLayout(source) {
		return Reshaped(source, shape)
	}
	sourceStrides, offset, _ := source.Strides()
	strides := slices.Repeat([]int64{1}, len(shape))
	for i, group := range groups {
		stride := sourceStrides[i]
		for _, dim := range slices.Backward(group) {
			strides[dim] = stride
			stride = shaped.Mul(stride, shape[dim])
		}
	}
	return StridedType(source, shape, strides, offset)
}

// CollapsedType is the type that a memref.collapse_shape of a strided type gives.
func CollapsedType(source *payload.Type, groups shaped.Reassociation) *payload.Type {
	shape := groups.Collapse(source.Shape())
	if HasIdentityLayout(source) {
		return Reshaped(source, shape)
	}
	sourceStrides, offset, _ := source.Strides()
	strides := make([]int64, len(groups))
	for i, group := range groups {
		for len(group) > 1 && source.Shape()[group[len(group)-1]] == 1 {
			group = group[:len(group)-1]
		}
		// A dynamic size may turn out to be 1, and then its stride means nothing.
		if inner := group[len(group)-1]; len(group) > 1 && source.Shape()[inner] == payload.Dynamic {
			strides[i] = payload.Dynamic
		} else {
			strides[i] = sourceStrides[inner]
		}
	}
	return StridedType(source, shape, strides, offset)
}

// Contiguity reports whether each group of dimensions of a strided type may be contiguous, and whether it surely is.
func Contiguity(source *payload.Type, groups shaped.Reassociation) (possible, certain bool) {
	if HasIdentityLayout(source) {
		return true, true
	}
	strides, _, certain := source.Strides()
	if !certain {
		return false, false
	}
	inner, _, _ := CollapsedType(source, groups).Strides()
	for i, group := range groups {
		stride := inner[i]
		for _, dim := range slices.Backward(group[1:]) {
			stride = shaped.Mul(stride, source.Shape()[dim])
			switch {
			case source.Shape()[dim-1] == 1: // The stride of a unit dimension is never used.
			case stride == payload.Dynamic || strides[dim-1] == payload.Dynamic:
				certain = false
			case stride != strides[dim-1]:
				return false, false
			}
		}
	}
	return true, certain
}

// TransposedType is the type that a memref.transpose of a strided type gives.
func TransposedType(source *payload.Type, permutation *payload.AffineMap) *payload.Type {
	order, _ := permutation.Projection()
	sourceStrides, offset, _ := source.Strides()
	shape := make([]int64, len(order))
	strides := make([]int64, len(order))
	for i, dim := range order {
		shape[i] = source.Dim(dim)
		strides[i] = sourceStrides[dim]
	}
	return StridedType(source, shape, strides, offset)
}
