package alias

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// MayOverlap is MayAlias, except for subviews that are shown to have no element in common.
func MayOverlap(a, b *payload.Value) bool {
	for {
		x := a.DefinedBy("memref.subview")
		y := b.DefinedBy("memref.subview")
		switch {
		case x == nil || y == nil:
			return MayAlias(a, b)
		case x.Operand(0) == y.Operand(0):
			return !Disjoint(shaped.SliceOf(x), shaped.SliceOf(y))
		}
		a = x.Operand(0)
		b = y.Operand(0)
	}
}

// Disjoint reports whether two slices of one value are shown to have no element in common.
func Disjoint(a, b shaped.Slice) bool {
	var s bounds.Solver
	endsBefore := func(x, y shaped.Slice, dim int) bool {
		return s.AtMost(s.Index(x.Offsets[dim]).Plus(s.Index(x.Sizes[dim])), s.Index(y.Offsets[dim]))
	}
	for dim := range a.Offsets {
		if a.Strides[dim].Is(1) && b.Strides[dim].Is(1) && (endsBefore(a, b, dim) || endsBefore(b, a, dim)) {
			return true
		}
	}
	return false
}

// SameSlice reports whether two slices are shown to have the same offsets, sizes and strides.
func SameSlice(a, b shaped.Slice) bool {
	same := func(x, y []payload.Mixed) bool { return slices.EqualFunc(x, y, bounds.Equal) }
	return same(a.Offsets, b.Offsets) && same(a.Sizes, b.Sizes) && same(a.Strides, b.Strides)
}

// SameView reports whether two values are one, or memrefs that are shown to have each element in the same place.
func SameView(a, b *payload.Value) bool {
	x := a.DefinedBy("memref.subview")
	y := b.DefinedBy("memref.subview")
	if a == b || x == nil || y == nil {
		return a == b
	}
	return a.Type() == b.Type() && SameView(x.Operand(0), y.Operand(0)) && SameSlice(shaped.SliceOf(x), shaped.SliceOf(y))
}
