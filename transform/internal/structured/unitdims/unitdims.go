// Package unitdims removes loops of one iteration from generic ops, and dimensions of size 1 from their operands.
//
// The index of such a loop is always 0, so it can leave the maps. No element moves, so a reshape or a slice makes
// each new operand, and gives each result its old type back.
//
//	generic(x: 1x8) => expand_shape(generic(collapse_shape(x): 8))
package unitdims

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// Strategy is how an operand loses its unit dimensions, and a result gets them back.
type Strategy uint8

// The strategies.
const (
	Reshapes Strategy = iota
	Slices
)

// Patterns drops unit dimensions from linalg.generic and tensor.pad.
func (how Strategy) Patterns() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "drop-unit-loops", Root: linalg.GenericName, Rewrite: how.dropUnitLoops},
		{Name: "drop-unit-dims-of-pad", Root: tensor.PadName, Rewrite: how.dropFromPad},
	}
}

func (how Strategy) collapse(b *payload.Builder, v *payload.Value, dropped []bool) *payload.Value {
	if !slices.Contains(dropped, true) {
		return v
	}
	t := v.Type()
	switch shape := shaped.Kept(t.Shape(), dropped); {
	case how == Slices && t.IsTensor():
		return tensor.ExtractSliceAs(b, v, shaped.Whole(shaped.Sizes(b, v)), t.WithShape(shape))
	case how == Slices:
		return memref.ReducedSubView(b, v, shaped.Whole(shaped.Sizes(b, v)), shape)
	case t.IsTensor():
		return tensor.CollapseShape(b, v, shaped.AbsorbingUnitDims(dropped))
	}
	return memref.CollapseShape(b, v, shaped.AbsorbingUnitDims(dropped))
}

// expand undoes collapse, for a tensor that takes the place of original.
func (how Strategy) expand(b *payload.Builder, v, original *payload.Value, dropped []bool) *payload.Value {
	switch {
	case !slices.Contains(dropped, true):
		return v
	case how == Slices:
		return b.CreateOrFold("tensor.insert_slice", shaped.Whole(shaped.Sizes(b, original)).Spec(original.Type(), v, original))
	}
	return tensor.ExpandShape(b, v, original.Type(), shaped.AbsorbingUnitDims(dropped), nil)
}

func (how Strategy) dropUnitLoops(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	nest := s.Nest()
	maps := s.Maps()
	operands := s.Operands()
	unit := make([]bool, len(nest.Loops))
	oldLoops := make([]*payload.AffineExpr, len(nest.Loops))
	kept := 0
	for loop, extent := range s.StaticRanges() {
		oldLoops[loop] = payload.ConstExpr(0)
		unit[loop] = extent == 1
		if !unit[loop] {
			oldLoops[loop] = payload.DimExpr(kept)
			kept++
		}
	}
	dropped := make([][]bool, len(operands))
	for i, m := range maps {
		m := m.Replace(oldLoops, nil, kept, 0)
		t := operands[i].Type()
		dropped[i] = make([]bool, m.NumResults())
		for dim, index := range m.Results() {
			dropped[i][dim] = t.Dim(dim) == 1 && index == payload.ConstExpr(0)
		}
		if slices.Contains(dropped[i], true) && (t.Layout() != nil || t.Encoding() != nil) {
			return payload.NoMatch("an operand with a unit dimension has a layout or an encoding")
		}
		nest.Maps[i] = m.WithResults(shaped.Kept(m.Results(), dropped[i])...)
	}
	if slices.Equal(nest.Maps, maps) {
		return payload.NoMatch("it has no unit dimension to drop")
	}
	for i, operand := range operands {
		operands[i] = how.collapse(rw.Builder, operand, dropped[i])
	}
	inputs := s.NumInputs()
	nest.Inputs = operands[:inputs]
	nest.Inits = operands[inputs:]
	nest.Loops = shaped.Kept(nest.Loops, unit)
	reduced := nest.BuildWith(rw.Builder, rw.TakeRegion(op.Region(0)))
	linalg.SubstituteIndices(rw, reduced.Body(), payload.MapOf(kept, 0, oldLoops...))
	results := reduced.Results()
	for i, result := range results {
		results[i] = how.expand(rw.Builder, result, s.Init(i), dropped[inputs+i])
	}
	if len(results) == 0 {
		rw.ReplaceOp(op, reduced.Op)
	} else {
		rw.Replace(op, results...)
	}
	return nil
}

func (how Strategy) dropFromPad(rw *payload.Rewriter, op *payload.Op) error {
	pad := tensor.PadOp{Op: op}
	t := op.Result(0).Type()
	padding := pad.Padding()
	dropped := make([]bool, t.Rank())
	for dim, size := range pad.Source().Type().Shape() {
		dropped[dim] = size == 1 && padding.Low[dim].Is(0) && padding.High[dim].Is(0)
	}
	if !slices.Contains(dropped, true) || pad.ConstantValue() == nil || t.Encoding() != nil {
		return payload.NoMatch("it has no unpadded unit dimension, or no constant value")
	}
	padding.Low = shaped.Folded(shaped.Kept(padding.Low, dropped))
	padding.High = shaped.Folded(shaped.Kept(padding.High, dropped))
	source := how.collapse(rw.Builder, pad.Source(), dropped)
	padded := tensor.Pad(rw.Builder, source, t.WithShape(shaped.Kept(t.Shape(), dropped)), padding, pad.OuterValue(rw.Builder))
	original := op.Result(0)
	if how == Slices {
		original = tensor.Empty(rw.Builder, shaped.Restored(shaped.Sizes(rw.Builder, padded), dropped, payload.Static(1)), t.Elem())
	}
	rw.Replace(op, tensor.Cast(rw.Builder, how.expand(rw.Builder, padded, original, dropped), t))
	return nil
}
