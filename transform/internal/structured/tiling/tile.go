package tiling

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// Nest is the loops that compute an op tile by tile.
type Nest struct {
	Piece
	// Loops is outermost first. It is empty if nothing was tiled, and then Op is the op itself.
	Loops []scf.Loop
}

// LoopOps is the loops as plain ops.
func (n Nest) LoopOps() []*payload.Op {
	ops := make([]*payload.Op, len(n.Loops))
	for i, loop := range n.Loops {
		ops[i] = loop.Op
	}
	return ops
}

// Tile replaces an op by loops over its tiles. If it fails, nothing has changed.
//
// The tiles partition the iterations, so each iteration runs once. The loops carry the results: a tile takes its part
// of them as its init and puts it back, which is how a tiled reduction accumulates. Only the order of the iterations
// changes, and package legality judges that.
//
//	op(x) => for each tile { insert_slice(op(extract_slice(x))) }
func Tile(rw *payload.Rewriter, target *payload.Op, options Options) (nest Nest, err error) {
	op, err := Of(target)
	if err != nil {
		return nest, err
	}
	p, err := options.plan(op)
	if err != nil || len(p.tiled) == 0 {
		return Nest{Piece: Piece{Op: target}}, err
	}
	rw.InsertBefore(target)
	b := rw.At(payload.Before(target))
	err = rw.Try(func() error {
		extents := op.Extents(b)
		if err := p.judge(op, extents); err != nil {
			return err
		}
		destinations, err := op.Destinations(b)
		if err != nil {
			return err
		}
		nest, err = p.grid(b, extents).build(b, destinations, func(b *payload.Builder, at cell) (Piece, error) {
			return op.WithInits(at.carried).Tile(b, at.iterations)
		})
		return err
	})
	if err == nil {
		rw.Replace(target, nest.Loops[0].Results()...)
	}
	return nest, err
}

// grid is the tiles of an iteration space.
type grid struct {
	plan
	extents []payload.Mixed
	// sizes is the size of a full tile, for each loop.
	sizes []payload.Mixed
}

// cell is one tile, as the innermost loop sees it.
type cell struct {
	iterations payload.Box
	// ivs has the induction variable of each tiled loop, and nil for the others.
	ivs     []*payload.Value
	carried []*payload.Value
}

func (p plan) grid(b *payload.Builder, extents []payload.Mixed) grid {
	g := grid{p, extents, slices.Clone(p.amounts)}
	if len(p.Threads) > 0 {
		for _, loop := range p.tiled {
			g.sizes[loop] = affine.CeilDiv(b, extents[loop], p.amounts[loop])
		}
	}
	return g
}

// counts reports whether the loops count tiles, instead of stepping from offset to offset.
func (g grid) counts() bool { return g.Form == Forall || len(g.Threads) > 0 }

// count is the number of tiles of a loop.
func (g grid) count(b *payload.Builder, loop int) payload.Mixed {
	if len(g.Threads) > 0 {
		return g.amounts[loop]
	}
	return affine.CeilDiv(b, g.extents[loop], g.sizes[loop])
}

func (g grid) build(
	b *payload.Builder, destinations []*payload.Value, body func(*payload.Builder, cell) (Piece, error),
) (nest Nest, err error) {
	ranges := make([]scf.Range, len(g.tiled))
	for i, loop := range g.tiled {
		ranges[i] = (scf.Range{Upper: g.extents[loop], Step: g.sizes[loop]})
		if g.counts() {
			ranges[i] = scf.Upto(g.count(b, loop))
		}
	}
	if g.Form != ForNest {
		forall := scf.NewForall(b, ranges, destinations, g.Mapping)
		loop := scf.Loop(forall)
		inside := b.At(loop.InBody())
		nest.Loops = []scf.Loop{loop}
		nest.Piece, err = body(inside, g.cell(inside, loop.IVs(), loop.IterArgs()))
		for i, v := range nest.Values {
			tensor.ParallelInsertSlice(b.At(payload.AtEnd(forall.Writes())), v, loop.IterArg(i), sliceOf(nest.Places[i]))
		}
		return nest, err
	}
	loops, _ := scf.BuildNest(b, ranges, destinations, func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
		nest.Piece, err = body(b, g.cell(b, ivs, carried))
		return nest.insertInto(b, carried)
	})
	for _, loop := range loops {
		nest.Loops = append(nest.Loops, scf.Loop(loop))
	}
	return nest, err
}

// insertInto puts each of the piece's values in its place.
func (p Piece) insertInto(b *payload.Builder, destinations []*payload.Value) []*payload.Value {
	updated := slices.Clone(destinations)
	for i, v := range p.Values {
		updated[i] = tensor.InsertSlice(b, v, destinations[i], sliceOf(p.Places[i]))
	}
	return updated
}

func (g grid) cell(b *payload.Builder, ivs, carried []*payload.Value) cell {
	offsets := shaped.Repeated(0, len(g.extents))
	sizes := slices.Clone(g.extents)
	at := cell{payload.Box{Offsets: offsets, Sizes: sizes}, make([]*payload.Value, len(sizes)), carried}
	for i, loop := range g.tiled {
		at.ivs[loop] = ivs[i]
		offsets[loop] = ivs[i].Mixed()
		if g.counts() {
			offsets[loop] = affine.Mul(b, offsets[loop], g.sizes[loop])
		}
	}
	for _, loop := range g.tiled {
		sizes[loop] = g.sizeAt(b, loop, offsets[loop])
	}
	for _, loop := range g.tiled { // MLIR has the offsets after the sizes here, and FileCheck tests rely on it.
		if op := offsets[loop].Value.Op(); op != nil && len(g.Threads) > 0 {
			b.Rewriter().Move(op, b.Point())
		}
	}
	return at
}

// sizeAt is the size of the tile at an offset, which is smaller at the end of the loop.
func (g grid) sizeAt(b *payload.Builder, loop int, offset payload.Mixed) payload.Mixed {
	full, isFull := g.sizes[loop].Known()
	extent, isStatic := g.extents[loop].Known()
	threads, isCounted := g.amounts[loop].Known()
	byThreads := len(g.Threads) > 0
	static := isFull && isStatic
	switch {
	case !byThreads && (g.sizes[loop].Is(1) || static && extent%full == 0),
		byThreads && (g.amounts[loop].Is(1) || static && isCounted && threads*full == extent):
		return g.sizes[loop]
	}
	size := affine.MinMap(b, payload.MapOf(1, 2, affine.S(0).Sub(affine.D(0)), affine.S(1)), offset, g.extents[loop], g.sizes[loop])
	if byThreads && (!static || !isCounted || full*(threads-1) >= extent) { // The last threads may get nothing.
		return affine.Max(b, payload.Static(0), size)
	}
	return size
}
