package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var relayoutPatterns = []*payload.Pattern{
	{Name: "undo-relayout", Roots: []string{linalg.PackName, linalg.UnpackName}, Rewrite: undoRelayout},
	{Name: "drop-unused-padding", Root: linalg.PackName, Rewrite: dropUnusedPadding},
	{Name: "unpack-over-result", Root: linalg.UnpackName, Rewrite: unpackOverResult},
	{Name: "slice-of-unpack", Root: linalg.UnpackName, Rewrite: sliceOfUnpack},
	{Name: "infer-relayout-sizes", Roots: []string{linalg.PackName, linalg.UnpackName}, Rewrite: inferRelayoutSizes},
}

// pack(unpack(x)) => x, unpack(pack(x)) => x
func undoRelayout(rw *payload.Rewriter, op *payload.Op) error {
	second := linalg.Relayout{Op: op}
	first := linalg.Relayout{Op: op.Operand(0).DefinedBy(linalg.PackName, linalg.UnpackName)}
	if first.Op == nil || first.Is(op.Name()) || first.Source().Type() != second.Dest().Type() ||
		first.Padding() != nil || second.Padding() != nil || !first.Packing().Equal(second.Packing()) {
		return payload.NoMatch("it does not undo the op before it")
	}
	rw.Replace(op, first.Source())
	return nil
}

func dropUnusedPadding(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	packing := pack.Packing()
	shape := pack.Source().Type().Shape()
	if pack.Padding() == nil || len(op.Group("inner_tiles")) > 0 || !packing.Divides(shape) ||
		slices.Contains(lists.Pick(shape, packing.Dims), payload.Dynamic) {
		return payload.NoMatch("it has no padding value to spare")
	}
	rw.SetGroup(op, "padding_value")
	return nil
}

// An unpack overwrites all of its destination, so what wrote that before is not needed.
func unpackOverResult(rw *payload.Rewriter, op *payload.Op) error {
	init := trait.TiedInit(op.Operand(1))
	if init == nil {
		return payload.NoMatch("its destination is not the result of an op with an init")
	}
	rw.SetOperand(op, 1, init.Value())
	return nil
}

// extract_slice(unpack(x, out)) => unpack(x, extract_slice(out)), if the slice drops only padding.
func sliceOfUnpack(rw *payload.Rewriter, op *payload.Op) error {
	unpack := linalg.Relayout{Op: op}
	use := op.Result(0).OnlyUse()
	if use == nil || !unpack.CanAbsorb(use.Owner()) {
		return payload.NoMatch("its only user is not a slice that drops padding")
	}
	extract := use.Owner()
	rw.InsertBefore(extract)
	dest := tensor.ExtractSliceAs(rw.Builder, unpack.Dest(), shaped.SliceOf(extract), extract.Result(0).Type())
	rw.Move(op, payload.Before(extract))
	rw.SetOperand(op, 1, dest)
	rw.SetType(op.Result(0), dest.Type())
	rw.Replace(extract, op.Result(0))
	return nil
}

// inferRelayoutSizes shares the size of each untiled dimension between the plain and the packed tensor.
func inferRelayoutSizes(rw *payload.Rewriter, op *payload.Op) error {
	r := linalg.Relayout{Op: op}
	packing := r.Packing()
	plain := slices.Clone(r.Plain().Type().Shape())
	packed := slices.Clone(r.Packed().Type().Shape())
	changed := false
	for outer, dim := range packing.OuterOrder(len(plain)) {
		if !slices.Contains(packing.Dims, dim) && (plain[dim] == payload.Dynamic) != (packed[outer] == payload.Dynamic) {
			size := max(plain[dim], packed[outer])
			plain[dim] = size
			packed[outer] = size
			changed = true
		}
	}
	if !changed {
		return payload.NoMatch("neither side states a size that the other lacks")
	}
	shapes := [][]int64{plain, packed}
	if op.Is(linalg.UnpackName) {
		slices.Reverse(shapes)
	}
	spec := op.Spec()
	for i, shape := range shapes {
		spec.Operands[i][0] = tensor.Cast(rw.Builder, op.Operand(i), op.Operand(i).Type().WithShape(shape))
	}
	spec.Results = nil
	replaceCasting(rw, op, rw.Create(op.Name(), spec))
	return nil
}

// relayoutOfCasts drops the casts that hide sizes, and states the tile sizes that then show.
func relayoutOfCasts(rw *payload.Rewriter, op *payload.Op) error {
	r := linalg.Relayout{Op: op}
	source := tensor.Uncast(r.Source())
	dest := tensor.Uncast(r.Dest())
	if source == r.Source() && dest == r.Dest() {
		return payload.NoMatch("no operand is a cast that hides sizes")
	}
	packing := r.Packing()
	packed := tensor.Uncast(r.Packed()).Type()
	for i, size := range packed.Shape()[packed.Rank()-len(packing.Tiles):] {
		if size != payload.Dynamic {
			packing.Tiles[i] = payload.Static(size)
		}
	}
	refined := r.Like(rw.Builder, packing, source, dest)
	for _, extra := range op.ExtraAttrs() {
		rw.SetAttr(refined.Op, extra.Name, extra.Value)
	}
	replaceCasting(rw, op, refined.Op)
	return nil
}
