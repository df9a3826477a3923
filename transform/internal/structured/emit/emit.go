// Package emit builds the small pieces of IR that several rewrites of structured ops need.
package emit

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Values lists its arguments.
func Values(list ...*payload.Value) []*payload.Value { return list }

// Attr names an attribute.
func Attr(name string, value payload.Attr) payload.NamedAttr {
	return payload.NamedAttr{Name: name, Value: value}
}

// SliceOf takes a slice of a tensor or a view of a memref, leaving out the marked unit dimensions, if any.
func SliceOf(b *payload.Builder, v *payload.Value, slice shaped.Slice, dropped []bool) *payload.Value {
	shape := shaped.ShapeOf(slice.Sizes)
	if dropped != nil {
		shape = shaped.Kept(shape, dropped)
	}
	switch {
	case v.Type().IsTensor():
		return tensor.ExtractSliceAs(b, v, slice, v.Type().WithShape(shape))
	case dropped == nil:
		return memref.SubView(b, v, slice)
	}
	return memref.SubViewAs(b, v, slice, memref.WithoutDims(memref.SubViewType(v.Type(), slice), dropped))
}

// Scratch makes a tensor or memref, as like is, with undefined elements.
func Scratch(b *payload.Builder, like *payload.Type, sizes []payload.Mixed) *payload.Value {
	if like.IsTensor() {
		return tensor.Empty(b, sizes, like.Elem())
	}
	shape, dynamic := payload.SplitMixed(sizes)
	return memref.Alloc(b, payload.MemRefOf(shape, like.Elem()), dynamic...)
}

// Written is where an op with one init leaves its values: its result or, on memrefs, the init.
func Written(s linalg.Structured) *payload.Value {
	if s.NumResults() > 0 {
		return s.Result(0)
	}
	return s.Init(0)
}

// Transposed builds a transposed copy of a tensor.
func Transposed(b *payload.Builder, v *payload.Value, permutation []int64) linalg.Structured {
	return linalg.Transpose(b, v, Scratch(b, v.Type(), lists.Pick(shaped.Sizes(b, v), permutation)), permutation)
}

// NeedTensors refuses an op on memrefs.
func NeedTensors(s linalg.Structured) error {
	if !s.OnTensors() {
		return fmt.Errorf("this step works on tensors, and %s is on memrefs; apply it before bufferization", s.Name())
	}
	return nil
}

// RoundedUp is RoundUp for sizes that may be dynamic.
func RoundedUp(b *payload.Builder, size, multiple payload.Mixed) payload.Mixed {
	return affine.Apply(b, affine.D(0).CeilDiv(affine.S(0)).Mul(affine.S(0)), size, multiple)
}

// RoundUp returns the least multiple that is at least n.
func RoundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// UsesAny reports whether an index depends on one of the marked loops.
func UsesAny(index *payload.AffineExpr, loops []bool) bool {
	for loop, marked := range loops {
		if marked && index.Uses(payload.DimExpr(loop)) {
			return true
		}
	}
	return false
}

// PadHigh pads a tensor at the end of each dimension, up to sizes. A Dynamic constant leaves a dimension as it is.
func PadHigh(
	b *payload.Builder, v *payload.Value, t *payload.Type, sizes []payload.Mixed, value *payload.Value, noFold bool,
) *payload.Value {
	padding := tensor.Padding{Low: shaped.Repeated(0, len(sizes)), High: shaped.Repeated(0, len(sizes)), NoFold: noFold}
	for dim, size := range sizes {
		if size != payload.Static(payload.Dynamic) {
			padding.High[dim] = affine.Sub(b, size, shaped.Dim(b, v, dim))
		}
	}
	return tensor.Pad(b, v, t, padding, value)
}

// MultiplyAdd is the body of a contraction: (a, b, c) => c + a*b.
func MultiplyAdd(b *payload.Builder, args []*payload.Value) []*payload.Value {
	return Values(linalg.MultiplyAdd(b, args[0], args[1], args[2]))
}
