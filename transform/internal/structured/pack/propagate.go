package pack

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Propagation moves packs up and unpacks down, through generic ops, pads and reshapes, so that they can meet and cancel.
// With mayPad, it also packs operands whose tiles may not be full, and fills those with poison that no result depends on.
func Propagation(mayPad bool) []*payload.Pattern {
	p := propagation{mayPad}
	return []*payload.Pattern{
		{Name: "pack-before-generic", Root: linalg.PackName, Rewrite: p.packBeforeGeneric},
		{Name: "pack-before-pad", Root: linalg.PackName, Rewrite: packBeforePad},
		{Name: "pack-before-collapse", Root: linalg.PackName, Rewrite: packBeforeCollapse},
		{Name: "pack-before-expand", Root: linalg.PackName, Rewrite: packBeforeExpand},
		{Name: "unpack-after-generic", Root: linalg.GenericName, Rewrite: p.unpackAfterGeneric},
		{Name: "unpack-after-pad", Root: tensor.PadName, Rewrite: unpackAfterPad},
		{Name: "unpack-after-expand", Root: linalg.UnpackName, Rewrite: unpackAfterExpand},
	}
}

type propagation struct{ mayPad bool }

// A packedNest is a generic op whose loops are tiled and permuted as one operand's packing says.
// Each tiled loop then counts tiles, and a new last loop runs through a tile. Every operand is packed to match.
type packedNest struct {
	linalg.Structured
	propagation
	loops linalg.Packing // Its dimensions are the op's loops.
}

// packedLike carries the packing of an operand over to the loops.
func (p propagation) packedLike(s linalg.Structured, operand int, layout linalg.Packing) (packedNest, error) {
	n := packedNest{Structured: s, propagation: p, loops: linalg.Packing{Tiles: layout.Tiles}}
	if s.NumResults() != 1 || !s.OnTensors() || s.UsesIndex() || len(s.Find("tensor.extract")) > 0 {
		return n, payload.NoMatch("the op has several results, or depends on its position")
	}
	indices := s.Maps()[operand].Results()
	for _, dim := range layout.Dims {
		loop, ok := indices[dim].Dim()
		if !ok || s.Loops()[loop] != payload.Parallel || slices.Contains(n.loops.Dims, int64(loop)) {
			return n, payload.NoMatch("a tiled dimension is not a parallel loop of its own")
		}
		n.loops.Dims = append(n.loops.Dims, int64(loop))
	}
	var moved []int64
	for position, dim := range layout.Outer {
		if loop, ok := indices[dim].Dim(); ok && !slices.Contains(moved, int64(loop)) {
			moved = append(moved, int64(loop))
		} else if int64(position) != dim {
			return n, payload.NoMatch("a permuted dimension is not a loop of its own")
		}
	}
	if moved != nil {
		n.loops.Outer = lists.Iota(0, s.NumLoops())
		for i, loop := range slices.Sorted(slices.Values(moved)) {
			n.loops.Outer[loop] = moved[i]
		}
	}
	return n, n.check()
}

func (n packedNest) check() error {
	for _, m := range n.Maps() {
		for _, loop := range n.loops.Dims {
			index := payload.DimExpr(int(loop))
			uses := slices.DeleteFunc(slices.Clone(m.Results()), func(e *payload.AffineExpr) bool { return !e.Uses(index) })
			if len(uses) > 1 || len(uses) == 1 && uses[0] != index {
				return payload.NoMatch("a tiled loop is part of a larger index")
			}
		}
	}
	if n.loops.Divides(n.StaticRanges()) {
		return nil
	}
	// The padding is computed with, and must neither trap nor reach an element of the result.
	mayTrap := slices.ContainsFunc(n.Body().BodyOps(), func(op *payload.Op) bool { return !op.IsSpeculatable() })
	isDropped := func(loop int64) bool { return n.InitMap(0).ResultOfDim(int(loop)) < 0 }
	if !n.mayPad || mayTrap || slices.ContainsFunc(n.loops.Dims, isDropped) {
		return payload.NoMatch("a tile may not be full")
	}
	return nil
}

// layout is the packing of an operand, and how the packed op indexes it.
func (n packedNest) layout(operand int) (p linalg.Packing, indexing *payload.AffineMap) {
	m := n.Maps()[operand]
	order := n.loops.OuterOrder(n.NumLoops())
	var renamed, points []*payload.AffineExpr
	for _, position := range linalg.InversePermutation(order) {
		renamed = append(renamed, payload.DimExpr(int(position)))
	}
	for i, loop := range n.loops.Dims {
		if dim := m.ResultOfDim(int(loop)); dim >= 0 {
			p.Dims = append(p.Dims, int64(dim))
			p.Tiles = append(p.Tiles, n.loops.Tiles[i])
			points = append(points, payload.DimExpr(n.NumLoops()+i))
		}
	}
	if n.loops.Outer != nil && m.NumResults()+len(points) > 1 {
		var moved []int64 // The dimensions that are loops, in the new order of those.
		for _, loop := range order {
			if dim := m.ResultOfDim(int(loop)); dim >= 0 {
				moved = append(moved, int64(dim))
			}
		}
		p.Outer = lists.Iota(0, m.NumResults())
		for i, dim := range slices.Sorted(slices.Values(moved)) {
			p.Outer[dim] = moved[i]
		}
	}
	outer := lists.Map(lists.Pick(m.Results(), p.OuterOrder(m.NumResults())),
		func(e *payload.AffineExpr) *payload.AffineExpr { return e.Replace(renamed, nil) })
	return p, payload.MapOf(n.NumLoops()+len(n.loops.Dims), 0, append(outer, points...)...)
}

func isPlain(p linalg.Packing) bool { return len(p.Dims)+len(p.Outer) == 0 }

// packedOperand packs a value, or with seeThrough takes the source of an unpack that has the same layout.
func (n packedNest) packedOperand(b *payload.Builder, p linalg.Packing, v *payload.Value, seeThrough bool) *payload.Value {
	if unpack, ok := linalg.AsUnpack(v.Op()); ok && seeThrough && unpack.Packing().Equal(p) {
		return unpack.Source()
	}
	if isPlain(p) {
		return v
	}
	dest := packedEmpty(b, p, v)
	var padding *payload.Value
	if n.mayPad {
		padding = b.Create("ub.poison", payload.Spec{Results: []*payload.Type{v.Type().Elem()}}).Result(0)
	}
	return p.Pack(b, v, dest, padding).Result(0)
}

// overwritesInit reports whether the result does not depend on what the init holds.
func (n packedNest) overwritesInit() bool {
	return n.Init(0).DefinedBy("tensor.empty") != nil || !n.Reads(n.NumInputs()) && n.InitMap(0).IsProjectedPermutation()
}

func (n packedNest) build(b *payload.Builder, init *payload.Value, seeThrough bool) *payload.Value {
	nest := n.Nest()
	nest.Inits[0] = init
	nest.Loops = append(lists.Pick(nest.Loops, n.loops.OuterOrder(n.NumLoops())), linalg.ParallelLoops(len(n.loops.Dims))...)
	for i := range nest.Maps {
		var p linalg.Packing
		p, nest.Maps[i] = n.layout(i)
		if i < len(nest.Inputs) {
			nest.Inputs[i] = n.packedOperand(b, p, nest.Inputs[i], seeThrough)
		}
	}
	return nest.BuildWith(b, b.CloneRegion(n.Region(0), nil)).Result(0)
}

// pack(generic(x)) => generic(pack(x))
func (p propagation) packBeforeGeneric(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	s, ok := linalg.AsGeneric(pack.Source().Op())
	if !ok || pack.Source().OnlyUse() == nil || pack.Padding() != nil || s.Access() != 0 {
		return payload.NoMatch("it pads, or is not the only user of a generic op")
	}
	n, err := p.packedLike(s, s.NumInputs(), pack.Packing())
	if err != nil {
		return err
	}
	layout, _ := n.layout(s.NumInputs())
	var dominance payload.Dominance
	isLate := func(tile payload.Mixed) bool { return tile.Value != nil && !dominance.Dominates(tile.Value, s.Op) }
	if !layout.Equal(pack.Packing()) || slices.ContainsFunc(layout.Tiles, isLate) {
		return payload.NoMatch("the loops cannot follow the layout, or a tile size is computed after them")
	}
	if pack.Dest().DefinedBy("tensor.empty") == nil && !dominance.Dominates(pack.Dest(), s.Op) {
		return payload.NoMatch("its destination is made after the generic op")
	}
	b := rw.At(payload.Before(s.Op))
	init := pack.Dest()
	switch {
	case !n.overwritesInit():
		init = n.packedOperand(b, layout, s.Init(0), false)
	case !dominance.Dominates(init, s.Op):
		init = packedEmpty(b, layout, s.Init(0))
	}
	rw.Replace(op, tensor.Cast(b, n.build(b, init, false), op.Result(0).Type()))
	return nil
}

// generic(unpack(x)) => unpack(generic(x))
func (p propagation) unpackAfterGeneric(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	isUnpacked := func(v *payload.Value) bool { return v.DefinedBy(linalg.UnpackName) != nil }
	operand := slices.IndexFunc(s.Operands(), isUnpacked)
	if operand < 0 || slices.ContainsFunc(s.Operands()[operand+1:], isUnpacked) {
		return payload.NoMatch("not just one operand is unpacked")
	}
	n, err := p.packedLike(s, operand, linalg.Relayout{Op: s.Operand(operand).Op()}.Packing())
	if err != nil {
		return err
	}
	layout, _ := n.layout(s.NumInputs())
	var init *payload.Value
	if n.overwritesInit() && !isPlain(layout) {
		init = packedEmpty(rw.Builder, layout, s.Init(0))
	} else {
		init = n.packedOperand(rw.Builder, layout, s.Init(0), true)
	}
	result := n.build(rw.Builder, init, true)
	if !isPlain(layout) {
		result = layout.Unpack(rw.Builder, result, s.Init(0)).Result(0)
	}
	rw.Replace(op, result)
	return nil
}
