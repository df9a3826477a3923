package vector

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Dim is one dimension of a vector type. A scalable one has Size times vscale lanes.
type Dim struct {
	Size     int64
	Scalable bool
}

// Unit is the dimension of exactly one lane.
var Unit = Dim{Size: 1}

// DimsOf returns the dimensions of a type in a new slice; a scalar has none.
func DimsOf(t *payload.Type) []Dim {
	dims := make([]Dim, t.Rank())
	scalable := t.Scalable()
	for i, size := range t.Shape() {
		dims[i] = Dim{size, scalable[i]}
	}
	return dims
}

// TypeOf returns the vector type with these dimensions.
func TypeOf(dims []Dim, elem *payload.Type) *payload.Type {
	shape := make([]int64, len(dims))
	scalable := make([]bool, len(dims))
	for i, dim := range dims {
		shape[i] = dim.Size
		scalable[i] = dim.Scalable
	}
	return payload.ScalableVectorOf(shape, scalable, elem)
}

// typeOrScalar is TypeOf, but gives the element type where there are no dimensions.
func typeOrScalar(dims []Dim, elem *payload.Type) *payload.Type {
	if len(dims) == 0 {
		return elem
	}
	return TypeOf(dims, elem)
}

// DropLeading returns t without its first n dimensions; without any, it is the element type.
func DropLeading(t *payload.Type, n int) *payload.Type { return typeOrScalar(DimsOf(t)[n:], t.Elem()) }

// DropDim returns t without one dimension; without any, it is the element type.
func DropDim(t *payload.Type, dim int) *payload.Type {
	return typeOrScalar(slices.Delete(DimsOf(t), dim, dim+1), t.Elem())
}

// WithDim returns t with another size in one dimension.
func WithDim(t *payload.Type, dim int, size int64) *payload.Type {
	shape := slices.Clone(t.Shape())
	shape[dim] = size
	return t.WithShape(shape)
}

// WithoutUnits returns the dimensions that have more than one lane.
func WithoutUnits(dims []Dim) []Dim {
	return slices.DeleteFunc(slices.Clone(dims), func(dim Dim) bool { return dim == Unit })
}

// MaskType returns the vector of i1 with the shape of t.
func MaskType(t *payload.Type) *payload.Type { return TypeOf(DimsOf(t), payload.I1) }

// SameShape reports whether two types have the same dimensions.
func SameShape(a, b *payload.Type) bool { return slices.Equal(DimsOf(a), DimsOf(b)) }

// Repeat returns a list of n equal entries.
func Repeat[T any](v T, n int) []T { return slices.Repeat([]T{v}, n) }

// Linearize returns the row-major number of a position in a shape. Missing coordinates are 0.
func Linearize(position, shape []int64) int64 {
	var n int64
	for i, size := range shape {
		n *= size
		if i < len(position) {
			n += position[i]
		}
	}
	return n
}

// Delinearize is the inverse of Linearize.
func Delinearize(n int64, shape []int64) []int64 {
	position := make([]int64, len(shape))
	for i, size := range slices.Backward(shape) {
		position[i] = n % size
		n = n / size
	}
	return position
}

// CanBroadcast reports whether vector.broadcast can turn one type into another.
func CanBroadcast(from, to *payload.Type) bool {
	if !from.IsVector() {
		return from == to.Elem()
	}
	return from.Rank() <= to.Rank() && broadcastMismatch(from, to) < 0
}

// broadcastMismatch is the first dimension of from that cannot be stretched to fit to, or -1.
func broadcastMismatch(from, to *payload.Type) int {
	wanted := DimsOf(to)[to.Rank()-from.Rank():]
	for i, dim := range DimsOf(from) {
		if dim != wanted[i] && dim != Unit && (dim.Size != 1 || !wanted[i].Scalable) {
			return i
		}
	}
	return -1
}

func hasRank(t *payload.Type) bool { return t.IsVector() && t.Rank() > 0 }
func isFixed(t *payload.Type) bool { return t.IsVector() && !t.IsScalable() }
func isMask(t *payload.Type) bool  { return t.IsVector() && t.Elem() == payload.I1 }

var (
	rankedVector = &payload.Constraint{Name: "a vector of rank 1 or more", Match: hasRank}
	fixedVector  = &payload.Constraint{Name: "a vector of fixed size", Match: isFixed}
	anyMask      = &payload.Constraint{Name: "a vector of i1", Match: isMask}
	rankedMask   = &payload.Constraint{
		Name: "a vector of i1, of rank 1 or more", Match: func(t *payload.Type) bool { return isMask(t) && hasRank(t) },
	}
	fixedMask = &payload.Constraint{
		Name:  "a vector of i1, of fixed size and rank 1 or more",
		Match: func(t *payload.Type) bool { return isMask(t) && hasRank(t) && isFixed(t) },
	}
	floatVector = &payload.Constraint{
		Name: "a vector of floats", Match: func(t *payload.Type) bool { return t.IsVector() && t.Elem().IsFloat() },
	}
	indexVector = &payload.Constraint{
		Name:  "a vector of integers or indices, of rank 1 or more",
		Match: func(t *payload.Type) bool { return hasRank(t) && t.Elem().IsIntOrIndex() },
	}
	rowVector = &payload.Constraint{
		Name: "a vector of rank 1", Match: func(t *payload.Type) bool { return t.IsVector() && t.Rank() == 1 },
	}
	scalableRow = &payload.Constraint{
		Name: "a scalable vector of rank 1", Match: func(t *payload.Type) bool { return t.IsScalable() && t.Rank() == 1 },
	}
	container = &payload.Constraint{
		Name: "a ranked tensor or memref", Match: func(t *payload.Type) bool { return t.IsRanked() && !t.IsVector() },
	}
)

// Merged is the one dimension that has as many lanes as all of dims.
func Merged(dims ...Dim) Dim {
	all := Unit
	for _, dim := range dims {
		all = Dim{all.Size * dim.Size, all.Scalable || dim.Scalable}
	}
	return all
}
