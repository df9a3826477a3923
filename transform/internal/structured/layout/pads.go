package layout

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
)

// PadInPlace replaces a pad by a tensor whose borders are filled, and whose interior is where the source is computed.
// A source that is not computed here has to be copied; if a loop reads it by tiles, each with the same borders,
// then one tile at a time, so that the copy stays in the cache. If it fails, nothing has changed.
//
//	pad(op(x, outs empty))  =>  t = borders(empty); insert_slice(op(x, outs extract_slice(t)), t)
func PadInPlace(rw *payload.Rewriter, pad tensor.PadOp) error {
	isBad := func(amount payload.Mixed) bool {
		n, static := amount.Known()
		return !static || n < 0
	}
	switch {
	case pad.ConstantValue().Constant() == nil:
		return errors.New("its padding value is not a constant")
	case slices.ContainsFunc(slices.Concat(pad.Low(), pad.High()), isBad):
		return errors.New("its amounts are not all constants of at least 0")
	case !pad.Source().Type().IsStatic() || !pad.Result(0).Type().IsStatic():
		return errors.New("it has a dynamic size")
	case pad.NoFold():
		return errors.New("it is marked nofold")
	}
	init := freshInit(pad.Source(), pad.Block())
	if init == nil {
		pad = sinkIntoLoop(rw, pad)
	}
	source := pad.Source()
	rw.InsertBefore(pad.Op)
	if init != nil {
		rw.InsertBefore(source.Op())
	}
	b := rw.Builder
	interior := shaped.UnitSlice(shaped.Folded(pad.Low()), shaped.Statics(source.Type().Shape()))
	padded := withBorders(b, pad, interior)
	inside := tensor.ExtractSlice(b, padded, interior)
	if init == nil {
		rw.Replace(pad.Op, tensor.InsertSlice(b, linalg.Copy(b, source, inside).Result(0), padded, interior))
		return nil
	}
	rw.SetOperand(init.Owner(), init.Index(), inside)
	rw.Replace(pad.Op, tensor.InsertSlice(rw.At(payload.After(source.Op())), source, padded, interior))
	return nil
}

// freshInit is the operand, a tensor.empty, into which an op of the block computes v; or nil.
func freshInit(v *payload.Value, block *payload.Block) *payload.Use {
	if v.IsArg() || v.Block() != block {
		return nil
	}
	init := trait.TiedInit(v)
	if v.Op().Is(scf.ForallName) {
		init = scf.Loop{Op: v.Op()}.InitUse(v.Index())
	}
	if init == nil || init.Value().DefinedBy("tensor.empty") == nil {
		return nil
	}
	return init
}

// withBorders makes a tensor of a pad's type, and fills all but its interior.
func withBorders(b *payload.Builder, pad tensor.PadOp, interior shaped.Slice) *payload.Value {
	t := pad.Result(0).Type()
	value := b.Constant(pad.ConstantValue().Constant())
	// A tensor.empty would be merged with its equals, and split by its slices.
	padded := bufferization.AllocTensor(b, t)
	left := shaped.Whole(shaped.Statics(t.Shape()))
	for dim := range t.Rank() {
		start := interior.Offsets[dim].Const
		end := start + interior.Sizes[dim].Const
		for _, border := range [][2]int64{{0, start}, {end, t.Dim(dim)}} {
			if border[0] == border[1] {
				continue
			}
			part := shaped.UnitSlice(slices.Clone(left.Offsets), slices.Clone(left.Sizes))
			part.Offsets[dim] = payload.Static(border[0])
			part.Sizes[dim] = payload.Static(border[1] - border[0])
			padded = tensor.InsertSlice(b, linalg.Fill(b, value, tensor.ExtractSlice(b, padded, part)).Result(0), padded, part)
		}
		left.Offsets[dim] = interior.Offsets[dim]
		left.Sizes[dim] = interior.Sizes[dim]
	}
	return padded
}

// sinkIntoLoop pads only the tile that a loop reads, if that starts at the low border in each padded dimension.
//
//	forall c { pad(x)[c] }  =>  forall c { pad(x[c]) }
func sinkIntoLoop(rw *payload.Rewriter, pad tensor.PadOp) tensor.PadOp {
	use := pad.Result(0).OnlyUse()
	if use == nil {
		return pad
	}
	tile, isSlice := payload.As[tensor.ExtractSliceOp](use.Owner())
	loop, inLoop := scf.AsLoop(use.Owner().Parent())
	if !isSlice || !inLoop || loop.Block() != pad.Block() || tile.IsRankReducing() || !tile.Slice().HasUnitStrides() ||
		!tile.Result(0).Type().IsStatic() || !fusion.RepeatsLittle([]scf.Loop{loop}, tile.Op) {
		return pad
	}
	t := tile.Result(0).Type()
	slice := shaped.UnitSlice(tile.Slice().Offsets, shaped.Statics(t.Shape()))
	padding := tensor.Padding{Low: shaped.Folded(pad.Low()), High: shaped.Folded(pad.High())}
	for dim, size := range t.Shape() {
		low := padding.Low[dim].Const
		if low == 0 && padding.High[dim].Is(0) {
			continue
		}
		if !slice.Offsets[dim].Is(0) || size <= low {
			return pad
		}
		inside := min(size-low, pad.Source().Type().Dim(dim))
		slice.Sizes[dim] = payload.Static(inside)
		padding.High[dim] = payload.Static(size - low - inside)
	}
	rw.InsertBefore(tile.Op)
	part := tensor.ExtractSlice(rw.Builder, pad.Source(), slice)
	sunk := tensor.Pad(rw.Builder, part, t, padding, rw.Constant(pad.ConstantValue().Constant()))
	rw.Replace(tile.Op, sunk)
	rw.Erase(pad.Op)
	return tensor.PadOp{Op: sunk.Op()}
}
