package vector

import (
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/dialect/ub"
	"github.com/tinytile/tinytile/payload"
)

// Transfer is a view of a vector.transfer_read or a vector.transfer_write.
type Transfer struct{ *payload.Op }

// AsTransfer views an op, which may be nil, as a read or a write.
func AsTransfer(op *payload.Op) (Transfer, bool) {
	return Transfer{op}, op.Is(TransferReadName, TransferWriteName)
}

// AsRead views an op, which may be nil, as a read.
func AsRead(op *payload.Op) (Transfer, bool) { return Transfer{op}, op.Is(TransferReadName) }

// AsWrite views an op, which may be nil, as a write.
func AsWrite(op *payload.Op) (Transfer, bool) { return Transfer{op}, op.Is(TransferWriteName) }

// IsRead tells a read from a write.
func (t Transfer) IsRead() bool { return t.Name() == TransferReadName }

// BaseUse is the operand that holds the tensor or memref.
func (t Transfer) BaseUse() *payload.Use {
	if t.IsRead() {
		return t.Use(0)
	}
	return t.Use(1)
}

// Base is the tensor or memref.
func (t Transfer) Base() *payload.Value { return t.BaseUse().Value() }

// OnTensor reports whether the base is a tensor.
func (t Transfer) OnTensor() bool { return t.Base().Type().IsTensor() }

// Vector is the value that is read or written.
func (t Transfer) Vector() *payload.Value {
	if t.IsRead() {
		return t.Result(0)
	}
	return t.Operand(0)
}

// VectorType is the type of Vector.
func (t Transfer) VectorType() *payload.Type { return t.Vector().Type() }

// Indices is where the transfer starts in the base.
func (t Transfer) Indices() []*payload.Value { return t.Group("indices") }

// Mask is the transfer's own mask operand, or nil. See also Masking.
func (t Transfer) Mask() *payload.Value { return t.Named("mask") }

// HasAnyMask reports whether the transfer has a mask operand, or stands in a vector.mask.
func (t Transfer) HasAnyMask() bool { return t.Mask() != nil || IsMasked(t.Op) }

// Padding is what a read gives for the lanes that are out of bounds or masked off; nil for a write.
func (t Transfer) Padding() *payload.Value {
	if !t.IsRead() {
		return nil
	}
	return t.Named("padding")
}

// PermutationMap gives the dimension of the base that each vector dimension runs along; 0 broadcasts.
func (t Transfer) PermutationMap() *payload.AffineMap { return t.Map("permutation_map") }

// InBounds marks, in a new slice, the vector dimensions that are promised to stay inside the base.
func (t Transfer) InBounds() []bool {
	flags := t.Elems("in_bounds")
	marks := make([]bool, len(flags))
	for i, flag := range flags {
		marks[i] = flag == payload.Bool(true)
	}
	return marks
}

// MayOverrun reports whether some dimension is not promised to be in bounds.
func (t Transfer) MayOverrun() bool {
	return slices.ContainsFunc(t.Elems("in_bounds"), func(flag payload.Attr) bool { return flag != payload.Bool(true) })
}

// Axes is the dimension of the base that each vector dimension runs along, or Broadcasted.
func (t Transfer) Axes() []int { return AxesOf(t.PermutationMap()) }

// HasBroadcast reports whether some vector dimension repeats its elements.
func (t Transfer) HasBroadcast() bool { return slices.Contains(t.Axes(), Broadcasted) }

// Chunk is the number of elements accessed along each dimension of the base.
func (t Transfer) Chunk() []int64 {
	chunk := Repeat[int64](1, t.Base().Type().Rank())
	for i, axis := range t.Axes() {
		if axis != Broadcasted {
			chunk[axis] = t.VectorType().Dim(i)
		}
	}
	return chunk
}

// Window returns the place that the transfer accesses. Its slices are new.
func (t Transfer) Window() Window {
	return Window{t.Base(), t.Indices(), t.PermutationMap(), t.InBounds(), t.Mask(), t.Padding()}
}

// Broadcasted stands, in a list of axes, for a vector dimension that runs along none.
const Broadcasted = -1

// AxesOf returns the dimension that each result of a permutation map is, or Broadcasted.
func AxesOf(m *payload.AffineMap) []int {
	axes := make([]int, m.NumResults())
	for i, result := range m.Results() {
		axes[i] = Broadcasted
		if dim, ok := result.Dim(); ok {
			axes[i] = dim
		}
	}
	return axes
}

// MapOfAxes is the inverse of AxesOf, for a base of some rank.
func MapOfAxes(rank int, axes []int) *payload.AffineMap {
	results := make([]*payload.AffineExpr, len(axes))
	for i, axis := range axes {
		results[i] = payload.ConstExpr(0)
		if axis != Broadcasted {
			results[i] = payload.DimExpr(axis)
		}
	}
	return payload.MapOf(rank, 0, results...)
}

// Window is a place in a tensor or memref that a vector is read from or written to.
type Window struct {
	Base    *payload.Value
	Indices []*payload.Value
	// Map defaults to defaultMap.
	Map *payload.AffineMap
	// InBounds defaults to false in every dimension.
	InBounds []bool
	Mask     *payload.Value
	// Padding is for reads. It defaults to a new ub.poison.
	Padding *payload.Value
}

// Read builds a vector.transfer_read.
func (w Window) Read(b *payload.Builder, t *payload.Type) *payload.Value {
	if w.Padding == nil {
		w.Padding = ub.Poison(b, w.Base.Type().Elem())
	}
	room := spareRooms.Get().(*transferRoom)
	defer room.release()
	room.groups = [...][]*payload.Value{room.group(0, w.Base), w.Indices, room.group(1, w.Padding), room.group(2, w.Mask)}
	room.attrs = w.attrs(t)
	room.result[0] = t
	return b.Create(TransferReadName, payload.Spec{Operands: room.groups[:], Attrs: room.attrs[:], Results: room.result[:]}).Result(0)
}

// Write builds a vector.transfer_write, which has a result if the base is a tensor.
func (w Window) Write(b *payload.Builder, v *payload.Value) *payload.Op {
	room := spareRooms.Get().(*transferRoom)
	defer room.release()
	room.groups = [...][]*payload.Value{room.group(0, v), room.group(1, w.Base), w.Indices, room.group(2, w.Mask)}
	room.attrs = w.attrs(v.Type())
	spec := payload.Spec{Operands: room.groups[:], Attrs: room.attrs[:]}
	if w.Base.Type().IsTensor() {
		room.result[0] = w.Base.Type()
		spec.Results = room.result[:]
	}
	return b.Create(TransferWriteName, spec)
}

// transferRoom holds the lists of a Spec. Vectorization makes many transfers, so they share one allocation, which is used again.
type transferRoom struct {
	groups [4][]*payload.Value
	values [3]*payload.Value
	attrs  [2]payload.NamedAttr
	result [1]*payload.Type
}

var spareRooms = sync.Pool{New: func() any { return new(transferRoom) }}

// group is the operand group of v alone, or an empty one for nil.
func (r *transferRoom) group(place int, v *payload.Value) []*payload.Value {
	if v == nil {
		return nil
	}
	r.values[place] = v
	return r.values[place : place+1]
}

func (r *transferRoom) release() {
	*r = transferRoom{}
	spareRooms.Put(r)
}

// Like builds a transfer of this window that otherwise does what t does.
func (w Window) Like(b *payload.Builder, t Transfer) *payload.Op {
	if t.IsRead() {
		return w.Read(b, t.VectorType()).Op()
	}
	return w.Write(b, t.Vector())
}

func (w Window) attrs(t *payload.Type) [2]payload.NamedAttr {
	if w.Map == nil {
		w.Map = defaultMap(w.Base.Type(), t)
	}
	if w.InBounds == nil {
		w.InBounds = make([]bool, w.Map.NumResults())
	}
	return [...]payload.NamedAttr{attr("in_bounds", BoolArray(w.InBounds)), attr("permutation_map", w.Map)}
}

// BoolArray returns the attribute [true, false...].
func BoolArray(marks []bool) *payload.ArrayAttr {
	flags := make([]payload.Attr, len(marks))
	for i, mark := range marks {
		flags[i] = no
		if mark {
			flags[i] = yes
		}
	}
	return payload.Array(flags...)
}

var yes, no payload.Attr = payload.Bool(true), payload.Bool(false)

// defaultMap runs a vector along the last dimensions of a base. It is nil if there are too few.
func defaultMap(base, vector *payload.Type) *payload.AffineMap {
	if base.Rank() == 0 && slices.Equal(vector.Shape(), []int64{1}) {
		return payload.MapOf(0, 0, payload.ConstExpr(0))
	}
	rank := vector.Rank() - base.Elem().Rank()
	if rank < 0 || rank > base.Rank() {
		return nil
	}
	return payload.MinorIdentityMap(base.Rank(), rank)
}

// TransferMaskType is the type of a transfer's mask: the vector's dimensions that are not
// broadcast, in the order of the base's.
func TransferMaskType(vector *payload.Type, m *payload.AffineMap) *payload.Type {
	var mask []Dim
	dims := DimsOf(vector)
	for axis := range m.NumDims() {
		if i := m.ResultOfDim(axis); i >= 0 {
			mask = append(mask, dims[i])
		}
	}
	if mask == nil {
		mask = []Dim{Unit}
	}
	return TypeOf(mask, payload.I1)
}

// SameWindow reports whether two transfers have equal indices, vector types and maps.
func SameWindow(a, b Transfer) bool {
	return a.VectorType() == b.VectorType() && a.PermutationMap() == b.PermutationMap() && slices.Equal(a.Indices(), b.Indices())
}
