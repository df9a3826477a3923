package pack

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// stripMining is the order of a packed tensor's dimensions in which each tile follows its outer
// dimension, and the groups that then collapse it to the plain rank.
func stripMining(p linalg.Packing, rank int) (order []int64, groups shaped.Reassociation) {
	counts := make([]int, rank)
	for dim, outer := range linalg.InversePermutation(p.OuterOrder(rank)) {
		order = append(order, outer)
		counts[dim] = 1
		if tile := slices.Index(p.Dims, int64(dim)); tile >= 0 {
			order = append(order, int64(rank+tile))
			counts[dim] = 2
		}
	}
	return order, shaped.GroupsOfSizes(counts...)
}

// isOneTile reports whether a packed tensor is the plain one, padded, behind unit dimensions.
func isOneTile(r linalg.Relayout) bool {
	p := r.Packing()
	rank := r.Plain().Type().Rank()
	return slices.Equal(p.Dims, lists.Iota(0, len(p.Dims))) && shaped.Product(r.Packed().Type().Shape()[:rank]) == 1
}

// LoweredPack is what LowerPack made. A pack of one tile may need only Pad.
type LoweredPack struct{ Pad, Expand, Transpose *payload.Op }

// LowerPack replaces a linalg.pack by a pad, a reshape and a transpose. With insertOneTile, a pack
// that only pads becomes a pad and a slice insertion.
//
//	pack(x) => transpose(expand_shape(pad(x)))
func LowerPack(rw *payload.Rewriter, pack linalg.Relayout, insertOneTile bool) (LoweredPack, error) {
	p := pack.Packing()
	plain := pack.Source().Type()
	packed := pack.Dest().Type()
	if pack.Padding() == nil && !emit.HasZero(plain.Elem()) {
		return LoweredPack{}, fmt.Errorf("%v has no zero to pad with; give the pack a padding_value", plain.Elem())
	}
	rw.InsertBefore(pack.Op)
	b := rw.Builder
	order, groups := stripMining(p, plain.Rank())
	stripMined := packed.WithShape(lists.Pick(packed.Shape(), order))
	padding := tensor.Padding{Low: shaped.Repeated(0, plain.Rank()), High: shaped.Repeated(0, plain.Rank())}
	for i, dim := range p.Dims {
		tiles := shaped.Dim(b, pack.Dest(), int(order[groups[dim][0]]))
		padding.High[dim] = affine.Apply(b, affine.D(0).Mul(affine.S(0)).Sub(affine.D(1)),
			tiles, shaped.Dim(b, pack.Source(), int(dim)), p.Tiles[i])
	}
	value := pack.Padding()
	whole := tensor.CollapsedType(stripMined, groups)
	if value == nil {
		value = emit.Zero(b, plain.Elem())
	}
	stated := slices.Clone(whole.Shape())
	for dim, size := range padding.Type(plain).Shape() {
		stated[dim] = max(stated[dim], size)
	}
	padded := tensor.Pad(b, pack.Source(), whole.WithShape(stated), padding, value)
	made := LoweredPack{Pad: padded.Op()}
	if _, fits := shaped.RankReduction(packed.Shape(), stated); fits && insertOneTile && isOneTile(pack) {
		rw.Replace(pack.Op, tensor.InsertSlice(b, padded, pack.Dest(), shaped.Whole(shaped.Sizes(b, pack.Dest()))))
		return made, nil
	}
	var sizes []payload.Mixed
	if !groups.DeterminesSizes(stripMined.Shape()) {
		sizes = lists.Pick(shaped.Sizes(b, pack.Dest()), order)
	}
	expanded := tensor.ExpandShape(b, tensor.Cast(b, padded, whole), stripMined, groups, sizes)
	made.Expand = expanded.Op()
	made.Transpose = linalg.Transpose(b, expanded, pack.Dest(), linalg.InversePermutation(order)).Op
	rw.Replace(pack.Op, made.Transpose.Result(0))
	return made, nil
}

// LoweredUnpack is what LowerUnpack made. An unpack of one tile may need only Slice.
type LoweredUnpack struct{ Empty, Transpose, Collapse, Slice *payload.Op }

// LowerUnpack replaces a linalg.unpack by a transpose, a reshape, a slice and a copy. With
// extractOneTile, an unpack that only drops padding becomes a slice.
//
//	unpack(x) => copy(extract_slice(collapse_shape(transpose(x))))
func LowerUnpack(rw *payload.Rewriter, unpack linalg.Relayout, extractOneTile bool) LoweredUnpack {
	rw.InsertBefore(unpack.Op)
	b := rw.Builder
	p := unpack.Packing()
	source := unpack.Source()
	dest := unpack.Dest()
	rank := dest.Type().Rank()
	if extractOneTile && isOneTile(unpack) && shaped.Product(dest.Type().Shape()[len(p.Dims):]) == 1 {
		sizes := append(shaped.Repeated(1, rank), shaped.Sizes(b, dest)[:len(p.Dims)]...)
		if _, fits := shaped.RankReduction(shaped.ShapeOf(sizes), dest.Type().Shape()); fits {
			slice := tensor.ExtractSliceAs(b, source, shaped.Whole(sizes), dest.Type())
			rw.Replace(unpack.Op, slice)
			return LoweredUnpack{Slice: slice.Op()}
		}
	}
	order, groups := stripMining(p, rank)
	transpose := emit.Transposed(b, source, order)
	collapsed := tensor.CollapseShape(b, transpose.Result(0), groups)
	slice := tensor.ExtractSliceAs(b, collapsed, shaped.Whole(shaped.Sizes(b, dest)), dest.Type())
	rw.Replace(unpack.Op, linalg.Copy(b, slice, dest).Result(0))
	return LoweredUnpack{transpose.Init(0).Op(), transpose.Op, collapsed.Op(), slice.Op()}
}

// DecomposeRelayouts rewrite a pack or unpack with one tile in each tiled dimension as a transpose of lower rank.
var DecomposeRelayouts = []*payload.Pattern{
	{Name: "decompose-pack", Root: linalg.PackName, Rewrite: decomposePack},
	{Name: "decompose-unpack", Root: linalg.UnpackName, Rewrite: decomposeUnpack},
}

// singleTiles lists the plain dimension of each packed one, and marks the outer dimensions of the tiled
// ones. It fails unless those are all 1.
func singleTiles(r linalg.Relayout) (plainDims []int64, tiled []bool, err error) {
	p := r.Packing()
	packed := r.Packed().Type()
	plainDims = slices.Concat(p.OuterOrder(r.Plain().Type().Rank()), p.Dims)
	tiled = make([]bool, packed.Rank())
	for outer := range r.Plain().Type().Rank() {
		tiled[outer] = slices.Contains(p.Dims, plainDims[outer])
		if tiled[outer] && packed.Dim(outer) != 1 {
			return nil, nil, payload.NoMatch("some dimension has several tiles")
		}
	}
	return plainDims, tiled, nil
}

func decomposePack(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	b := rw.Builder
	plainDims, tiled, err := singleTiles(pack)
	if err != nil {
		return err
	}
	source := pack.Source()
	p := pack.Packing()
	permutation := shaped.Kept(plainDims, tiled)
	if pack.Padding() != nil {
		sizes := shaped.Statics(source.Type().Shape())
		for i, dim := range p.Dims {
			sizes[dim] = p.Tiles[i].Folded()
		}
		source = emit.PadHigh(b, source, source.Type().WithShape(shaped.ShapeOf(sizes)), sizes, pack.Padding(), false)
	}
	sizes := tileSizes(b, source, p)
	tile := linalg.Transpose(b, source, tensor.Empty(b, lists.Pick(sizes, permutation), source.Type().Elem()), permutation)
	rw.Replace(op, tensor.InsertSlice(b, tile.Result(0), pack.Dest(),
		shaped.Whole(shaped.Restored(lists.Pick(sizes, permutation), tiled, payload.Static(1)))))
	return nil
}

// tileSizes is the sizes of a plain tensor that is one full tile, in terms of the tile sizes where they are dynamic.
func tileSizes(b *payload.Builder, v *payload.Value, p linalg.Packing) []payload.Mixed {
	sizes := shaped.Sizes(b, v)
	for i, dim := range p.Dims {
		if sizes[dim].Value != nil {
			sizes[dim] = b.IndexValue(p.Tiles[i]).Mixed()
		}
	}
	return sizes
}

func decomposeUnpack(rw *payload.Rewriter, op *payload.Op) error {
	unpack := linalg.Relayout{Op: op}
	b := rw.Builder
	plainDims, dropped, err := singleTiles(unpack)
	if err != nil {
		return err
	}
	source := unpack.Source()
	dest := unpack.Dest()
	unit := make([]bool, dest.Type().Rank()) // The untiled dimensions of size 1 take no part in the transpose.
	var unitDims []int64
	for outer, dim := range plainDims[:len(unit)] {
		if !dropped[outer] && source.Type().Dim(outer) == 1 && dest.Type().Dim(int(dim)) == 1 {
			unit[dim] = true
			unitDims = append(unitDims, dim)
		}
	}
	permutation := linalg.InversePermutation(linalg.WithoutDims(shaped.Kept(plainDims, dropped), unitDims))
	for outer, dim := range plainDims[:len(unit)] {
		dropped[outer] = dropped[outer] || unit[dim]
	}
	read := append(shaped.Sizes(b, source)[:len(unit)], shaped.Folded(unpack.Packing().Tiles)...)
	tile := emit.SliceOf(b, source, shaped.Whole(read), dropped)
	tile = linalg.Transpose(b, tile,
		tensor.Empty(b, lists.Pick(shaped.Kept(read, dropped), permutation), dest.Type().Elem()), permutation).Result(0)
	sizes := shaped.Sizes(b, dest)
	tile = tensor.ExtractSlice(b, tile, shaped.Whole(shaped.Kept(sizes, unit)))
	rw.Replace(op, tensor.InsertSlice(b, tile, dest, shaped.Whole(sizes)))
	return nil
}
