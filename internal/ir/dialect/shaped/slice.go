package shaped

import (
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

// Slice is a strided part of a shaped value, with one entry per dimension of that value.
type Slice struct {
	Offsets, Sizes, Strides []payload.Mixed
}

// SliceOf reads the offsets, sizes and strides of tensor.extract_slice, tensor.insert_slice,
// tensor.parallel_insert_slice, memref.subview or memref.reinterpret_cast.
func SliceOf(op *payload.Op) Slice {
	return Slice{
		op.MixedList("static_offsets", "offsets"), op.MixedList("static_sizes", "sizes"), op.MixedList("static_strides", "strides"),
	}
}

// UnitSlice is the slice with unit strides.
func UnitSlice(offsets, sizes []payload.Mixed) Slice {
	return Slice{offsets, sizes, Repeated(1, len(sizes))}
}

// Whole is the slice of these sizes that starts at the origin and has unit strides.
func Whole(sizes []payload.Mixed) Slice { return UnitSlice(Repeated(0, len(sizes)), sizes) }

// Spec makes a slicing op. The leading operands are its source and any destination;
// result is nil for an op without one.
func (s Slice) Spec(result *payload.Type, leading ...*payload.Value) payload.Spec {
	return s.specIn(new(sliceRoom), result, leading)
}

// Create makes a slicing op, as from Spec.
func (s Slice) Create(b *payload.Builder, name string, result *payload.Type, leading ...*payload.Value) *payload.Op {
	room := spareRooms.Get().(*sliceRoom)
	op := b.Create(name, s.specIn(room, result, leading))
	*room = sliceRoom{}
	spareRooms.Put(room)
	return op
}

// sliceRoom holds the lists of a Spec. Tiling makes little else than slices, so they share one allocation, which is used again.
type sliceRoom struct {
	groups [5][]*payload.Value
	values [6]*payload.Value
	attrs  [3]payload.NamedAttr
	result [1]*payload.Type
}

var spareRooms = sync.Pool{New: func() any { return new(sliceRoom) }}

func (s Slice) specIn(room *sliceRoom, result *payload.Type, leading []*payload.Value) payload.Spec {
	spec := payload.Spec{Operands: room.groups[:0], Attrs: room.attrs[:]}
	values := append(room.values[:0], leading...)
	for i := range leading {
		spec.Operands = append(spec.Operands, values[i:i+1:i+1])
	}
	for i, list := range [...][]payload.Mixed{s.Offsets, s.Sizes, s.Strides} {
		static := make([]int64, 0, 8)
		start := len(values)
		for _, entry := range list {
			if entry.Value != nil {
				entry.Const = payload.Dynamic
				values = append(values, entry.Value)
			}
			static = append(static, entry.Const)
		}
		spec.Operands = append(spec.Operands, slices.Clip(values[start:]))
		spec.Attrs[i] = payload.NamedAttr{Name: SliceAttrs[i].Name, Value: payload.I64s(static)}
	}
	room.result[0] = result
	if result != nil {
		spec.Results = room.result[:]
	}
	return spec
}

// SliceAttrs declares the attributes of a slicing op.
var SliceAttrs = []payload.AttrSlot{
	{Name: "static_offsets", Kind: payload.DenseI64s},
	{Name: "static_sizes", Kind: payload.DenseI64s},
	{Name: "static_strides", Kind: payload.DenseI64s},
}

// Equal reports whether two slices have the same offsets, sizes and strides.
func (s Slice) Equal(other Slice) bool {
	return Equal(s.Offsets, other.Offsets) && Equal(s.Sizes, other.Sizes) && Equal(s.Strides, other.Strides)
}

// HasUnitStrides reports whether every stride is known to be 1.
func (s Slice) HasUnitStrides() bool { return AllAre(s.Strides, 1) }

// Covers reports whether the slice is known to be all of a static shape.
func (s Slice) Covers(shape []int64) bool {
	return AllAre(s.Offsets, 0) && s.HasUnitStrides() && slices.EqualFunc(s.Sizes, shape, payload.Mixed.Is)
}

// Folded moves the constant operands into the slice, and reports whether there were any.
func (s Slice) Folded() (Slice, bool) {
	folded := Slice{FoldedSizes(s.Offsets), FoldedSizes(s.Sizes), Folded(s.Strides)}
	for dim, stride := range s.Strides {
		if stride.Is(0) { // No layout may state a stride of 0.
			folded.Strides[dim] = stride
		}
	}
	return folded, !slices.Equal(folded.Offsets, s.Offsets) ||
		!slices.Equal(folded.Sizes, s.Sizes) || !slices.Equal(folded.Strides, s.Strides)
}

// OutOfBounds returns a dimension in which the slice's constants reach outside a shape, with the
// index that they reach; or -1.
func (s Slice) OutOfBounds(shape []int64) (dim int, reached int64) {
	for i, extent := range shape {
		offset := s.Offsets[i]
		size := s.Sizes[i]
		stride := s.Strides[i]
		if extent == payload.Dynamic || offset.Value != nil {
			continue
		}
		if offset.Const >= extent {
			return i, offset.Const
		}
		if last := offset.Const + (size.Const-1)*stride.Const; size.Value == nil && stride.Value == nil && last >= extent {
			return i, last
		}
	}
	return -1, 0
}

// Addressing makes values of the offsets of empty slices at the very end of a dimension of whole,
// such as a dimension of size 0. MLIR takes such an offset for a fault if it is in the attribute.
func (s Slice) Addressing(b *payload.Builder, whole *payload.Value) Slice {
	for dim, extent := range whole.Type().Shape() {
		if offset := s.Offsets[dim]; offset.Value == nil && offset.Const == extent {
			s.Offsets = slices.Clone(s.Offsets)
			s.Offsets[dim] = payload.Mixed{Value: b.Index(extent)}
		}
	}
	return s
}

// VerifyLists checks that a slicing op has the right number of offsets, sizes and strides.
func VerifyLists(op *payload.Op, offsets, rank int) error {
	for i, group := range [...]string{"offsets", "sizes", "strides"} {
		want := rank
		if i == 0 {
			want = offsets
		}
		static := op.Ints(SliceAttrs[i].Name)
		if len(static) != want {
			return op.Errorf("it has %d %s, and needs %d", len(static), group, want)
		}
		if err := verifyFilled(op, static, SliceAttrs[i].Name, group); err != nil {
			return err
		}
		for _, n := range static {
			if n < 0 && n != payload.Dynamic && group != "strides" {
				return op.Errorf("its %s include %d, and must not be negative", group, n)
			}
		}
	}
	return nil
}

// VerifyMixedList checks that an operand group has one value per dynamic entry of a list attribute.
func VerifyMixedList(op *payload.Op, attr, group string) error {
	return verifyFilled(op, op.Ints(attr), attr, group)
}

func verifyFilled(op *payload.Op, static []int64, attr, group string) error {
	open := 0
	for _, n := range static {
		if n == payload.Dynamic {
			open++
		}
	}
	if given := len(op.Group(group)); given != open {
		return op.Errorf("'%s' has %d dynamic entries, but '%s' has %d values", attr, open, group, given)
	}
	return nil
}

// VerifySlice checks an op that slices a value of type whole, giving or taking one of type part.
func VerifySlice(op *payload.Op, whole, part *payload.Type) error {
	if err := VerifyLists(op, whole.Rank(), whole.Rank()); err != nil {
		return err
	}
	sizes := op.Ints("static_sizes")
	if _, ok := RankReduction(sizes, part.Shape()); !ok {
		return op.Errorf("its sizes make %v, and %v is neither that nor that with unit dimensions left out",
			payload.TensorOf(sizes, whole.Elem()), part)
	}
	if whole.Elem() != part.Elem() {
		return op.Errorf("%v and its slice %v differ in element type", whole, part)
	}
	if dim, reached := SliceOf(op).OutOfBounds(whole.Shape()); dim >= 0 {
		return op.Errorf("the slice reaches index %d of dimension %d, whose size is %d", reached, dim, whole.Dim(dim))
	}
	return nil
}

// RankReduction marks the unit dimensions to leave out of full to get reduced, if there are such.
// Where there is a choice, it keeps the earlier ones.
func RankReduction(full, reduced []int64) (dropped []bool, ok bool) {
	dropped = make([]bool, len(full))
	for i, size := range full {
		switch {
		case len(reduced) > 0 && reduced[0] == size:
			reduced = reduced[1:]
		case size == 1:
			dropped[i] = true
		default:
			return nil, false
		}
	}
	return dropped, len(reduced) == 0
}

// DroppedDims marks the sizes of a valid tensor slice that its reduced shape leaves out.
// Where there is a choice, it keeps the later ones.
func DroppedDims(sizes []payload.Mixed, reduced []int64) []bool {
	dropped := make([]bool, len(sizes))
	for i, size := range slices.Backward(sizes) {
		if last := len(reduced) - 1; last >= 0 && (size != payload.Static(1) || reduced[last] == 1) {
			reduced = reduced[:last]
		} else {
			dropped[i] = true
		}
	}
	return dropped
}

// Kept returns the entries that are not marked as dropped.
func Kept[T any](list []T, dropped []bool) []T {
	kept := make([]T, 0, len(list))
	for i, entry := range list {
		if !dropped[i] {
			kept = append(kept, entry)
		}
	}
	return kept
}

// Restored is the inverse of Kept: it puts filler in each dropped place.
func Restored[T any](kept []T, dropped []bool, filler T) []T {
	list := make([]T, len(dropped))
	for i := range list {
		list[i] = filler
		if !dropped[i] {
			list[i] = kept[0]
			kept = kept[1:]
		}
	}
	return list
}

// LeadingUnitDims marks the first unit dimensions of a shape, as many as leave it with a rank.
func LeadingUnitDims(shape []int64, rank int) []bool {
	dropped := make([]bool, len(shape))
	excess := len(shape) - rank
	for i, size := range shape {
		dropped[i] = size == 1 && excess > 0
		if dropped[i] {
			excess--
		}
	}
	return dropped
}

// Locate returns the position in the whole of the element at some indices of the slice, which leaves out the dropped dimensions.
func (s Slice) Locate(b *payload.Builder, dropped []bool, indices []payload.Mixed) []payload.Mixed {
	position := slices.Clone(s.Offsets)
	for dim, index := range Restored(indices, dropped, payload.Mixed{}) {
		if !dropped[dim] {
			position[dim] = affine.Apply(b, affine.S(0).Add(affine.S(1).Mul(affine.S(2))), s.Offsets[dim], index, s.Strides[dim])
		}
	}
	return position
}

// Compose returns the part of the whole that inner is of the slice, which leaves out the dropped dimensions.
func (s Slice) Compose(b *payload.Builder, dropped []bool, inner Slice) Slice {
	one := payload.Static(1)
	composed := Slice{s.Locate(b, dropped, inner.Offsets), Restored(inner.Sizes, dropped, one), Restored(inner.Strides, dropped, one)}
	for dim, stride := range s.Strides {
		composed.Strides[dim] = affine.Apply(b, affine.S(0).Mul(affine.S(1)), stride, composed.Strides[dim])
	}
	return composed
}
