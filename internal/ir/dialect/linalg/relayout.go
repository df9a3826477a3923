package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Packing relates a plain tensor to a packed one. The packed tensor has an outer dimension for
// each plain one, counting tiles where that is tiled, and then a dimension for each tile.
type Packing struct {
	// Dims lists the tiled dimensions, and Tiles their tile sizes.
	Dims  []int64
	Tiles []payload.Mixed
	// Outer is the plain dimension that each outer one comes from. Empty means in order.
	Outer []int64
}

// Relayout is a view of a linalg.pack or a linalg.unpack.
type Relayout struct{ *payload.Op }

// AsPack is the checked cast from a linalg.pack; op may be nil.
func AsPack(op *payload.Op) (Relayout, bool) { return Relayout{op}, op.Is(PackName) }

// AsUnpack is the checked cast from a linalg.unpack; op may be nil.
func AsUnpack(op *payload.Op) (Relayout, bool) { return Relayout{op}, op.Is(UnpackName) }

// Source is the tensor that is read.
func (r Relayout) Source() *payload.Value { return r.Operand(0) }

// Dest is the init.
func (r Relayout) Dest() *payload.Value { return r.Operand(1) }

// Plain is the source of a pack, or the init of an unpack.
func (r Relayout) Plain() *payload.Value {
	if r.Is(PackName) {
		return r.Source()
	}
	return r.Dest()
}

// Packed is the init of a pack, or the source of an unpack.
func (r Relayout) Packed() *payload.Value {
	if r.Is(PackName) {
		return r.Dest()
	}
	return r.Source()
}

// Padding is what a pack fills partial tiles with, or nil.
func (r Relayout) Padding() *payload.Value {
	if !r.Is(PackName) {
		return nil
	}
	return r.Named("padding_value")
}

// Packing is the op's layout.
func (r Relayout) Packing() Packing {
	return Packing{
		Dims: r.Ints("inner_dims_pos"), Tiles: r.MixedList("static_inner_tiles", "inner_tiles"), Outer: r.Ints("outer_dims_perm"),
	}
}

// OuterOrder is Outer, spelled out for a plain tensor of that rank.
func (p Packing) OuterOrder(rank int) []int64 {
	if len(p.Outer) == 0 {
		return lists.Iota(0, rank)
	}
	return p.Outer
}

// KeepsOuterOrder reports whether the outer dimensions are in their plain order.
func (p Packing) KeepsOuterOrder() bool { return slices.IsSorted(p.Outer) }

// Tile is the tile size of a plain dimension, if that is tiled.
func (p Packing) Tile(dim int) (payload.Mixed, bool) {
	if i := slices.Index(p.Dims, int64(dim)); i >= 0 {
		return p.Tiles[i], true
	}
	return payload.Static(1), false
}

// Equal reports whether two layouts are the same.
func (p Packing) Equal(other Packing) bool {
	return slices.Equal(p.Dims, other.Dims) && shaped.Equal(p.Tiles, other.Tiles) &&
		(slices.Equal(p.Outer, other.Outer) || p.KeepsOuterOrder() && other.KeepsOuterOrder())
}

// Shape is the smallest packed shape that holds a plain one. A tile size that is a value gives dynamic sizes.
func (p Packing) Shape(plain []int64) []int64 {
	outer := slices.Clone(plain)
	tiles, _ := payload.SplitMixed(p.Tiles)
	for i, dim := range p.Dims {
		if outer[dim] == payload.Dynamic || tiles[i] == payload.Dynamic {
			outer[dim] = payload.Dynamic
		} else if outer[dim] > 0 {
			outer[dim] = (outer[dim]-1)/tiles[i] + 1
		}
	}
	return append(lists.Pick(outer, p.OuterOrder(len(plain))), tiles...)
}

// Sizes builds the packed sizes for plain ones.
func (p Packing) Sizes(b *payload.Builder, plain []payload.Mixed) []payload.Mixed {
	outer := slices.Clone(plain)
	for i, dim := range p.Dims {
		outer[dim] = affine.Apply(b, affine.S(0).CeilDiv(affine.S(1)), outer[dim], p.Tiles[i])
	}
	return append(lists.Pick(outer, p.OuterOrder(len(plain))), p.Tiles...)
}

// Divides reports whether every tile is known to be full for a plain shape.
func (p Packing) Divides(plain []int64) bool {
	for i, dim := range p.Dims {
		if tile, ok := p.Tiles[i].Known(); !ok || tile < 1 || tile > 1 && (plain[dim] == payload.Dynamic || plain[dim]%tile != 0) {
			return false
		}
	}
	return true
}

// partialTile returns a plain dimension whose last tile is known not to be full, or -1.
func (p Packing) partialTile(plain, packed []int64) int {
	outer := lists.Pick(packed, InversePermutation(p.OuterOrder(len(plain))))
	for i, dim := range p.Dims {
		divisor, known := p.Tiles[i].Known()
		if !known {
			divisor = outer[dim]
		}
		if plain[dim] != payload.Dynamic && divisor > 0 && plain[dim]%divisor != 0 {
			return int(dim)
		}
	}
	return -1
}

func (p Packing) spec(source, dest *payload.Value, middle ...[]*payload.Value) payload.Spec {
	static, values := payload.SplitMixed(p.Tiles)
	attrs := []payload.NamedAttr{attr("inner_dims_pos", payload.I64s(p.Dims)), attr("static_inner_tiles", payload.I64s(static))}
	if len(p.Outer) > 0 {
		attrs = append(attrs, attr("outer_dims_perm", payload.I64s(p.Outer)))
	}
	return payload.Spec{Operands: append(append([][]*payload.Value{{source}, {dest}}, middle...), values), Attrs: attrs}
}

// Pack makes a linalg.pack. padding may be nil.
func (p Packing) Pack(b *payload.Builder, source, dest, padding *payload.Value) Relayout {
	var optional []*payload.Value
	if padding != nil {
		optional = append(optional, padding)
	}
	return Relayout{b.Create(PackName, p.spec(source, dest, optional))}
}

// Unpack makes a linalg.unpack.
func (p Packing) Unpack(b *payload.Builder, source, dest *payload.Value) Relayout {
	return Relayout{b.Create(UnpackName, p.spec(source, dest))}
}

// Like makes an op of the same kind, with the same padding.
func (r Relayout) Like(b *payload.Builder, p Packing, source, dest *payload.Value) Relayout {
	if r.Is(PackName) {
		return p.Pack(b, source, dest, r.Padding())
	}
	return p.Unpack(b, source, dest)
}

// CanAbsorb reports whether a user of an unpack is a slice that leaves part of every tile, and so can become its size.
func (r Relayout) CanAbsorb(user *payload.Op) bool {
	if !user.Is("tensor.extract_slice") {
		return false
	}
	p := r.Packing()
	slice := shaped.SliceOf(user)
	sliced := user.Result(0).Type()
	if sliced.Rank() != r.Dest().Type().Rank() || !shaped.AllAre(slice.Offsets, 0) || !slice.HasUnitStrides() {
		return false
	}
	packed := p.Shape(sliced.Shape())
	return !slices.Contains(packed, payload.Dynamic) && slices.Equal(packed, r.Source().Type().Shape())
}

func verifyRelayout(op *payload.Op) error {
	if err := shaped.VerifyMixedList(op, "static_inner_tiles", "inner_tiles"); err != nil {
		return err
	}
	r := Relayout{op}
	p := r.Packing()
	plain := r.Plain().Type()
	packed := r.Packed().Type()
	switch {
	case slices.ContainsFunc(p.Tiles, func(tile payload.Mixed) bool { return tile.Is(0) || tile.Value == nil && tile.Const < 0 }):
		return op.Errorf("inner_tiles is %v, and tile sizes must be positive", p.Tiles)
	case !AreDistinctDims(p.Dims, plain.Rank()):
		return op.Errorf("inner_dims_pos is %v, and must list distinct dimensions of %v", p.Dims, plain)
	case len(p.Outer) > 0 && !IsPermutation(p.Outer, plain.Rank()):
		return op.Errorf("outer_dims_perm is %v, and must be empty or a permutation of the %d dimensions of %v",
			p.Outer, plain.Rank(), plain)
	case len(p.Tiles) != len(p.Dims):
		return op.Errorf("it has %d inner_tiles for %d inner_dims_pos", len(p.Tiles), len(p.Dims))
	case packed.Rank() != plain.Rank()+len(p.Tiles):
		return op.Errorf("%v with %d tiles packs to rank %d, but %v has rank %d",
			plain, len(p.Tiles), plain.Rank()+len(p.Tiles), packed, packed.Rank())
	}
	for i, tile := range p.Tiles {
		if size := packed.Dim(plain.Rank() + i); size != tile.Const && tile.Value == nil || size != payload.Dynamic && !tile.Is(size) {
			return op.Errorf("inner_tiles is %v, which the last dimensions of %v must match", p.Tiles, packed)
		}
	}
	if want := payload.TensorOf(p.Shape(plain.Shape()), packed.Elem()); !payload.CompatibleShapes(want, packed) {
		return op.Errorf("%v packs to %v, not to %v", plain, want, packed)
	}
	if padding := r.Padding(); padding != nil && padding.Type() != plain.Elem() {
		return op.Errorf("padding_value is %v, but the elements are %v", padding.Type(), plain.Elem())
	}
	if dim := p.partialTile(plain.Shape(), packed.Shape()); dim >= 0 && op.Is(PackName) && r.Padding() == nil {
		return op.Errorf("its tiles do not divide dimension %d, of size %d", dim, plain.Dim(dim)).Helpf("give it a padding_value")
	}
	return nil
}

// foldPack: pack(splat) => splat
func foldPack(op *payload.Op, consts []payload.Attr) []payload.Folded {
	splat, ok := consts[0].(payload.DenseAttr)
	result := op.Result(0).Type()
	if !ok || !splat.IsSplat() || !result.IsStatic() || result.Elem() != splat.Type().Elem() ||
		(Relayout{op}).Padding() != nil && consts[2] != splat.At(0) {
		return nil
	}
	return payload.FoldedTo(splat.Reshape(result))
}

func relayoutSpeculatable(op *payload.Op) bool {
	r := Relayout{op}
	return r.Padding() != nil || r.Packed().Type().IsStatic() && r.Plain().Type().IsStatic()
}
