package tiling

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// CheckLoop checks that an op has a loop of that number.
func (op Op) CheckLoop(loop int64) error {
	if loop < 0 || loop >= int64(len(op.Kinds)) {
		return fmt.Errorf("there is no loop %d: %s has %d, numbered from 0", loop, op.Name(), len(op.Kinds))
	}
	return nil
}

// Split replaces an op by two, of which the first runs the iterations of one loop below point, and
// the second the rest. If a part is known to be empty, it is nil and the op itself is the other.
//
// Each part is a tile, and the second starts from the results of the first.
//
//	op(x) => insert_slice(op(x[point:]), insert_slice(op(x[:point])))
func Split(rw *payload.Rewriter, op Op, loop int, point payload.Mixed, judge legality.Judge) (first, second *payload.Op, err error) {
	if _, err := CheckSizes("split point", []payload.Mixed{point}, op.Op, 1); err != nil {
		return nil, nil, err
	}
	if point.Is(0) {
		return nil, op.Op, nil
	}
	rw.InsertBefore(op.Op)
	b := rw.At(payload.Before(op.Op))
	parts := [2]*payload.Op{op.Op}
	var results []*payload.Value
	err = rw.Try(func() error {
		head := op.wholeOf(b)
		tiles := legality.Tiles{
			Op: op.Op, Kinds: op.Kinds, Maps: op.Maps(), Extents: shaped.ShapeOf(head.Sizes), Cuts: []legality.Cut{{Loop: loop}},
		}
		tail := payload.Box{Offsets: slices.Clone(head.Offsets), Sizes: slices.Clone(head.Sizes)}
		head.Sizes[loop] = affine.Min(b, point, head.Sizes[loop])
		tail.Offsets[loop] = head.Sizes[loop]
		tail.Sizes[loop] = affine.Sub(b, tail.Sizes[loop], head.Sizes[loop])
		if tail.Sizes[loop].Is(0) {
			return nil
		}
		if err := judge(op.Op, tiles.InSequence()); err != nil {
			return err
		}
		results, err = op.Destinations(b)
		if err != nil {
			return err
		}
		for i, iterations := range []payload.Box{head, tail} {
			piece, err := op.WithInits(results).Tile(b, iterations)
			if err != nil {
				return err
			}
			parts[i] = piece.Op
			results = piece.insertInto(b, results)
		}
		return nil
	})
	if err == nil && parts[1] != nil {
		rw.Replace(op.Op, results...)
	}
	return parts[0], parts[1], err
}

// StaticMultiSizes finds two tile sizes, multiples of divisor that are near target, whose tiles
// cover an extent exactly. The tiles of the low size reach to the split point.
func StaticMultiSizes(extent, target, divisor int64) (low, high, split int64, err error) {
	if extent <= 0 || extent%divisor != 0 {
		return 0, 0, 0, fmt.Errorf("the extent, %d, is not a positive multiple of the divisor, %d", extent, divisor)
	}
	units := extent / divisor
	tiles := (units-1)/((target-1)/divisor+1) + 1
	low = units / tiles * divisor
	return low, low + divisor, low * (tiles - units%tiles), nil
}

// MultiSizes builds the affine.apply ops that compute StaticMultiSizes when the payload runs,
// and an assertion that the tiles cover the extent.
func MultiSizes(b *payload.Builder, extent payload.Mixed, target, divisor int64) (low, high, split *payload.Value) {
	units := affine.S(0).FloorDiv(payload.ConstExpr(divisor))
	perTile := (target-1)/divisor + 1
	tiles := units.Plus(perTile - 1).FloorDiv(payload.ConstExpr(perTile))
	size := units.FloorDiv(tiles).Times(divisor)
	highCount := units.Mod(tiles)
	point := size.Mul(tiles.Sub(highCount))
	value := func(e *payload.AffineExpr) *payload.Value { return affine.ApplyValue(b, e, extent) }
	low = value(size)
	high = value(size.Plus(divisor))
	covered := arith.CmpI(b, "eq", value(point.Add(size.Plus(divisor).Mul(highCount))), b.IndexValue(extent))
	// The message is MLIR's, since it is part of the program that a schedule gives.
	message := payload.StringAttr("could not compute dynamic multi-size tile shapes")
	b.Create("cf.assert", payload.Spec{Args: []*payload.Value{covered}, Attrs: []payload.NamedAttr{{Name: "msg", Value: message}}})
	return low, high, value(point)
}

// ContinuousSizes covers an extent with as many tiles of the target size as fit, then with tiles of
// falling powers of two. It returns each size in use and the length that its tiles cover.
func ContinuousSizes(b *payload.Builder, extent payload.Mixed, target int64) (sizes []int64, chunks []payload.Mixed) {
	for size := target; size > 0; size = 1 << bits.Len64(uint64(size-1)) >> 1 {
		chunk := affine.Apply(b, affine.S(0).FloorDiv(payload.ConstExpr(size)).Times(size), extent)
		if size == target || !chunk.Is(0) {
			sizes = append(sizes, size)
			chunks = append(chunks, chunk)
		}
		extent = affine.Mod(b, extent, payload.Static(size))
	}
	return sizes, chunks
}
