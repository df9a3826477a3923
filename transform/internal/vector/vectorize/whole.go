package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// origin is the window at the start of a tensor or memref.
func origin(b *payload.Builder, base *payload.Value) vector.Window {
	w := vector.Window{Base: base}
	if rank := base.Type().Rank(); rank > 0 {
		w.Indices = vector.Repeat(b.Index(0), rank)
	}
	return w
}

// edge says how a transfer of a whole value deals with a vector that may be larger than it.
type edge bool

const (
	byMask        edge = true
	byBoundsCheck edge = false
)

// fit completes the window at the start of a value, and returns the mask that it needs, or nil.
func (how edge) fit(b *payload.Builder, w *vector.Window, dims []vector.Dim) *payload.Value {
	w.InBounds = make([]bool, len(dims))
	exact := true
	for i, lanes := range dims {
		same := lanes == vector.Dim{Size: w.Base.Type().Dim(i)}
		w.InBounds[i] = same || how == byMask
		exact = exact && same
	}
	if exact || how == byBoundsCheck {
		return nil
	}
	return vector.CreateMask(b, vector.TypeOf(dims, payload.I1), b.IndexValues(shaped.Sizes(b, w.Base)))
}

// read reads all of a value into a vector. padding fills the rest; nil means poison.
func (how edge) read(b *payload.Builder, source *payload.Value, dims []vector.Dim, padding *payload.Value) *payload.Value {
	w := origin(b, source)
	w.Padding = padding
	mask := how.fit(b, &w, dims)
	return vector.MaskedValue(b, w.Read(b, vector.TypeOf(dims, source.Type().Elem())), mask)
}

// write fills all of dest from a vector, and returns the new tensor, if it is one.
func (how edge) write(b *payload.Builder, v, dest *payload.Value) []*payload.Value {
	w := origin(b, dest)
	mask := how.fit(b, &w, vector.DimsOf(v.Type()))
	return vector.Masked(b, w.Write(b, v), mask, nil).Results()
}

// edge masks where the user chose the sizes.
func (o Options) edge() edge { return len(o.Sizes) > 0 }
