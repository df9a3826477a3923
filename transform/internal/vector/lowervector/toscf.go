package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// LoopOptions says how transfers are turned into loops.
type LoopOptions struct {
	// TargetRank is the highest rank of transfer that is left.
	TargetRank int64
	// Unroll makes one transfer per row, in place of a loop that goes through a buffer on the stack.
	Unroll bool
	// Tensors also lowers the transfers on tensors.
	Tensors bool
}

// TransfersToLoops lowers transfers of high rank, strided ones of rank 1, and prints of vectors, to loops.
//
// Each step takes off the leading dimension, and checks its bounds itself.
//
//	read(m[i, j]): 4x8 => for r in 0..4 { row r = if i + r is inside { read(m[i + r, j]): 8 } else { padding } }
func TransfersToLoops(options LoopOptions) []*payload.Pattern {
	patterns := []*payload.Pattern{{Name: "print-to-loops", Root: vector.PrintName, Rewrite: printToLoops}}
	for _, root := range []string{vector.TransferReadName, vector.TransferWriteName} {
		patterns = append(patterns, replacing("transfer-by-rows", root, options.byRows))
		if options.TargetRank == 1 {
			patterns = append(patterns, replacing("transfer-by-elements", root, transferByElements))
		}
	}
	return patterns
}

// rows is a transfer, which need not exist as an op, seen as a sequence of transfers of lower rank.
// Its mask is in the order of the vector's dimensions, where an op's is in that of the base's.
type rows struct {
	vector.Window
	typ *payload.Type
}

// axis is the dimension of the base that the rows follow each other along, or Broadcasted.
func (r rows) axis() int { return vector.AxesOf(r.Map)[0] }

// maskOrder is the transpose that takes an op's mask to the order of the vector.
func (r rows) maskOrder() []int64 {
	axes := slices.DeleteFunc(vector.AxesOf(r.Map), func(axis int) bool { return axis == vector.Broadcasted })
	sorted := slices.Sorted(slices.Values(axes))
	return lists.Map(axes, func(axis int) int64 { return int64(slices.Index(sorted, axis)) })
}

// window is the place for an op that does the whole transfer.
func (r rows) window(b *payload.Builder) vector.Window {
	r.Mask = vector.InOrder(b, r.Mask, linalg.InversePermutation(r.maskOrder()))
	return r.Window
}

// maskHasRows reports whether each row has a mask of its own.
func (r rows) maskHasRows() bool {
	return r.Mask != nil && r.axis() != vector.Broadcasted && r.Mask.Type().Rank() > 1
}

// row is the transfer of row i. It keeps the mask only if that applies to every row alike.
func (r rows) row(b *payload.Builder, i *payload.Value) rows {
	if axis := r.axis(); axis != vector.Broadcasted {
		r.Indices = slices.Clone(r.Indices)
		r.Mask = nil
		r.Indices[axis] = b.IndexValue(affine.Add(b, r.Indices[axis].Mixed(), i.Mixed()))
	}
	r.Map = r.Map.WithResults(r.Map.Results()[1:]...)
	r.InBounds = r.InBounds[1:]
	r.typ = vector.TypeOf(vector.DimsOf(r.typ)[1:], r.typ.Elem())
	return r
}

// guard builds inside where row i is in bounds and not masked off, and outside elsewhere.
func (r rows) guard(b *payload.Builder, i *payload.Value, inside, outside scf.BranchFunc) []*payload.Value {
	var condition *payload.Value
	axis := r.axis()
	if axis != vector.Broadcasted && !r.InBounds[0] {
		condition = arith.CmpI(b, "sgt", shaped.DimValue(b, r.Base, axis), b.IndexValue(affine.Add(b, r.Indices[axis].Mixed(), i.Mixed())))
	}
	if axis != vector.Broadcasted && r.Mask != nil && r.Mask.Type().Rank() == 1 {
		condition = conjunction(b, condition, vector.ExtractAt(b, r.Mask, i.Mixed()))
	}
	if condition == nil {
		return inside(b)
	}
	return scf.BuildIf(b, condition, inside, outside).Results()
}

// yielding is the branch that only gives values.
func yielding(values ...*payload.Value) scf.BranchFunc {
	return func(*payload.Builder) []*payload.Value { return values }
}

// state is what a write carries from row to row: its base, if that is a tensor.
func (r rows) state() []*payload.Value {
	if r.Base.Type().IsTensor() && r.Padding == nil {
		return []*payload.Value{r.Base}
	}
	return nil
}

func firstOrNil(values []*payload.Value) *payload.Value { return append(values, nil)[0] }

// isDone reports whether a transfer has the target rank, or cannot be split further.
func (o LoopOptions) isDone(r rows) bool {
	return int64(r.typ.Rank()) <= max(o.TargetRank, 0) || r.typ.Scalable()[0]
}

func (o LoopOptions) byRows(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	t := vector.Transfer{Op: op}
	r := rows{t.Window(), t.VectorType()}
	scope := memref.AllocationScope(op)
	switch {
	case mask != nil || o.isDone(r) || t.OnTensor() && !o.Tensors || r.typ.Elem() != r.Base.Type().Elem():
		return nil, payload.NoMatch("the transfer is of low rank, on a tensor, in a vector.mask, or changes the element type")
	case !o.Unroll && scope == nil:
		return nil, payload.NoMatch("no op around the transfer has a stack")
	case o.Unroll && checkUnrollable(op) != nil:
		return nil, checkUnrollable(op)
	}
	r.Mask = vector.InOrder(b, r.Mask, r.maskOrder())
	switch {
	case o.Unroll && t.IsRead():
		return o.unrollRead(b, r, vector.Broadcast(b, r.Padding, r.typ), nil), nil
	case o.Unroll:
		return firstOrNil(o.unrollWrite(b, r, t.Vector())), nil
	}
	stack := b.At(payload.AtStart(scope.Body()))
	data := cursor{buffer: memref.Alloca(stack, payload.MemRefOf(nil, r.typ))}
	masks := cursor{}
	if r.Mask != nil {
		masks.buffer = memref.Alloca(stack, payload.MemRefOf(nil, r.Mask.Type()))
		memref.Store(b, r.Mask, masks.buffer)
		r.Mask = masks.load(b)
	}
	if t.IsRead() {
		o.loop(b, r, data, masks)
		return data.load(b), nil
	}
	memref.Store(b, t.Vector(), data.buffer)
	return firstOrNil(o.loop(b, r, data, masks)), nil
}

// unrollRead inserts each row into result, below a position.
func (o LoopOptions) unrollRead(b *payload.Builder, r rows, result *payload.Value, position []int64) *payload.Value {
	if o.isDone(r) {
		part := r.window(b).Read(b, r.typ)
		if r.typ.Rank() == 0 {
			part = vector.Extract(b, part)
		}
		return vector.Insert(b, part, result, position...)
	}
	for i := range r.typ.Dim(0) {
		index := b.Index(i)
		result = r.guard(b, index, func(b *payload.Builder) []*payload.Value {
			return []*payload.Value{o.unrollRead(b, r.unrolledRow(b, index, i), result, append(slices.Clip(position), i))}
		}, yielding(result))[0]
	}
	return result
}

func (r rows) unrolledRow(b *payload.Builder, index *payload.Value, i int64) rows {
	inner := r.row(b, index)
	if r.maskHasRows() {
		inner.Mask = row(b, r.Mask, i)
	}
	return inner
}

func (o LoopOptions) unrollWrite(b *payload.Builder, r rows, v *payload.Value) []*payload.Value {
	if o.isDone(r) {
		return r.window(b).Write(b, vector.ConvertOrFold(b, vector.BroadcastName, v, r.typ)).Results()
	}
	for i := range r.typ.Dim(0) {
		index := b.Index(i)
		written := r.guard(b, index, func(b *payload.Builder) []*payload.Value {
			return o.unrollWrite(b, r.unrolledRow(b, index, i), row(b, v, i))
		}, yielding(r.state()...))
		r.Base = append(written, r.Base)[0]
	}
	return r.state()
}

// cursor is an element of a stack buffer of vectors.
type cursor struct {
	buffer  *payload.Value
	indices []*payload.Value
}

func (c cursor) load(b *payload.Builder) *payload.Value {
	return memref.Load(b, c.buffer, c.indices...)
}

// split views the buffer as one of the rows of its vectors.
func (c cursor) split(b *payload.Builder) cursor {
	t := c.buffer.Type()
	rows := payload.MemRefOf(append(t.Shape(), t.Elem().Dim(0)), vector.TypeOf(vector.DimsOf(t.Elem())[1:], t.Elem().Elem()))
	return cursor{arith.Convert(b, vector.TypeCastName, c.buffer, rows), c.indices}
}

func (c cursor) at(i *payload.Value) cursor {
	return cursor{c.buffer, append(slices.Clip(c.indices), i)}
}

// loop transfers between the base and data, row by row. It returns the last state.
func (o LoopOptions) loop(b *payload.Builder, r rows, data, masks cursor) []*payload.Value {
	isRead := r.Padding != nil
	if o.isDone(r) {
		var v *payload.Value
		if !isRead {
			v = data.load(b)
		}
		if r.Mask != nil {
			r.Mask = masks.load(b)
		}
		if isRead {
			return memref.Store(b, r.window(b).Read(b, r.typ), data.buffer, data.indices...).Results()
		}
		return r.window(b).Write(b, v).Results()
	}
	data = data.split(b)
	if r.maskHasRows() {
		masks = masks.split(b)
	}
	_, results := scf.BuildNest(b, []scf.Range{scf.Upto(payload.Static(r.typ.Dim(0)))},
		r.state(), func(b *payload.Builder, ivs, state []*payload.Value) []*payload.Value {
			data := data.at(ivs[0])
			masks := masks
			return r.guard(b, ivs[0], func(b *payload.Builder) []*payload.Value {
				inner := r.row(b, ivs[0])
				inner.Base = append(slices.Clip(state), r.Base)[0]
				if r.maskHasRows() {
					masks = masks.at(ivs[0])
				}
				if r.maskHasRows() || inner.Mask != nil {
					inner.Mask = masks.load(b) // Only a check of a 1-D mask uses this; the last level loads its own.
				}
				return o.loop(b, inner, data, masks)
			}, func(b *payload.Builder) []*payload.Value {
				if isRead {
					memref.Store(b, vector.Broadcast(b, r.Padding, data.buffer.Type().Elem()), data.buffer, data.indices...)
				}
				return state
			})
		})
	return results
}

// transferByElements lowers a 1-D transfer whose elements are not adjacent in memory.
func transferByElements(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	t := vector.Transfer{Op: op}
	r := rows{t.Window(), t.VectorType()}
	base := t.Base()
	if mask != nil || t.OnTensor() || r.typ.Rank() != 1 || r.typ.Elem() != base.Type().Elem() || r.Mask != nil && t.HasBroadcast() ||
		r.Map.IsMinorIdentity() && vector.HasUnitInnerStride(base.Type()) {
		return nil, payload.NoMatch("it is no strided or broadcast row of a memref")
	}
	var start []*payload.Value
	lanes := vector.Lanes(b, vector.DimsOf(r.typ)[0])
	if t.IsRead() {
		start = append(start, vector.Broadcast(b, r.Padding, r.typ))
	}
	_, results := scf.BuildNest(b, []scf.Range{scf.Upto(lanes.Mixed())}, start,
		func(b *payload.Builder, ivs, state []*payload.Value) []*payload.Value {
			i := ivs[0]
			indices := r.row(b, i).Indices
			return r.guard(b, i, func(b *payload.Builder) []*payload.Value {
				if t.IsRead() {
					return []*payload.Value{vector.InsertAt(b, memref.Load(b, base, indices...), state[0], i.Mixed())}
				}
				return memref.Store(b, vector.ExtractAt(b, t.Vector(), i.Mixed()), base, indices...).Results()
			}, yielding(state...))
		})
	return firstOrNil(results), nil
}
