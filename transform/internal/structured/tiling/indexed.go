package tiling

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// indexed tiles an op whose operands and results are indexed by affine maps of its loops.
type indexed struct {
	maps  []*payload.AffineMap
	build func(*payload.Builder, *payload.Op, payload.Box) (*payload.Op, error)
}

func (x indexed) indexingMaps() []*payload.AffineMap { return x.maps }

func describedBy(op *payload.Op) ([]payload.LoopKind, tiler, error) {
	described := payload.Impl[payload.Tiling](op.Def())
	if described == nil || described.Loops == nil || described.Maps == nil {
		return nil, nil, fmt.Errorf("%s cannot be tiled: it is not a structured op, and does not describe its loops", op.Name())
	}
	kinds := described.Loops(op)
	maps := described.Maps(op)
	values := append(op.Operands(), op.Results()...)
	if len(maps) != len(values) {
		return nil, nil, fmt.Errorf("%s describes its loops with %d maps, and needs %d: one per operand and result",
			op.Name(), len(maps), len(values))
	}
	for i, m := range maps {
		if t := values[i].Type(); m.NumInputs() != len(kinds) || linalg.IsIndexed(t) && (!t.IsRanked() || m.NumResults() != t.Rank()) {
			return nil, nil, fmt.Errorf("%v does not take the %d loops of %s to the indices of %v", m, len(kinds), op.Name(), t)
		}
	}
	if err := checkInits(op, maps); err != nil {
		return nil, nil, err
	}
	x := indexed{maps, described.Build}
	for loop := range kinds {
		if operand, _ := x.extentSource(op, loop, -1); operand < 0 {
			return nil, nil, fmt.Errorf("no operand of %s is indexed by loop %d alone, so that loop has no extent", op.Name(), loop)
		}
	}
	return kinds, x, nil
}

// checkInits checks that each result of an op that passes destinations can stand in for its init.
func checkInits(op *payload.Op, maps []*payload.AffineMap) error {
	if passing := payload.Impl[payload.DestinationPassing](op.Def()); passing != nil && !trait.PassesDestinations(op) {
		return fmt.Errorf("%s ties its results to %q, which is none of its operands", op.Name(), passing.Inits)
	}
	start, end, passes := trait.InitRange(op)
	for i := 0; passes && i < op.NumResults(); i++ {
		if start+i >= end || op.Operand(start+i).Type() != op.Result(i).Type() || maps[start+i] != maps[op.NumOperands()+i] {
			return fmt.Errorf("result %d of %s has no init of the same type and map", i, op.Name())
		}
	}
	return nil
}

// extentSource finds the first dimension of an operand, other than the skipped one, that is as
// long as a loop. The operand is -1 if there is none.
func (x indexed) extentSource(op *payload.Op, loop, skipped int) (operand, dim int) {
	for i, m := range x.maps[:op.NumOperands()] {
		if dim := m.ResultOfDim(loop); dim >= 0 && i != skipped && op.Operand(i).Type().IsRanked() {
			return i, dim
		}
	}
	return -1, 0
}

func (x indexed) extents(b *payload.Builder, op Op) []payload.Mixed {
	// As in MLIR, every operand is measured: later fusion steps see those uses.
	sizes := make([][]payload.Mixed, len(op.operands))
	for i, v := range op.operands {
		sizes[i] = shaped.Sizes(b, v)
	}
	extents := make([]payload.Mixed, len(op.Kinds))
	for loop := range extents {
		operand, dim := x.extentSource(op.Op, loop, -1)
		extents[loop] = sizes[operand][dim]
	}
	return extents
}

func (x indexed) tile(b *payload.Builder, op Op, iterations payload.Box) (Piece, error) {
	if x.build != nil {
		return x.buildCustom(b, op, iterations)
	}
	start, end, _ := trait.InitRange(op.Op)
	operands, parts, gathered, err := x.sliceOperands(b, op, iterations, len(op.operands))
	if err != nil {
		return Piece{}, err
	}
	var piece Piece
	var types []*payload.Type
	if start < end {
		piece.Places = parts[start : start+op.NumResults()]
		types = payload.TypesOf(operands[start : start+op.NumResults()])
	} else {
		piece.Places, types, err = x.resultParts(b, op, iterations)
		if err != nil {
			return Piece{}, err
		}
	}
	piece.Op = copyOp(b, op.Op, operands, types)
	x.gather(b, op, piece.Op, gathered)
	offsetIndices(b, piece.Op, iterations.Offsets)
	piece.Values = piece.Op.Results()
	return piece, nil
}

// sliceOperands narrows the first count operands to what a tile accesses. Those that no slice can
// serve are left whole, and listed as gathered.
func (x indexed) sliceOperands(b *payload.Builder, op Op, iterations payload.Box, count int) (
	operands []*payload.Value, parts []payload.Box, gathered []int, err error,
) {
	operands = slices.Clone(op.operands)
	parts = make([]payload.Box, len(op.operands))
	for i, v := range operands[:count] {
		if !linalg.IsIndexed(v.Type()) {
			continue
		}
		parts[i], err = accessedPart(b, x.maps[i], iterations, v)
		if err != nil {
			if !x.canGather(op.Op, i) {
				return nil, nil, nil, fmt.Errorf("operand %d: %w", i, err)
			}
			gathered = append(gathered, i)
		}
	}
	for i, v := range operands[:count] {
		whole := !slices.ContainsFunc(x.maps[i].Results(), func(e *payload.AffineExpr) bool { return !e.IsSymbolic() })
		if !linalg.IsIndexed(v.Type()) || slices.Contains(gathered, i) || whole && trait.TiedResult(op.Use(i)) == nil {
			continue
		}
		operands[i], err = extract(b, v, parts[i])
		if err != nil {
			return nil, nil, nil, err
		}
	}
	return operands, parts, gathered, nil
}

func (x indexed) resultParts(b *payload.Builder, op Op, iterations payload.Box) (parts []payload.Box, types []*payload.Type, err error) {
	for i, result := range op.Results() {
		loops, ok := x.maps[op.NumOperands()+i].Projection()
		if !ok {
			return nil, nil, fmt.Errorf("result %d is not indexed directly by the loops", i)
		}
		part := payload.Box{Offsets: lists.Pick(iterations.Offsets, loops), Sizes: lists.Pick(iterations.Sizes, loops)}
		parts = append(parts, part)
		types = append(types, tensor.SliceType(result.Type(), part.Sizes))
	}
	return parts, types, nil
}

func (x indexed) buildCustom(b *payload.Builder, op Op, iterations payload.Box) (Piece, error) {
	places, _, err := x.resultParts(b, op, iterations)
	if err != nil {
		return Piece{}, err
	}
	whole := copyOp(b, op.Op, op.operands, op.ResultTypes())
	tiled, err := x.build(b, whole, iterations)
	switch {
	case err != nil:
		return Piece{}, err
	case tiled == nil || tiled == whole || tiled.NumResults() != op.NumResults() || whole.IsUsed():
		return Piece{}, fmt.Errorf("the Build function of %s must make a new op with %d results from its operands",
			op.Name(), op.NumResults())
	}
	b.Rewriter().Erase(whole)
	return Piece{tiled, tiled.Results(), places}, nil
}

func (x indexed) writers(b *payload.Builder, op Op, result int, part payload.Box) (payload.Box, error) {
	loops, ok := x.maps[op.NumOperands()+result].Projection()
	if !ok {
		return payload.Box{}, fmt.Errorf("result %d is not indexed directly by the loops", result)
	}
	iterations := op.wholeOf(b)
	for dim, loop := range loops {
		switch {
		case op.Kinds[loop] == payload.Parallel || linalg.IsStructured(op.Op):
			iterations.Offsets[loop] = part.Offsets[dim]
			iterations.Sizes[loop] = part.Sizes[dim]
		case !op.Is(linalg.SoftmaxName) && (!part.Offsets[dim].Is(0) || !bounds.Equal(part.Sizes[dim], iterations.Sizes[loop])):
			return payload.Box{}, fmt.Errorf("it reduces along dimension %d of its result, of which the slice holds only a part", dim)
		}
	}
	return iterations, nil
}

func (x indexed) readers(b *payload.Builder, op Op, operand int, part payload.Box) (payload.Box, error) {
	iterations := op.wholeOf(b)
	for dim, e := range x.maps[operand].Results() {
		if spansDim(part, op.operands[operand], dim) {
			continue
		}
		loop, direct := e.Dim()
		if !direct {
			return payload.Box{}, fmt.Errorf("it reads dimension %d at %v, which reaches across tiles", dim, e)
		}
		for _, m := range x.maps[op.NumOperands():] {
			if op.Kinds[loop] == payload.Reduction || m.ResultOfDim(loop) < 0 {
				return payload.Box{}, fmt.Errorf("it reduces over dimension %d, of which a tile holds only a part", dim)
			}
		}
		iterations.Offsets[loop] = part.Offsets[dim]
		iterations.Sizes[loop] = part.Sizes[dim]
	}
	return iterations, nil
}

// spansDim reports whether a box holds all of one dimension of v.
func spansDim(box payload.Box, v *payload.Value, dim int) bool {
	return box.Offsets[dim].Is(0) && bounds.IsDim(box.Sizes[dim], v, dim)
}

func softmaxOf(op *payload.Op) ([]payload.LoopKind, tiler) {
	kinds := make([]payload.LoopKind, op.Operand(0).Type().Rank())
	kinds[op.Int("dimension")] = payload.Reduction
	identity := []*payload.AffineMap{payload.IdentityMap(len(kinds))}
	return kinds, indexed{maps: slices.Repeat(identity, op.NumOperands()+op.NumResults())}
}

// offsetIndices makes the body of a tile see the indices of the whole op.
func offsetIndices(b *payload.Builder, tiled *payload.Op, offsets []payload.Mixed) {
	if structured, ok := linalg.AsStructured(tiled); ok {
		structured.OffsetIndices(b.Rewriter(), offsets)
	}
}
