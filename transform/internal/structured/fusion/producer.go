// Package fusion moves the computation of an op into the loops that use it or that feed it.
package fusion

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// computeSlice builds, before a tensor.extract_slice of one of a producer's results, the tile of
// the producer that equals it. If it fails, nothing has changed.
func computeSlice(rw *payload.Rewriter, producer tiling.Op, result int, op *payload.Op) (piece tiling.Piece, v *payload.Value, err error) {
	slice := shaped.SliceOf(op)
	t := op.Result(0).Type()
	b := rw.At(payload.Before(op))
	b.Loc = producer.Loc()
	err = rw.Try(func() error {
		if !slice.HasUnitStrides() {
			return errors.New("the slice skips elements")
		}
		piece, v, err = producer.ResultTile(b, result, payload.Box{Offsets: slice.Offsets, Sizes: slice.Sizes})
		if err != nil {
			return err
		}
		if v.Type().Rank() == t.Rank() {
			v = tensor.Cast(b, v, t)
			return nil
		}
		sizes := shaped.Sizes(b, v)
		dropped := shaped.DroppedDims(slice.Sizes, t.Shape())
		reduced := t.WithShape(shaped.Kept(v.Type().Shape(), dropped))
		v = tensor.Cast(b, tensor.ExtractSliceAs(b, v, shaped.Whole(sizes), reduced), t)
		return nil
	})
	return piece, v, err
}

// recomputable reports whether an op gives the same results wherever and however often it runs.
func recomputable(op *payload.Op) bool { return op.Access() == 0 }

// Producers fuses into a nest whatever produces the slices that are read in it, and so on.
type Producers struct {
	// Nest is the loops, outermost first.
	Nest []scf.Loop
	// Allow, if set, picks the producers to fuse.
	Allow func(producer *payload.Op) bool
	// Worthwhile, if set, picks the slices to compute in place.
	Worthwhile func(slice *payload.Op) bool
	// InputsOnly leaves alone what initializes the loops' results.
	InputsOnly bool
	// Cleanup, if set, is applied to each new slice, to carry it past ops that cannot be tiled.
	Cleanup *greedy.Set
	// Tidy computes equal tiles once, and erases all that fusion leaves unused. MLIR does neither.
	Tidy bool
}

// mostTilesPerProducer is the average number of copies from which fusion becomes tidy.
const mostTilesPerProducer = 32

// Fuse starts from some slices, and returns the tiles of the producers in the order of their fusion.
//
// A slice of a result is replaced by the tile of the producer that computes it. That tile reads slices of its own
// operands, which join the queue. Tensors never change, so the tile has the same value wherever it is computed.
//
//	loop { use(extract_slice(f(g(x)))) } => loop { use(f(g(extract_slice(x)))) }
func (p Producers) Fuse(rw *payload.Rewriter, start []*payload.Op) (fused []*payload.Op, err error) {
	var originals []*payload.Op
	computed := map[*payload.Value][]sharedTile{}
	distinct := map[*payload.Op]bool{}
	queue, err := p.cleaned(rw, start)
	for ; len(queue) > 0 && err == nil; queue = queue[1:] {
		// A chain of values that are each used twice would double the tiles with every link.
		p.Tidy = p.Tidy || len(fused) > mostTilesPerProducer*len(distinct)
		if p.Tidy {
			p.moveLatestFirst(queue)
		}
		slice := queue[0]
		if slice.IsErased() || !slice.IsUsed() || p.Worthwhile != nil && !p.Worthwhile(slice) {
			continue
		}
		source := slice.Operand(0)
		if at := slices.IndexFunc(computed[source], func(tile sharedTile) bool { return tile.serves(slice) }); at >= 0 {
			rw.Replace(slice, computed[source][at].value)
			continue
		}
		original, piece, v := p.fuseSlice(rw, slice)
		if original == nil {
			continue
		}
		distinct[original] = true
		originals = append(originals, original)
		fused = append(fused, piece.Op)
		if p.Tidy {
			if source.Op() == original {
				computed[source] = append(computed[source], sharedTile{shaped.SliceOf(slice), v})
			}
			rw.Erase(slice)
		}
		var next []*payload.Op
		next, err = p.cleaned(rw, piece.Slices())
		// A slice of an empty tensor has nothing to fuse, and a long chain would leave one in the queue for each link.
		queue = append(queue, slices.DeleteFunc(next, isOfEmpty)...)
	}
	if p.Tidy {
		EraseUnused(rw, originals)
	}
	for _, original := range originals {
		if !original.IsErased() && !original.IsUsed() {
			rw.Erase(original)
		}
	}
	return fused, err
}

func isOfEmpty(slice *payload.Op) bool {
	return !slice.IsErased() && slice.Operand(0).DefinedBy("tensor.empty") != nil
}

// sharedTile is a part of a producer's result that the loop already computes.
type sharedTile struct {
	slice shaped.Slice
	value *payload.Value
}

func (t sharedTile) serves(slice *payload.Op) bool {
	var dominance payload.Dominance
	return t.value.Type() == slice.Result(0).Type() && dominance.Dominates(t.value, slice) &&
		alias.SameSlice(t.slice, shaped.SliceOf(slice))
}

// moveLatestFirst puts the earliest slice of the latest producer at the head of the queue. All slices
// of a producer then exist before it is fused, so a value that is used twice is not computed twice.
func (p Producers) moveLatestFirst(queue []*payload.Op) {
	var dominance payload.Dominance
	for i, slice := range queue {
		head := p.sourceOf(queue[0]).Op()
		other := p.sourceOf(slice).Op()
		if head != nil && other != nil && (dominance.OpDominates(head, other) || head == other && dominance.OpDominates(slice, queue[0])) {
			queue[0], queue[i] = slice, queue[0]
		}
	}
}

// sourceOf is the tensor that a slice is taken of, or what that starts as if the nest carries it.
func (p Producers) sourceOf(slice *payload.Op) *payload.Value {
	if init := initOf(p.Nest, slice.Operand(0)); init != nil {
		return init.Value()
	}
	return slice.Operand(0)
}

// cleaned applies the clean-up patterns to slices, and returns those that come of it.
func (p Producers) cleaned(rw *payload.Rewriter, found []*payload.Op) ([]*payload.Op, error) {
	if p.Cleanup == nil {
		return found, nil
	}
	all := slices.Clone(found)
	defer rw.Listen(&payload.Listener{Inserted: func(op *payload.Op) {
		if op.Is(tensor.ExtractSliceName) {
			all = append(all, op)
		}
	}})()
	_, err := greedy.ApplyTo(rw, found, p.Cleanup, greedy.Config{Only: true})
	return all, err
}

// fuseSlice returns the producer that it fused, or nil.
func (p Producers) fuseSlice(rw *payload.Rewriter, slice *payload.Op) (original *payload.Op, piece tiling.Piece, v *payload.Value) {
	source := p.sourceOf(slice)
	init := initOf(p.Nest, slice.Operand(0))
	original = source.Op()
	if original == nil || !recomputable(original) || p.Allow != nil && !p.Allow(original) {
		return nil, piece, nil
	}
	producer, err := tiling.Of(original)
	if err != nil {
		return nil, piece, nil
	}
	if init != nil {
		// Otherwise a later iteration would start its part of the result all over again.
		if p.InputsOnly || !startsEachElementOnce(p.Nest, slice, source).IsSafe() {
			return nil, piece, nil
		}
		producer = producer.WithInit(source.Index(), slice.Operand(0))
	}
	piece, v, err = computeSlice(rw, producer, source.Index(), slice)
	if err != nil {
		return nil, piece, nil
	}
	rw.ReplaceUses(slice.Result(0), v)
	if own := trait.TiedInit(source); init != nil && own != nil {
		rw.SetOperand(init.Owner(), init.Index(), own.Value())
	}
	return original, piece, v
}

// initOf follows a block argument of the innermost loop out to the outermost loop's operand.
// It is nil if v is not carried by the whole nest.
func initOf(nest []scf.Loop, v *payload.Value) (init *payload.Use) {
	for _, loop := range slices.Backward(nest) {
		if !v.IsArg() || loop.CarriedBy(v) < 0 {
			return nil
		}
		init = loop.InitUse(loop.CarriedBy(v))
		v = init.Value()
	}
	return init
}

// startsEachElementOnce judges computing the first value of a carried tensor slice by slice.
func startsEachElementOnce(nest []scf.Loop, slice *payload.Op, whole *payload.Value) legality.Verdict {
	partition := legality.PartitionOf(nest, shaped.SliceOf(slice), whole)
	return partition.Once.And(partition.Whole)
}

// eraseUnusedDims erases the unused tensor.dim ops that take v.
func eraseUnusedDims(rw *payload.Rewriter, v *payload.Value) {
	// Tiling asks only for sizes that are not known. The users of any other value, which all layers may share, matter only if v can die.
	tilingAsks := v.Type().IsIndex() || v.Type().IsTensor() && !v.Type().IsStatic()
	var dims []*payload.Op
	for use := range v.Uses() {
		if user := use.Owner(); user.Is("tensor.dim") && !user.IsUsed() {
			dims = append(dims, user)
		} else if !tilingAsks {
			break
		}
	}
	for _, dim := range dims {
		rw.Erase(dim)
	}
}

// EraseUnused erases those of the ops that are dead, and the ops that this leaves dead.
func EraseUnused(rw *payload.Rewriter, ops []*payload.Op) {
	for ops = slices.Clone(ops); len(ops) > 0; {
		op := ops[len(ops)-1]
		ops = ops[:len(ops)-1]
		if op == nil || op.IsErased() {
			continue
		}
		for _, result := range op.Results() {
			eraseUnusedDims(rw, result)
		}
		if op.IsDead() {
			for _, operand := range op.Operands() {
				ops = append(ops, operand.Op())
			}
			rw.Erase(op)
		}
	}
}
