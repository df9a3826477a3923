package tiling

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// PartialReduction is a reduction that was split into independent partial results.
type PartialReduction struct {
	Nest
	// Fills starts the partial results of each result, and Merges combines them.
	Fills, Merges []*payload.Op
}

// reduction is a structured op, with the loops that get a dimension in its partial results.
type reduction struct {
	linalg.Structured
	view      Op
	split     []int
	combiners []*payload.Op
}

// TileReduction tiles reduction loops of a structured op, and merges the partial results afterwards.
// With scf.for there is one for each position in a tile; with a forall, one for each tile.
// loops orders their dimensions, and nil means all reduction loops. If it fails, nothing has changed.
//
// The partial results start from the combiner's neutral element, and the merge from the old init, so each term and
// the init count once. The order of the terms changes, which a combiner allows up to rounding.
//
//	sum(x, init) => partial = fill(0); for each tile { partial += x[tile] }; sum(partial, init)
func TileReduction(rw *payload.Rewriter, target *payload.Op, loops []int64, options Options) (done PartialReduction, err error) {
	r, p, err := planReduction(target, loops, options)
	if err != nil {
		return done, err
	}
	rw.InsertBefore(target)
	b := rw.At(payload.Before(target))
	var results []*payload.Value
	err = rw.Try(func() error {
		g := p.grid(b, r.view.Extents(b))
		var partials []*payload.Value
		for i := range r.NumInits() {
			done.Fills = append(done.Fills, r.start(b, g, i))
			partials = append(partials, done.Fills[i].Result(0))
		}
		done.Nest, err = g.build(b, partials, func(b *payload.Builder, at cell) (Piece, error) { return r.tile(b, g, at) })
		if err != nil {
			return err
		}
		for i, partial := range done.Loops[0].Results() {
			done.Merges = append(done.Merges, r.merge(b, i, partial))
			results = append(results, done.Merges[i].Result(0))
		}
		return nil
	})
	if err != nil {
		return done, err
	}
	partial := linalg.Structured{Op: done.Op}
	for i, merge := range done.Merges { // Partial results may overflow where the running total does not.
		arith.AllowWrap(rw, partial.Yielded(i).Op())
		arith.AllowWrap(rw, merge.Body().First())
	}
	rw.Replace(target, results...)
	return done, nil
}

func planReduction(target *payload.Op, loops []int64, options Options) (r reduction, p plan, err error) {
	var ok bool
	r.Structured, ok = linalg.AsStructured(target)
	if !ok || !r.OnTensors() {
		return r, p, fmt.Errorf("%s is not a structured op on tensors; tile reductions before bufferizing", target.Name())
	}
	r.view, err = Of(target)
	if err != nil {
		return r, p, err
	}
	p, err = options.plan(r.view)
	if err != nil {
		return r, p, err
	}
	r.split, err = splitLoops(r.view, p, loops)
	if err != nil {
		return r, p, err
	}
	for i := range r.NumInits() {
		combiner, _ := r.Combiner(i)
		if combiner == nil || arith.Neutral(combiner.Name(), linalg.ElemOf(r.Init(i))) == nil {
			return r, p, fmt.Errorf("result %d is not accumulated by a single sum, product, minimum, maximum or bitwise op, "+
				"so partial results could not be merged", i)
		}
		if !r.InitMap(i).IsProjectedPermutation() || slices.ContainsFunc(r.split, r.InitMap(i).UsesDim) {
			return r, p, fmt.Errorf("result %d is not indexed directly by parallel loops", i)
		}
		r.combiners = append(r.combiners, combiner)
	}
	return r, p, nil
}

func splitLoops(op Op, p plan, named []int64) ([]int, error) {
	if len(p.tiled) == 0 {
		return nil, errors.New("every size is 0, so no reduction loop is tiled")
	}
	for _, loop := range p.tiled {
		if op.Kinds[loop] != payload.Reduction {
			return nil, payload.Errorf(op.Loc(), "loop %d is parallel, and only reduction loops give partial results", loop).
				Helpf("give it size 0, and tile it in a step of its own")
		}
	}
	if len(named) == 0 {
		return p.tiled, nil
	}
	if !linalg.AreDistinctDims(named, len(op.Kinds)) {
		return nil, fmt.Errorf("reduction_dims %v must name distinct loops, of which %s has %d", named, op.Name(), len(op.Kinds))
	}
	var split []int
	for _, loop := range named {
		if slices.Contains(p.tiled, int(loop)) {
			split = append(split, int(loop))
		}
	}
	if len(split) == 0 || p.Form != ForNest && len(split) < len(p.tiled) {
		return nil, fmt.Errorf("the tiled loops are %v, but reduction_dims names %v", p.tiled, named)
	}
	return split, nil
}

// partialLoops is the loop that indexes each dimension of a partial result.
func (r reduction) partialLoops(init int) []int {
	loops, _ := r.InitMap(init).Projection()
	return append(loops, r.split...)
}

func (r reduction) start(b *payload.Builder, g grid, init int) *payload.Op {
	sizes := slices.Clone(g.extents)
	for _, loop := range r.split {
		sizes[loop] = g.sizes[loop]
		if g.Form != ForNest {
			sizes[loop] = g.count(b, loop)
		}
	}
	empty := tensor.Empty(b, lists.Pick(sizes, r.partialLoops(init)), r.Init(init).Type().Elem())
	return linalg.Fill(b, b.Constant(arith.NeutralFor(r.combiners[init])), empty).Op
}

func (r reduction) tile(b *payload.Builder, g grid, at cell) (piece Piece, err error) {
	x := r.view.tiler.(indexed)
	operands, _, gathered, err := x.sliceOperands(b, r.view, at.iterations, r.NumInputs())
	if err != nil {
		return piece, err
	}
	nest := r.Nest()
	offsets := shaped.Repeated(0, len(g.extents))
	sizes := slices.Clone(at.iterations.Sizes)
	for _, loop := range r.split {
		nest.Loops[loop] = payload.Parallel
		if g.Form == ForNest {
			continue
		}
		offsets[loop] = at.ivs[loop].Mixed()
		sizes[loop] = payload.Static(1)
		if !g.counts() {
			offsets[loop] = affine.FloorDiv(b, offsets[loop], g.sizes[loop])
		}
	}
	for i, partial := range at.carried {
		loops := r.partialLoops(i)
		operand := r.NumInputs() + i
		place := payload.Box{Offsets: lists.Pick(offsets, loops), Sizes: lists.Pick(sizes, loops)}
		t := tensor.SliceType(partial.Type(), place.Sizes)
		if g.Form != ForNest {
			t = t.WithShape(t.Shape()[:len(loops)-len(r.split)])
		}
		operands[operand] = tensor.ExtractSliceAs(b, partial, sliceOf(place), t)
		piece.Places = append(piece.Places, place)
		nest.Maps[operand] = payload.ProjectionMap(len(sizes), loops)
	}
	if g.Form == ForNest {
		nest.Inputs = operands[:r.NumInputs()]
		nest.Inits = operands[r.NumInputs():]
		piece.Op = nest.BuildWith(b, b.CloneRegion(r.Region(0), nil)).Op
	} else {
		piece.Op = r.CloneWith(b, operands).Op
	}
	x.gather(b, r.view, piece.Op, gathered)
	offsetIndices(b, piece.Op, at.iterations.Offsets)
	piece.Values = piece.Op.Results()
	return piece, nil
}

func (r reduction) merge(b *payload.Builder, init int, partial *payload.Value) *payload.Op {
	kept := r.Init(init).Type().Shape() // linalg.reduce wants the same sizes to be static on both sides.
	partial = tensor.Cast(b, partial, partial.Type().WithShape(slices.Concat(kept, partial.Type().Shape()[len(kept):])))
	dims := lists.Iota(0, partial.Type().Rank())[len(kept):]
	return linalg.Reduce(b, []*payload.Value{partial}, []*payload.Value{r.Init(init)},
		dims, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
			return copyOp(b, r.combiners[init], args, r.combiners[init].ResultTypes()).Results()
		}).Op
}
