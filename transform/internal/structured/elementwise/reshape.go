package elementwise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// reshapePatterns move reshapes out from between ops, by giving those ops the expanded shape.
func (allows Control) reshapePatterns() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "expand-producer", Root: "tensor.expand_shape", Rewrite: allows.expandProducer},
		{Name: "pad-before-collapse", Root: tensor.PadName, Rewrite: allows.padBeforeCollapse},
		{Name: "expand-before-pad", Root: "tensor.expand_shape", Rewrite: allows.expandBeforePad},
		{Name: "expand-consumer", Roots: linalg.StructuredNames(), Rewrite: allows.expandConsumer},
		{Name: "expand-before-collapse", Root: "tensor.expand_shape", Rewrite: expandBeforeCollapse},
	}
}

func canExpand(s linalg.Structured, operand int) bool {
	return s.OnTensors() && s.HasProjectedMaps() && s.Maps()[operand].NumResults() > 0
}

// op(collapse(x), y) => collapse(op(x, expand(y)))
func (allows Control) expandConsumer(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	for i, input := range s.Inputs() {
		if collapse := input.DefinedBy("tensor.collapse_shape"); collapse != nil && canExpand(s, i) && allows(op.Use(i)) {
			source := collapse.Operand(0)
			e := newExpansion(rw.Builder, s, i, shaped.ReassociationOf(collapse), shaped.Sizes(rw.Builder, source))
			operands := s.Operands()
			operands[i] = source
			e.apply(rw, operands)
			return nil
		}
	}
	return payload.NoMatch("no input is a collapse that may be fused")
}

// expand(op(x)) => op(expand(x))
func (allows Control) expandProducer(rw *payload.Rewriter, expand *payload.Op) error {
	result := expand.Operand(0)
	s, ok := linalg.AsStructured(result.Op())
	if !ok || !canExpand(s, s.NumInputs()+result.Index()) || !allows(expand.Use(0)) {
		return payload.NoMatch("its source is not a structured op that may be fused")
	}
	sizes := shaped.OutputShape(expand)
	moved, ok := neededBefore(s.Op, expand.Operands()[1:], nil)
	if !ok {
		return payload.NoMatch("its sizes depend on its source")
	}
	for _, op := range moved {
		rw.Move(op, payload.Before(s.Op))
	}
	rw.InsertBefore(s.Op)
	for dim, size := range expand.Result(0).Type().Shape() {
		if size != payload.Dynamic {
			sizes[dim] = payload.Static(size)
		}
	}
	index := result.Index()
	expanded := newExpansion(rw.Builder, s, s.NumInputs()+index, shaped.ReassociationOf(expand), sizes).apply(rw, s.Operands())
	rw.Replace(expand, tensor.Cast(rw.Builder, expanded.Result(index), expand.Result(0).Type()))
	return nil
}

// neededBefore appends, in order, the ops that must move for the values to be defined before op.
func neededBefore(op *payload.Op, values []*payload.Value, moved []*payload.Op) ([]*payload.Op, bool) {
	var dominance payload.Dominance
	for _, v := range values {
		if dominance.Dominates(v, op) || slices.Contains(moved, v.Op()) {
			continue
		}
		ok := v.Op() != nil && v.Op() != op && v.Op().IsSpeculatable() && len(v.Op().Regions()) == 0
		if ok {
			moved, ok = neededBefore(op, v.Op().Operands(), moved)
		}
		if !ok {
			return nil, false
		}
		moved = append(moved, v.Op())
	}
	return moved, true
}

// expansion splits each loop of an op into one or more. Every dimension that a loop indexes splits in the same way,
// so the new loops run the old iterations in the old order, and the body stays as it is.
//
//	y[i] = f(x[i]) over 6 => y[a, b] = f(x[a, b]) over 2 x 3
type expansion struct {
	op      linalg.Structured
	extents [][]payload.Mixed    // Of the new loops, for each old one.
	loops   shaped.Reassociation // The new loops, for each old one.
}

// newExpansion splits the loops as groups split the dimensions of an operand, into these sizes.
func newExpansion(b *payload.Builder, s linalg.Structured, operand int, groups shaped.Reassociation, sizes []payload.Mixed) expansion {
	e := expansion{op: s, extents: make([][]payload.Mixed, s.NumLoops())}
	m := s.Maps()[operand]
	counts := make([]int, len(e.extents))
	for loop := range e.extents {
		if dim := m.ResultOfDim(loop); dim >= 0 {
			e.extents[loop] = shaped.InGroup(sizes, groups[dim])
		} else {
			other, dim, _ := s.DimOfLoop(loop)
			e.extents[loop] = []payload.Mixed{shaped.Dim(b, s.Operand(other), dim)}
		}
		counts[loop] = len(e.extents[loop])
	}
	e.loops = shaped.GroupsOfSizes(counts...)
	return e
}

// through gives, for an operand with a map, the groups of its dimensions, their sizes, and the new loops that index them.
func (e expansion) through(m *payload.AffineMap) (groups shaped.Reassociation, sizes []payload.Mixed, loops []int64) {
	old, _ := m.Projection()
	counts := make([]int, len(old))
	for dim, loop := range old {
		counts[dim] = len(e.loops[loop])
		sizes = append(sizes, e.extents[loop]...)
		loops = append(loops, e.loops[loop]...)
	}
	return shaped.GroupsOfSizes(counts...), sizes, loops
}

// apply replaces the op by one on expanded operands. An operand that has the expanded rank already is left alone.
func (e expansion) apply(rw *payload.Rewriter, operands []*payload.Value) linalg.Structured {
	b := rw.Builder
	s := e.op
	nest := linalg.Nest{}
	for loop, kind := range s.Loops() {
		nest.Loops = append(nest.Loops, slices.Repeat([]payload.LoopKind{kind}, len(e.loops[loop]))...)
	}
	maps := s.Maps()
	inputs := s.NumInputs()
	for i, m := range maps {
		groups, sizes, loops := e.through(m)
		nest.Maps = append(nest.Maps, payload.ProjectionMap(len(nest.Loops), loops))
		if t := operands[i].Type(); t.IsTensor() && t.Rank() < len(sizes) {
			t = t.WithShape(shaped.ShapeOf(sizes))
			operands[i] = tensor.ExpandShape(b, tensor.Cast(b, operands[i], tensor.CollapsedType(t, groups)), t, groups, sizes)
		}
	}
	nest.Inputs = operands[:inputs]
	nest.Inits = operands[inputs:]
	var expanded linalg.Structured
	switch {
	case s.Is(linalg.FillName, linalg.CopyName):
		expanded = s.CloneWith(b, operands)
	case s.Is(linalg.TransposeName):
		_, _, loops := e.through(maps[0])
		expanded = linalg.Transpose(b, operands[0], operands[1], linalg.InversePermutation(loops))
	default:
		expanded = nest.BuildWith(b, rw.TakeRegion(s.Region(0)))
		linalg.RemapIndices(rw, expanded.Body(), e.oldIndex)
	}
	results := expanded.Results()
	for i, result := range results {
		if groups, _, _ := e.through(maps[inputs+i]); len(groups) < result.Type().Rank() {
			result = tensor.CollapseShape(b, result, groups)
		}
		results[i] = tensor.Cast(b, result, s.Result(i).Type())
	}
	rw.Replace(s.Op, results...)
	return expanded
}

func (e expansion) oldIndex(b *payload.Builder, loop int) *payload.Value {
	index := linalg.Index(b, int(e.loops[loop][0])).Mixed()
	for i, inner := range e.loops[loop][1:] {
		index = affine.Apply(b, affine.S(0).Add(affine.S(1).Mul(affine.S(2))),
			linalg.Index(b, int(inner)).Mixed(), index, e.extents[loop][i+1])
	}
	return b.IndexValue(index)
}

// expandedPadding is a pad's amounts for the expanded dimensions. It fails if a dimension that is split gets any.
func expandedPadding(pad tensor.PadOp, groups shaped.Reassociation) (tensor.Padding, bool) {
	old := pad.Padding()
	padding := tensor.Padding{NoFold: old.NoFold}
	for dim, group := range groups {
		low := old.Low[dim : dim+1]
		high := old.High[dim : dim+1]
		if len(group) > 1 {
			if !low[0].Is(0) || !high[0].Is(0) {
				return padding, false
			}
			low = shaped.Repeated(0, len(group))
			high = shaped.Repeated(0, len(group))
		}
		padding.Low = append(padding.Low, low...)
		padding.High = append(padding.High, high...)
	}
	return padding, len(groups) > 0 && pad.ConstantValue() != nil
}

// pad(collapse(x)) => collapse(pad(x))
func (allows Control) padBeforeCollapse(rw *payload.Rewriter, op *payload.Op) error {
	pad := tensor.PadOp{Op: op}
	collapse := pad.Source().DefinedBy("tensor.collapse_shape")
	if collapse == nil || !allows(op.Use(0)) {
		return payload.NoMatch("its source is not a collapse that may be fused")
	}
	source := collapse.Operand(0)
	groups := shaped.ReassociationOf(collapse)
	padding, ok := expandedPadding(pad, groups)
	if !ok {
		return payload.NoMatch("it pads a merged dimension, or not with a constant")
	}
	shape := slices.Clone(source.Type().Shape())
	for dim, group := range groups {
		if len(group) == 1 {
			shape[group[0]] = op.Result(0).Type().Dim(dim)
		}
	}
	padded := tensor.Pad(rw.Builder, source, source.Type().WithShape(shape), padding, pad.OuterValue(rw.Builder))
	rw.Replace(op, tensor.Cast(rw.Builder, tensor.CollapseShape(rw.Builder, padded, groups), op.Result(0).Type()))
	return nil
}

// expand(pad(x)) => pad(expand(x))
func (allows Control) expandBeforePad(rw *payload.Rewriter, expand *payload.Op) error {
	pad, ok := payload.As[tensor.PadOp](expand.Operand(0).Op())
	if !ok || !allows(expand.Use(0)) {
		return payload.NoMatch("its source is not a pad that may be fused")
	}
	groups := shaped.ReassociationOf(expand)
	t := expand.Result(0).Type()
	padding, ok := expandedPadding(pad, groups)
	if !ok {
		return payload.NoMatch("the pad adds to a dimension that is split, or not a constant")
	}
	sizes := shaped.OutputShape(expand)
	shape := slices.Clone(t.Shape())
	for dim, group := range groups {
		if len(group) == 1 {
			sizes[group[0]] = shaped.Dim(rw.Builder, pad.Source(), dim)
			shape[group[0]] = pad.Source().Type().Dim(dim)
		}
	}
	unpadded := t.WithShape(shape)
	expanded := tensor.ExpandShape(rw.Builder,
		tensor.Cast(rw.Builder, pad.Source(), tensor.CollapsedType(unpadded, groups)), unpadded, groups, sizes)
	rw.Replace(expand, tensor.Pad(rw.Builder, expanded, t, padding, pad.OuterValue(rw.Builder)))
	return nil
}

// expand(collapse(x)) => collapse(expand(x)), if no dimension is both merged and split.
func expandBeforeCollapse(rw *payload.Rewriter, expand *payload.Op) error {
	collapse := expand.Operand(0).DefinedBy("tensor.collapse_shape")
	if collapse == nil || expand.Operand(0).Type().Rank() == 0 {
		return payload.NoMatch("its source is not a collapse")
	}
	source := collapse.Operand(0)
	merged := shaped.ReassociationOf(collapse)
	split := shaped.ReassociationOf(expand)
	for dim := range merged {
		if len(merged[dim]) > 1 && len(split[dim]) > 1 {
			return payload.NoMatch("it splits a merged dimension")
		}
	}
	var sizes []payload.Mixed
	var shape []int64
	var first, second []int
	for dim := range merged {
		if len(merged[dim]) == 1 {
			sizes = append(sizes, shaped.InGroup(shaped.OutputShape(expand), split[dim])...)
			shape = append(shape, shaped.InGroup(expand.Result(0).Type().Shape(), split[dim])...)
			first = append(first, len(split[dim]))
			second = append(second, slices.Repeat([]int{1}, len(split[dim]))...)
			continue
		}
		for _, part := range merged[dim] {
			sizes = append(sizes, shaped.Dim(rw.Builder, source, int(part)))
			shape = append(shape, source.Type().Dim(int(part)))
			first = append(first, 1)
		}
		second = append(second, len(merged[dim]))
	}
	expanded := tensor.ExpandShape(rw.Builder, source, source.Type().WithShape(shape), shaped.GroupsOfSizes(first...), sizes)
	rw.Replace(expand, tensor.CollapseShape(rw.Builder, expanded, shaped.GroupsOfSizes(second...)))
	return nil
}
