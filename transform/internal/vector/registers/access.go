package registers

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// window places a vector over the given loops in an operand. moves is false if it is one element throughout.
// A partial vector needs no mask: what it reads past a loop's end only reaches lanes that are not stored.
func (k *kernel) window(
	b *payload.Builder, base *payload.Value, m *payload.AffineMap, loops []int, at []span,
) (w vector.Window, moves bool) {
	offsets := offsetsOf(at)
	slice := shaped.UnitSlice(nil, shaped.Repeated(1, m.NumResults()))
	slice.Strides = shaped.Repeated(1, m.NumResults())
	for _, index := range m.Results() {
		slice.Offsets = append(slice.Offsets, affine.Apply(b, index, offsets...))
	}
	var axes []int
	for _, loop := range loops {
		dim, step, _ := axisOf(m, loop)
		axes = append(axes, dim)
		w.InBounds = append(w.InBounds, dim < 0 || !at[loop].partial)
		if dim >= 0 {
			slice.Sizes[dim] = payload.Static(at[loop].width)
			slice.Strides[dim] = payload.Static(step)
			moves = true
		}
	}
	w.Base = base
	w.Map = vector.MapOfAxes(m.NumResults(), axes)
	if slice.HasUnitStrides() {
		w.Indices = b.IndexValues(slice.Offsets)
		return w, moves
	}
	for i, loop := range loops {
		if axes[i] >= 0 && at[loop].partial {
			slice.Sizes[axes[i]] = affine.Sub(b, k.ranges[loop], at[loop].offset)
		}
	}
	w.Indices = b.IndexValues(shaped.Repeated(0, m.NumResults()))
	if base.Type().IsTensor() {
		w.Base = tensor.ExtractSlice(b, base, slice)
	} else {
		w.Base = memref.SubView(b, base, slice)
	}
	return w, moves
}

func (k *kernel) read(b *payload.Builder, v *payload.Value, m *payload.AffineMap, loops []int, at []span) *payload.Value {
	elem := linalg.ElemOf(v)
	t := typeOver(loops, at, elem)
	if !linalg.IsIndexed(v.Type()) {
		return spread(b, v, t)
	}
	w, moves := k.window(b, v, m, loops, at)
	switch {
	case moves:
		return w.Read(b, t)
	case v.Type().IsTensor():
		return spread(b, tensor.Extract(b, v, w.Indices...), t)
	}
	return spread(b, memref.Load(b, v, w.Indices...), t)
}

// write returns the updated tensor, or the same memref.
func (k *kernel) write(b *payload.Builder, v, destination *payload.Value, m *payload.AffineMap, at []span) *payload.Value {
	w, moves := k.window(b, destination, m, k.resultLoops, at)
	switch {
	case moves && destination.Type().IsTensor():
		return w.Write(b, v).Result(0)
	case moves:
		w.Write(b, v)
	case destination.Type().IsTensor():
		return tensor.Insert(b, v, destination, w.Indices...)
	default:
		memref.Store(b, v, destination, w.Indices...)
	}
	return destination
}
