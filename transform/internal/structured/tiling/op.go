// Package tiling divides the iterations of an op into tiles. Everything here, and all of fusion,
// is written against one view of a tileable op.
package tiling

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Op is an op that can be computed tile by tile, with the operands that its tiles are to read.
type Op struct {
	*payload.Op
	// Kinds is the kind of each loop, outermost first.
	Kinds []payload.LoopKind

	operands []*payload.Value
	tiler    tiler
}

// tiler is what differs between kinds of op. A box of iterations has one entry per loop.
type tiler interface {
	extents(b *payload.Builder, op Op) []payload.Mixed
	tile(b *payload.Builder, op Op, iterations payload.Box) (Piece, error)
	// writers returns iterations that compute at least a part of a result.
	writers(b *payload.Builder, op Op, result int, part payload.Box) (payload.Box, error)
	// readers returns the iterations that read exactly a part of an operand, if they complete
	// a part of each result on their own.
	readers(b *payload.Builder, op Op, operand int, part payload.Box) (payload.Box, error)
}

// Piece is the computation of one tile.
type Piece struct {
	// Op is the copy of the tiled op.
	Op *payload.Op
	// Values is the part of each result that the tile gives, and Places is where each belongs.
	Values []*payload.Value
	Places []payload.Box
}

// Slices lists the tensor.extract_slice ops through which the piece reads its operands.
func (p Piece) Slices() []*payload.Op {
	var found []*payload.Op
	for _, v := range p.Op.Operands() {
		if slice := v.DefinedBy("tensor.extract_slice"); slice != nil {
			found = append(found, slice)
		}
	}
	return found
}

// specialTiler returns what finds the loops and the tiler of a built-in op whose tiles do not follow from indexing maps; or nil.
func specialTiler(def *payload.OpDef) func(*payload.Op) ([]payload.LoopKind, tiler) {
	switch def.Name {
	case tensor.PadName:
		return func(op *payload.Op) ([]payload.LoopKind, tiler) { return payload.AllParallel(op), padTiler{} }
	case linalg.PackName:
		return func(op *payload.Op) ([]payload.LoopKind, tiler) {
			return parallelOver(op.Operand(0)), packTiler{packingOf(op)}
		}
	case linalg.UnpackName:
		return func(op *payload.Op) ([]payload.LoopKind, tiler) {
			return parallelOver(op.Operand(1)), unpackTiler{packingOf(op)}
		}
	case linalg.SoftmaxName:
		return softmaxOf
	case linalg.WinogradFilterName, linalg.WinogradInputName, linalg.WinogradOutputName:
		return winogradOf
	}
	return nil
}

func parallelOver(v *payload.Value) []payload.LoopKind {
	return make([]payload.LoopKind, v.Type().Rank())
}

// Supports reports whether op is of a kind that can be tiled.
func Supports(op *payload.Op) bool { return SupportsKind(op.Def()) }

// SupportsKind is Supports for the ops of a definition.
func SupportsKind(def *payload.OpDef) bool {
	return payload.Impl[payload.Tiling](def) != nil || specialTiler(def) != nil
}

// Of returns the view of an op, or why it cannot be tiled.
func Of(op *payload.Op) (view Op, err error) {
	view = Op{Op: op, operands: op.Operands()}
	if special := specialTiler(op.Def()); special != nil {
		view.Kinds, view.tiler = special(op)
		return view, nil
	}
	view.Kinds, view.tiler, err = describedBy(op)
	return view, err
}

// Maps indexes each operand and then each result by the loops. It is nil for an op without such maps.
func (op Op) Maps() []*payload.AffineMap {
	if indexed, ok := op.tiler.(interface{ indexingMaps() []*payload.AffineMap }); ok {
		return indexed.indexingMaps()
	}
	return nil
}

// WithInit returns a view whose tiles update v in place of the op's own init for a result.
// An op that has no inits is unchanged.
func (op Op) WithInit(result int, v *payload.Value) Op {
	if start, end, _ := trait.InitRange(op.Op); start+result < end {
		op.operands = slices.Clone(op.operands)
		op.operands[start+result] = v
	}
	return op
}

// WithInits applies WithInit to each result.
func (op Op) WithInits(values []*payload.Value) Op {
	for i, v := range values {
		op = op.WithInit(i, v)
	}
	return op
}

// Extents builds the number of iterations of each loop.
func (op Op) Extents(b *payload.Builder) []payload.Mixed {
	return shaped.Folded(op.tiler.extents(b, op))
}

// Tile builds the computation of a box of iterations.
func (op Op) Tile(b *payload.Builder, iterations payload.Box) (Piece, error) {
	return op.tiler.tile(b, op, payload.Box{Offsets: shaped.Folded(iterations.Offsets), Sizes: shaped.Folded(iterations.Sizes)})
}

// ResultTile builds the computation of a part of one result, and returns that part's value too.
func (op Op) ResultTile(b *payload.Builder, result int, part payload.Box) (Piece, *payload.Value, error) {
	iterations, err := op.tiler.writers(b, op, result, part)
	if err != nil {
		return Piece{}, nil, err
	}
	piece, err := op.Tile(b, iterations)
	if err != nil {
		return Piece{}, nil, err
	}
	v := piece.Values[result]
	place := piece.Places[result]
	// Only a softmax may have to compute more than was asked for: all of its axis.
	if !op.Is(linalg.SoftmaxName) || spansDim(part, op.Operand(0), int(op.Int("dimension"))) {
		return piece, v, nil
	}
	within := make([]payload.Mixed, len(part.Offsets))
	for i := range within {
		within[i] = affine.Sub(b, part.Offsets[i], place.Offsets[i])
	}
	return piece, tensor.ExtractSlice(b, v, shaped.UnitSlice(within, part.Sizes)), nil
}

// OperandTile builds the computation that reads exactly a part of one operand.
func (op Op) OperandTile(b *payload.Builder, operand int, part payload.Box) (Piece, error) {
	iterations, err := op.tiler.readers(b, op, operand, part)
	if err != nil {
		return Piece{}, err
	}
	if p, ok := op.tiler.(packTiler); ok && p.holdsWholeTiles(op, part) {
		return p.tileReading(b, op, payload.Box{Offsets: shaped.Folded(iterations.Offsets), Sizes: shaped.Folded(iterations.Sizes)}, part)
	}
	return op.Tile(b, iterations)
}

// Destinations builds, for each result, a tensor of its shape that does not depend on it.
func (op Op) Destinations(b *payload.Builder) ([]*payload.Value, error) {
	destinations := make([]*payload.Value, op.NumResults())
	for i, result := range op.Results() {
		if !payload.RankedTensor.Allows(result.Type()) {
			return nil, fmt.Errorf("result %d is %v, and only ranked tensors can be put together from tiles", i, result.Type())
		}
		destinations[i] = tensor.Destination(b, result)
		if destinations[i] != nil {
			continue
		}
		if op.Maps() == nil || !op.Maps()[op.NumOperands()+i].IsProjectedPermutation() {
			return nil, fmt.Errorf("the shape of result %d does not follow from the operands", i)
		}
		sizes := affine.ApplyMap(b, op.Maps()[op.NumOperands()+i], op.Extents(b)...)
		destinations[i] = tensor.EmptyOf(b, result.Type(), shaped.SizesFor(b, result.Type(), sizes)...)
	}
	return destinations, nil
}

// wholeOf is the box of all the op's iterations.
func (op Op) wholeOf(b *payload.Builder) payload.Box {
	return payload.Box{Offsets: shaped.Repeated(0, len(op.Kinds)), Sizes: op.Extents(b)}
}

func sliceOf(box payload.Box) shaped.Slice { return shaped.UnitSlice(box.Offsets, box.Sizes) }

// extract builds the view of a box of a tensor or memref.
func extract(b *payload.Builder, v *payload.Value, box payload.Box) (*payload.Value, error) {
	switch t := v.Type(); {
	case t.IsTensor():
		return tensor.ExtractSlice(b, v, sliceOf(box)), nil
	case !memref.IsStrided(t):
		return nil, errors.New("an operand's layout is not strided, so no subview of it can be taken")
	}
	return memref.SubView(b, v, sliceOf(box)), nil
}

// copyOp builds an op like the view's, with other operands and result types.
func copyOp(b *payload.Builder, op *payload.Op, operands []*payload.Value, results []*payload.Type) *payload.Op {
	spec := op.Spec()
	for i, group := range spec.Operands {
		spec.Operands[i] = operands[:len(group)]
		operands = operands[len(group):]
	}
	spec.Results = results
	for _, region := range op.Regions() {
		spec.Regions = append(spec.Regions, b.CloneRegion(region, nil))
	}
	return b.CreateFrom(op.Def(), spec)
}
