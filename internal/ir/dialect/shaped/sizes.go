// Package shaped holds what tensors and memrefs share: sizes, slices, rank reduction and
// reassociations, and the capabilities that ops on shaped values fill in.
package shaped

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// DimValue is the size of one dimension of a tensor or memref, folded where it can be.
func DimValue(b *payload.Builder, v *payload.Value, dim int) *payload.Value {
	if t := v.Type(); t.IsRanked() && t.Dim(dim) != payload.Dynamic {
		return b.Index(t.Dim(dim))
	}
	return b.CreateOrFold(dimOp(v), payload.Spec{Args: []*payload.Value{v, b.Index(int64(dim))}})
}

func dimOp(v *payload.Value) string {
	if v.Type().IsMemRef() {
		return "memref.dim"
	}
	return "tensor.dim"
}

// Measured is Sizes, but asks v itself for each dynamic size, whatever made it.
func Measured(b *payload.Builder, v *payload.Value) []payload.Mixed {
	sizes := Statics(v.Type().Shape())
	for i, size := range sizes {
		if size.Const == payload.Dynamic {
			sizes[i] = b.Value(dimOp(v), v, b.Index(int64(i))).Mixed()
		}
	}
	return sizes
}

// Dim is the size of one dimension: a constant exactly where the type states it.
func Dim(b *payload.Builder, v *payload.Value, dim int) payload.Mixed {
	if t := v.Type(); t.IsRanked() && t.Dim(dim) != payload.Dynamic {
		return payload.Static(t.Dim(dim))
	}
	return DimValue(b, v, dim).Mixed()
}

// Sizes applies Dim to each dimension of a ranked value.
func Sizes(b *payload.Builder, v *payload.Value) []payload.Mixed {
	sizes := make([]payload.Mixed, v.Type().Rank())
	for i := range sizes {
		sizes[i] = Dim(b, v, i)
	}
	return sizes
}

// DynamicSizes is the sizes that a ranked value's type leaves open.
func DynamicSizes(b *payload.Builder, v *payload.Value) []*payload.Value {
	_, values := payload.SplitMixed(Sizes(b, v))
	return values
}

// SizesFor returns one value for each of the sizes that t leaves open.
func SizesFor(b *payload.Builder, t *payload.Type, sizes []payload.Mixed) []*payload.Value {
	var values []*payload.Value
	for i, size := range sizes {
		if t.Dim(i) == payload.Dynamic {
			values = append(values, b.IndexValue(size))
		}
	}
	return values
}

// Statics returns each number as a constant index.
func Statics(numbers []int64) []payload.Mixed { return payload.JoinMixed(numbers, nil) }

// Repeated returns count copies of a constant index.
func Repeated(n int64, count int) []payload.Mixed {
	return slices.Repeat([]payload.Mixed{payload.Static(n)}, count)
}

// ShapeOf has Dynamic for each entry that is a value, even a constant one.
func ShapeOf(sizes []payload.Mixed) []int64 {
	shape, _ := payload.SplitMixed(sizes)
	return shape
}

// AllAre reports whether every entry is known to equal n.
func AllAre(list []payload.Mixed, n int64) bool {
	return !slices.ContainsFunc(list, func(m payload.Mixed) bool { return !m.Is(n) })
}

// Equal reports whether two lists hold the same values and constants.
func Equal(a, b []payload.Mixed) bool { return slices.EqualFunc(a, b, payload.Mixed.Equal) }

// Folded returns a new list in which values that are constants have become constants.
func Folded(list []payload.Mixed) []payload.Mixed { return foldedFrom(list, payload.Dynamic+1) }

// FoldedSizes is Folded, except that negative constants, which no type may state, stay values.
func FoldedSizes(list []payload.Mixed) []payload.Mixed { return foldedFrom(list, 0) }

func foldedFrom(list []payload.Mixed, least int64) []payload.Mixed {
	folded := slices.Clone(list)
	for i, m := range list {
		if n, ok := m.Known(); ok && n >= least {
			folded[i] = payload.Static(n)
		}
	}
	return folded
}

// Add is the sum of two sizes, either of which may be Dynamic.
func Add(a, b int64) int64 {
	if a == payload.Dynamic || b == payload.Dynamic {
		return payload.Dynamic
	}
	return a + b
}

// Mul is the product of two sizes, either of which may be Dynamic. Zero times anything is zero.
func Mul(a, b int64) int64 {
	if a != 0 && b != 0 && (a == payload.Dynamic || b == payload.Dynamic) {
		return payload.Dynamic
	}
	return a * b
}

// Agree reports whether two sizes could be equal at run time.
func Agree(a, b int64) bool { return a == b || a == payload.Dynamic || b == payload.Dynamic }

// AtLeastAsStatic reports whether t states every size that other does. Both are ranked.
func AtLeastAsStatic(t, other *payload.Type) bool {
	return t.IsRanked() && other.IsRanked() && slices.EqualFunc(t.Shape(), other.Shape(), func(a, b int64) bool {
		return a != payload.Dynamic || b == payload.Dynamic
	})
}

// IndexTypes returns so many copies of the type index.
func IndexTypes(count int) []*payload.Type {
	return slices.Repeat([]*payload.Type{payload.Index}, count)
}
