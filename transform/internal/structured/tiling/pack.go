package tiling

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// packing is the layout of a linalg.pack or linalg.unpack, with Outer spelled out.
type packing struct{ linalg.Packing }

func packingOf(op *payload.Op) packing {
	relayout := linalg.Relayout{Op: op}
	p := packing{relayout.Packing()}
	p.Outer = p.OuterOrder(relayout.Plain().Type().Rank())
	return p
}

// tileOf is the size of the inner tiles of a plain dimension; 1, and false, if it has none.
func (p packing) tileOf(dim int64) (payload.Mixed, bool) {
	if tile, tiled := p.Tile(int(dim)); tiled {
		return tile, true
	}
	return payload.Static(1), false
}

// packed extends a box of the outer dimensions by all of the inner ones.
func (p packing) packed(outer payload.Box, inner []payload.Mixed) payload.Box {
	return payload.Box{Offsets: slices.Concat(outer.Offsets, shaped.Repeated(0, len(inner))), Sizes: slices.Concat(outer.Sizes, inner)}
}

// outerPart drops the inner dimensions of a box of the packed value, which must be whole.
func (p packing) outerPart(part payload.Box) (payload.Box, error) {
	rank := len(p.Outer)
	if !shaped.AllAre(part.Offsets[rank:], 0) || !slices.EqualFunc(part.Sizes[rank:], p.Tiles, bounds.Equal) {
		return payload.Box{}, errors.New("the tile cuts through the inner tiles of the packed layout")
	}
	return payload.Box{Offsets: part.Offsets[:rank], Sizes: part.Sizes[:rank]}, nil
}

func newBox(rank int) payload.Box {
	return payload.Box{Offsets: make([]payload.Mixed, rank), Sizes: make([]payload.Mixed, rank)}
}

// isMultiple reports whether an index is known to be a multiple of a constant tile size.
func isMultiple(m, tile payload.Mixed) bool {
	var s bounds.Solver
	n, known := tile.Known()
	return known && n > 0 && s.Index(m).Divisor()%n == 0
}

// repack builds a copy of a pack or unpack on other operands.
func repack(b *payload.Builder, op Op, source, dest *payload.Value) *payload.Op {
	types := []*payload.Type{dest.Type()}[:op.NumResults()]
	return copyOp(b, op.Op, append([]*payload.Value{source, dest}, op.operands[2:]...), types)
}

// packTiler tiles a linalg.pack, whose loops are the outer dimensions of its result.
type packTiler struct{ packing }

func (p packTiler) extents(b *payload.Builder, op Op) []payload.Mixed {
	return shaped.Sizes(b, op.operands[1])[:len(p.Outer)]
}

func (p packTiler) writers(_ *payload.Builder, _ Op, _ int, part payload.Box) (payload.Box, error) {
	return p.outerPart(part)
}

func (p packTiler) readers(b *payload.Builder, op Op, operand int, part payload.Box) (payload.Box, error) {
	iterations := op.wholeOf(b)
	if operand != 0 {
		return payload.Box{}, errors.New("only its source can come from the loop")
	}
	for loop, dim := range p.Outer {
		if spansDim(part, op.operands[0], int(dim)) {
			continue
		}
		tile, tiled := p.tileOf(dim)
		if tiled && !isMultiple(part.Offsets[dim], tile) {
			return payload.Box{}, fmt.Errorf("the tiles of dimension %d do not start at multiples of its inner tile size, %v", dim, tile)
		}
		iterations.Offsets[loop] = affine.FloorDiv(b, part.Offsets[dim], tile)
		iterations.Sizes[loop] = affine.CeilDiv(b, part.Sizes[dim], tile)
	}
	return iterations, nil
}

func (p packTiler) tile(b *payload.Builder, op Op, iterations payload.Box) (Piece, error) {
	read := newBox(len(p.Outer))
	extents := shaped.Sizes(b, op.operands[0])
	for loop, dim := range p.Outer {
		tile, _ := p.tileOf(dim)
		read.Offsets[dim] = affine.Mul(b, iterations.Offsets[loop], tile)
		read.Sizes[dim] = affine.Mul(b, iterations.Sizes[loop], tile)
		if op.Named("padding_value") != nil {
			read.Sizes[dim] = affine.Min(b, read.Sizes[dim], affine.Sub(b, extents[dim], read.Offsets[dim]))
			if mayBeIdle(iterations.Sizes[loop]) {
				read.Sizes[dim] = affine.Max(b, payload.Static(0), read.Sizes[dim])
			}
		}
	}
	return p.tileReading(b, op, iterations, read)
}

// holdsWholeTiles reports whether a part of the source, which starts where an inner tile does, ends with one or with the source.
// A short last part then needs no more than itself, though the count of its inner tiles is rounded up.
func (p packTiler) holdsWholeTiles(op Op, part payload.Box) bool {
	for _, dim := range p.Outer {
		tile, tiled := p.tileOf(dim)
		if !tiled || spansDim(part, op.operands[0], int(dim)) || isMultiple(part.Sizes[dim], tile) {
			continue
		}
		var s bounds.Solver
		full, bounded := bounds.Room(part.Sizes[dim])
		rest := s.Dim(op.operands[0], int(dim)).Minus(s.Index(part.Offsets[dim]))
		isFullOrLast := bounded && s.Equal(s.Index(part.Sizes[dim]), s.Min(bounds.Const(full), rest))
		if !isFullOrLast || !isMultiple(payload.Static(full), tile) {
			return false
		}
	}
	return true
}

// tileReading builds the pack of some iterations, from the part of the source that they read.
func (p packTiler) tileReading(b *payload.Builder, op Op, iterations, read payload.Box) (Piece, error) {
	source, err := extract(b, op.operands[0], read)
	if err != nil {
		return Piece{}, err
	}
	place := p.packed(iterations, shaped.Sizes(b, op.operands[1])[len(p.Outer):])
	dest, err := extract(b, op.operands[1], place)
	if err != nil {
		return Piece{}, err
	}
	tiled := repack(b, op, source, dest)
	if op.operands[1] != op.Operand(1) { // As in MLIR, the place is measured on the op's own init.
		place = p.packed(iterations, shaped.Sizes(b, op.Operand(1))[len(p.Outer):])
	}
	return Piece{tiled, tiled.Results(), []payload.Box{place}}, nil
}

// unpackTiler tiles a linalg.unpack, whose loops are the dimensions of its result.
type unpackTiler struct{ packing }

func (unpackTiler) extents(b *payload.Builder, op Op) []payload.Mixed {
	return shaped.Sizes(b, op.operands[1])
}

func (unpackTiler) writers(_ *payload.Builder, _ Op, _ int, part payload.Box) (payload.Box, error) {
	return part, nil
}

func (u unpackTiler) readers(b *payload.Builder, op Op, operand int, part payload.Box) (payload.Box, error) {
	if operand != 0 {
		return payload.Box{}, errors.New("only its source can come from the loop")
	}
	outer, err := u.outerPart(part)
	if err != nil {
		return payload.Box{}, err
	}
	iterations := op.wholeOf(b)
	for at, dim := range u.Outer {
		tile, _ := u.tileOf(dim)
		offset := affine.Mul(b, outer.Offsets[at], tile)
		size := affine.Mul(b, outer.Sizes[at], tile)
		extent := iterations.Sizes[dim]
		if !isMultiple(extent, tile) {
			size = affine.Min(b, size, affine.Sub(b, extent, offset))
		}
		iterations.Offsets[dim] = offset
		iterations.Sizes[dim] = size
	}
	return iterations, nil
}

// span is the inner tiles that hold a range of one plain dimension.
type span struct {
	first, count payload.Mixed
	// skip is how far into the first tile the range starts, and length is the size of all the tiles.
	skip, length payload.Mixed
	aligned      bool
}

func (u unpackTiler) spanOf(b *payload.Builder, dim int64, offset, size payload.Mixed) span {
	tile, tiled := u.tileOf(dim)
	if !tiled {
		return span{first: offset, count: size, length: size, aligned: true}
	}
	first := affine.Apply(b, affine.D(0).FloorDiv(affine.S(0)), offset, tile)
	if most, bounded := bounds.Room(size); bounded && isMultiple(payload.Static(most), tile) && isMultiple(offset, tile) {
		count := payload.Static(1)
		if !tile.Is(most) || mayBeIdle(size) {
			count = affine.CeilDiv(b, size, tile)
		}
		return span{first: first, count: count, length: size, aligned: true}
	}
	count := size
	if !size.Is(1) {
		last := affine.Apply(b, affine.D(0).Add(affine.D(1)).Plus(-1).FloorDiv(affine.S(0)), offset, size, tile)
		count = affine.Apply(b, affine.D(0).Sub(affine.D(1)).Plus(1), last, first)
	}
	if mayBeIdle(size) {
		count = affine.Max(b, payload.Static(0), affine.Min(b, count, size))
	}
	return span{
		first: first, count: count, skip: affine.ApplyValue(b, affine.D(0).Mod(affine.S(0)), offset, tile).Mixed(),
		length: b.CreateOrFold("arith.muli", payload.Spec{Args: b.IndexValues([]payload.Mixed{count, tile})}).Mixed(),
	}
}

func (u unpackTiler) tile(b *payload.Builder, op Op, part payload.Box) (Piece, error) {
	read := newBox(len(u.Outer))
	widened := newBox(len(u.Outer))
	aligned := true
	for dim := range u.Outer {
		s := u.spanOf(b, int64(dim), part.Offsets[dim], part.Sizes[dim])
		at := slices.Index(u.Outer, int64(dim))
		read.Offsets[at] = s.first
		read.Sizes[at] = s.count
		widened.Offsets[dim] = s.skip
		widened.Sizes[dim] = s.length
		aligned = aligned && s.aligned
	}
	source, err := extract(b, op.operands[0], u.packed(read, u.Tiles))
	if err != nil {
		return Piece{}, err
	}
	if aligned {
		dest, err := extract(b, op.operands[1], part)
		if err != nil {
			return Piece{}, err
		}
		tiled := repack(b, op, source, dest)
		return Piece{tiled, tiled.Results(), []payload.Box{part}}, nil
	}
	if op.NumResults() == 0 {
		return Piece{}, errors.New("on memrefs, the tile sizes must be multiples of the inner tile sizes")
	}
	tiled := repack(b, op, source, tensor.Empty(b, widened.Sizes, source.Type().Elem()))
	value := tensor.ExtractSlice(b, tiled.Result(0), shaped.UnitSlice(widened.Offsets, part.Sizes))
	return Piece{tiled, []*payload.Value{value}, []payload.Box{part}}, nil
}
