package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// present lists the values that are not nil.
func present(values ...*payload.Value) []*payload.Value {
	return slices.DeleteFunc(values, func(v *payload.Value) bool { return v == nil })
}

func attr(name string, value payload.Attr) payload.NamedAttr {
	return payload.NamedAttr{Name: name, Value: value}
}

func build(b *payload.Builder, name string, result *payload.Type, args []*payload.Value, attrs ...payload.NamedAttr) *payload.Value {
	return b.Create(name, payload.Spec{Args: args, Results: []*payload.Type{result}, Attrs: attrs}).Result(0)
}

// ConvertOrFold builds an op of one operand and one result type, unless it folds.
func ConvertOrFold(b *payload.Builder, name string, v *payload.Value, to *payload.Type) *payload.Value {
	return b.CreateOrFold(name, payload.Spec{Args: present(v), Results: []*payload.Type{to}})
}

// Broadcast builds a vector.broadcast.
func Broadcast(b *payload.Builder, v *payload.Value, to *payload.Type) *payload.Value {
	return arith.Convert(b, BroadcastName, v, to)
}

// ShapeCast builds a vector.shape_cast.
func ShapeCast(b *payload.Builder, v *payload.Value, to *payload.Type) *payload.Value {
	return arith.Convert(b, ShapeCastName, v, to)
}

// Transpose builds a vector.transpose: dimension i of the result is dimension order[i] of v.
func Transpose(b *payload.Builder, v *payload.Value, order []int64) *payload.Value {
	t := TypeOf(lists.Pick(DimsOf(v.Type()), order), v.Type().Elem())
	return build(b, TransposeName, t, present(v), attr("permutation", payload.I64s(order)))
}

// InOrder transposes a value that may be nil, unless the order leaves it as it is.
func InOrder(b *payload.Builder, v *payload.Value, order []int64) *payload.Value {
	if v == nil || slices.IsSorted(order) {
		return v
	}
	return Transpose(b, v, order)
}

// Permutation is the order of a vector.transpose.
func Permutation(op *payload.Op) []int64 { return op.Ints("permutation") }

// Position is where a vector.extract or vector.insert applies. A constant -1 is poison.
func Position(op *payload.Op) []payload.Mixed {
	return op.MixedList("static_position", "dynamic_position")
}

// StaticPosition is Position, if no part of it is an operand.
func StaticPosition(op *payload.Op) ([]int64, bool) {
	position := op.Ints("static_position")
	return position, !slices.Contains(position, payload.Dynamic)
}

// Extract builds a vector.extract at a constant position.
func Extract(b *payload.Builder, v *payload.Value, position ...int64) *payload.Value {
	return ExtractAt(b, v, payload.JoinMixed(position, nil)...)
}

// ExtractAt builds a vector.extract. With a full position, the result is a scalar.
func ExtractAt(b *payload.Builder, v *payload.Value, position ...payload.Mixed) *payload.Value {
	static, dynamic := payload.SplitMixed(position)
	return build(b, ExtractName, DropLeading(v.Type(), len(position)),
		append(present(v), dynamic...), attr("static_position", payload.I64s(static)))
}

// Insert builds a vector.insert at a constant position.
func Insert(b *payload.Builder, part, into *payload.Value, position ...int64) *payload.Value {
	return InsertAt(b, part, into, payload.JoinMixed(position, nil)...)
}

// InsertAt builds a vector.insert.
func InsertAt(b *payload.Builder, part, into *payload.Value, position ...payload.Mixed) *payload.Value {
	static, dynamic := payload.SplitMixed(position)
	return build(b, InsertName, into.Type(), append(present(part, into), dynamic...), attr("static_position", payload.I64s(static)))
}

// ExtractSlice builds a vector.extract_strided_slice over the leading dimensions, with unit strides.
func ExtractSlice(b *payload.Builder, v *payload.Value, offsets, sizes []int64) *payload.Value {
	return build(b, ExtractStridedSliceName, sliceType(v.Type(), sizes), present(v),
		attr("offsets", payload.IntArray(offsets)), attr("sizes", payload.IntArray(sizes)),
		attr("strides", payload.IntArray(Repeat[int64](1, len(offsets)))))
}

func sliceType(source *payload.Type, sizes []int64) *payload.Type {
	return source.WithShape(slices.Concat(sizes, source.Shape()[len(sizes):]))
}

// InsertSlice builds a vector.insert_strided_slice with unit strides.
func InsertSlice(b *payload.Builder, part, into *payload.Value, offsets []int64) *payload.Value {
	return build(b, InsertStridedSliceName, into.Type(), present(part, into),
		attr("offsets", payload.IntArray(offsets)), attr("strides", payload.IntArray(Repeat[int64](1, part.Type().Rank()))))
}

// Shuffle builds a vector.shuffle, which picks rows of the concatenation of two vectors.
func Shuffle(b *payload.Builder, first, second *payload.Value, rows []int64) *payload.Value {
	return build(b, ShuffleName, shuffleType(first.Type(), len(rows)), present(first, second), attr("mask", payload.I64s(rows)))
}

func shuffleType(source *payload.Type, rows int) *payload.Type {
	return payload.VectorOf(append([]int64{int64(rows)}, source.Shape()[min(1, source.Rank()):]...), source.Elem())
}

// FromElements builds a vector of its elements, in row-major order.
func FromElements(b *payload.Builder, t *payload.Type, elements []*payload.Value) *payload.Value {
	return build(b, FromElementsName, t, elements)
}

// ToElements returns the elements of a vector, in row-major order.
func ToElements(b *payload.Builder, v *payload.Value) []*payload.Value {
	return b.Create(ToElementsName, payload.Spec{Args: present(v), Results: Repeat(v.Type().Elem(), int(v.Type().NumElements()))}).Results()
}

// Step builds the vector 0, 1, 2 and so on.
func Step(b *payload.Builder, lanes Dim) *payload.Value {
	return build(b, StepName, TypeOf([]Dim{lanes}, payload.Index), nil)
}

// Lanes builds the number of lanes in a dimension.
func Lanes(b *payload.Builder, dim Dim) *payload.Value {
	if !dim.Scalable {
		return b.Index(dim.Size)
	}
	return b.Value("arith.muli", build(b, VScaleName, payload.Index, nil), b.Index(dim.Size))
}

// Zero builds a scalar or vector constant of zeros.
func Zero(b *payload.Builder, t *payload.Type) *payload.Value { return b.Constant(arith.Zero(t)) }

// Reduce builds a vector.reduction of a vector of rank 0 or 1. acc may be nil.
func Reduce(b *payload.Builder, kind Kind, v, acc *payload.Value) *payload.Value {
	return build(b, ReductionName, v.Type().Elem(), present(v, acc), kind.attr())
}

// MultiReduce builds a vector.multi_reduction over the marked dimensions.
func MultiReduce(b *payload.Builder, kind Kind, v, acc *payload.Value, reduced []bool) *payload.Value {
	var dims []int64
	for i, marked := range reduced {
		if marked {
			dims = append(dims, int64(i))
		}
	}
	return build(b, MultiReductionName, acc.Type(), present(v, acc), kind.attr(), attr("reduction_dims", payload.I64s(dims)))
}

// ReducedDims marks the dimensions that a vector.multi_reduction reduces.
func ReducedDims(op *payload.Op) []bool {
	reduced := make([]bool, op.Operand(0).Type().Rank())
	for _, dim := range op.Ints("reduction_dims") {
		reduced[dim] = true
	}
	return reduced
}

// OuterProduct builds a vector.outerproduct. rhs may be a scalar, and acc may be nil.
func OuterProduct(b *payload.Builder, kind Kind, lhs, rhs, acc *payload.Value) *payload.Value {
	return build(b, OuterProductName, outerProductType(lhs.Type(), rhs.Type()), present(lhs, rhs, acc), kind.attr())
}

func outerProductType(lhs, rhs *payload.Type) *payload.Type {
	return TypeOf(append(DimsOf(lhs), DimsOf(rhs)...), lhs.Elem())
}

// InterleavedRows is the shuffle that takes from two vectors of n rows in turn.
func InterleavedRows(n int64) []int64 {
	rows := make([]int64, 0, 2*n)
	for i := range n {
		rows = append(rows, i, n+i)
	}
	return rows
}

// Load builds a vector.load.
func Load(b *payload.Builder, t *payload.Type, base *payload.Value, indices []*payload.Value) *payload.Value {
	return build(b, LoadName, t, append(present(base), indices...))
}

// Store builds a vector.store.
func Store(b *payload.Builder, v, base *payload.Value, indices []*payload.Value) *payload.Op {
	return b.Create(StoreName, payload.Spec{Args: append(present(v, base), indices...)})
}

// Print builds a vector.print of at most one value, followed by a mark such as "comma".
func Print(b *payload.Builder, punctuation string, values ...*payload.Value) *payload.Op {
	return b.Create(PrintName,
		payload.Spec{Args: values, Attrs: []payload.NamedAttr{attr("punctuation", punctuationAttr.Case(punctuation))}})
}
