// Package layout rewrites structured ops one at a time: between named and generic forms, into
// simpler ops and loops, and onto padded, packed or copied operands.
//
// A function here that returns an error has changed nothing.
package layout

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/dialect/arith"
	"github.com/tinytile/tinytile/internal/dialect/linalg"
	"github.com/tinytile/tinytile/internal/dialect/memref"
	"github.com/tinytile/tinytile/internal/dialect/shaped"
	"github.com/tinytile/tinytile/internal/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// Generalize replaces a named op by the linalg.generic that it stands for.
func Generalize(rw *payload.Rewriter, s linalg.Structured) linalg.Structured {
	if s.Is(linalg.GenericOp) {
		return s
	}
	return rebuild(rw, s, s.Nest())
}

// GeneralizePatterns generalize every named op.
func GeneralizePatterns() []*payload.Pattern {
	roots := slices.DeleteFunc(linalg.StructuredNames(), func(name string) bool { return name == linalg.GenericOp })
	return []*payload.Pattern{{Name: "generalize", Roots: roots, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		Generalize(rw, linalg.Structured{Op: op})
		return nil
	}}}
}

// rebuild replaces an op by a linalg.generic with the same body and results.
func rebuild(rw *payload.Rewriter, s linalg.Structured, nest linalg.Nest) linalg.Structured {
	rw.InsertBefore(s.Op)
	generic := nest.BuildWith(rw.Builder, rw.TakeRegion(s.Region(0)))
	rw.ReplaceOp(s.Op, generic.Op)
	return generic
}

// Interchange reorders the loops of a linalg.generic, in place: loop i is the former loop order[i].
func Interchange(rw *payload.Rewriter, s linalg.Structured, order []int64, judge legality.Judge) error {
	loops := s.Loops()
	if !linalg.IsPermutation(order, len(loops)) {
		return fmt.Errorf("%v is not a permutation of the %d loops of %s", order, len(loops), s.Name())
	}
	reductions := slices.DeleteFunc(slices.Clone(order), func(loop int64) bool { return loops[loop] == payload.Parallel })
	if !slices.IsSorted(reductions) {
		if err := judge(s.Op, legality.AccumulatesInAnyOrder(s.Op)); err != nil {
			return err
		}
	}
	permuteLoops(rw, s, order)
	return nil
}

func permuteLoops(rw *payload.Rewriter, s linalg.Structured, order []int64) {
	maps, oldLoops := s.Maps(), payload.ProjectionMap(len(order), linalg.InversePermutation(order))
	for i, m := range maps {
		maps[i] = m.Compose(oldLoops)
	}
	rw.SetAttr(s.Op, "iterator_types", linalg.IteratorTypes(linalg.Permuted(s.Loops(), order)))
	rw.SetAttr(s.Op, "indexing_maps", payload.ArrayOf(maps))
	linalg.SubstituteIndices(rw, s.Body(), oldLoops)
}

func values(list ...*payload.Value) []*payload.Value { return list }

func named(name string, value payload.Attr) payload.NamedAttr {
	return payload.NamedAttr{Name: name, Value: value}
}

// zero builds the zero of an element type, or returns nil if that has none.
func zero(b *payload.Builder, elem *payload.Type) *payload.Value {
	if !hasZero(elem) {
		return nil
	}
	return scalarConstant(b, zeroAttr(elem), elem)
}

func hasZero(elem *payload.Type) bool {
	return elem.Elem().IsIntOrIndex() || elem.Elem().IsFloat() || elem.IsComplex()
}

func zeroAttr(elem *payload.Type) payload.Attr {
	if elem.IsComplex() {
		return payload.Array(arith.Zero(elem.Part()), arith.Zero(elem.Part()))
	}
	return arith.Zero(elem)
}

// scalarConstant builds a number, a complex number given as an array of two, or poison.
func scalarConstant(b *payload.Builder, value payload.Attr, t *payload.Type) *payload.Value {
	spec := payload.Spec{Attrs: []payload.NamedAttr{named("value", value)}, Results: []*payload.Type{t}}
	switch {
	case arith.IsPoison(value):
		return b.Create("ub.poison", spec).Result(0)
	case t.IsComplex():
		return b.CreateFrom(b.Context().UnregisteredDef("complex.constant"), spec).Result(0)
	}
	return b.Constant(value)
}

// sliceOf takes a slice of a tensor or a view of a memref, leaving out the marked unit dimensions, if any.
func sliceOf(b *payload.Builder, v *payload.Value, slice shaped.Slice, dropped []bool) *payload.Value {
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

// scratch makes a tensor or memref, as like is, with undefined elements.
func scratch(b *payload.Builder, like *payload.Type, sizes []payload.Mixed) *payload.Value {
	if like.IsTensor() {
		return tensor.Empty(b, sizes, like.Elem())
	}
	shape, dynamic := payload.SplitMixed(sizes)
	return memref.Alloc(b, payload.MemRefOf(shape, like.Elem()), dynamic...)
}

// written is where an op with one init leaves its values: its result or, on memrefs, the init.
func written(s linalg.Structured) *payload.Value {
	if s.NumResults() > 0 {
		return s.Result(0)
	}
	return s.Init(0)
}

// transposed builds a transposed copy of a tensor.
func transposed(b *payload.Builder, v *payload.Value, permutation []int64) linalg.Structured {
	return linalg.Transpose(b, v, scratch(b, v.Type(), linalg.Permuted(shaped.Sizes(b, v), permutation)), permutation)
}

func needTensors(s linalg.Structured) error {
	if !s.OnTensors() {
		return fmt.Errorf("this step works on tensors, and %s is on memrefs; apply it before bufferization", s.Name())
	}
	return nil
}
