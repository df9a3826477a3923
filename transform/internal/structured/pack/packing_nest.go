package pack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// packingNest computes, ahead of a loop nest, a value that the nest needs in each iteration.
// It has a copy of each loop on which the value depends.
type packingNest struct {
	context *payload.Context
	outer   *payload.Op // The copies go before this op.
	// ops computes the value, in order. after has the innermost loop that each value depends on.
	ops    []*payload.Op
	after  map[*payload.Value]*payload.Value
	levels []packingLevel // Outermost first.
	copies payload.Mapping
}

type packingLevel struct {
	iv *payload.Value
	scf.Range
}

func newPackingNest(context *payload.Context, outer *payload.Op) *packingNest {
	return &packingNest{context: context, outer: outer, after: map[*payload.Value]*payload.Value{}, copies: payload.Mapping{}}
}

// innerOf returns the induction variable of the inner of two nested loops. Either may be nil.
func innerOf(a, b *payload.Value) *payload.Value {
	if a == nil || b != nil && (a.Block() == b.Block() && a.Index() < b.Index() || a.Block() != b.Block() && b.IsInside(a.Owner())) {
		return b
	}
	return a
}

// need adds all that v depends on. It fails if v cannot be computed ahead.
func (n *packingNest) need(v *payload.Value) error {
	if _, seen := n.after[v]; seen || v == nil || !v.IsInside(n.outer) {
		return nil
	}
	if v.IsArg() {
		return n.needLoop(v)
	}
	op := v.Op()
	if !op.IsSpeculatable() {
		return fmt.Errorf("it depends on %s, which cannot run ahead of the loops", op.Name())
	}
	var inputs []*payload.Value
	op.Walk(func(inner *payload.Op) {
		inputs = append(inputs, slices.DeleteFunc(inner.Operands(), func(input *payload.Value) bool { return input.IsInside(op) })...)
	})
	for loop := op.Parent(); n.outer.Contains(loop); loop = loop.Parent() {
		if speculation.NeedsIteration(n.context, op, loop) { // It then runs in a copy of that loop too.
			inputs = append(inputs, scf.Loop{Op: loop}.IVs()...)
		}
	}
	var innermost *payload.Value
	for _, input := range inputs {
		if err := n.need(input); err != nil {
			return err
		}
		innermost = innerOf(innermost, n.after[input])
	}
	for _, result := range op.Results() {
		n.after[result] = innermost
	}
	n.ops = append(n.ops, op)
	return nil
}

func (n *packingNest) needLoop(iv *payload.Value) error {
	loop, ok := scf.LoopOfIV(iv)
	switch {
	case !ok:
		return fmt.Errorf("it depends on a value that %s carries, and so on earlier iterations", iv.Owner().Name())
	case iv.Type() != payload.Index || loop.HasAttr("unsignedCmp"):
		return fmt.Errorf("it depends on an %s that does not count in signed indices", loop.Name())
	case loop.Ranges() == nil:
		return fmt.Errorf("it depends on an %s whose bounds are computed by a map; apply the pass lower-affine first", loop.Name())
	}
	level := packingLevel{iv, loop.Ranges()[iv.Index()]}
	for _, bound := range []payload.Mixed{level.Lower, level.Upper, level.Step} {
		if err := n.need(bound.Value); err != nil {
			return err
		}
	}
	if _, bounded := level.mostTrips(); !bounded && !n.isInvariant(level.Lower, level.Upper, level.Step) {
		return errors.New("it depends on a loop whose trip count varies and has no static bound")
	}
	at := len(n.levels)
	for at > 0 && innerOf(n.levels[at-1].iv, iv) != iv {
		at--
	}
	n.after[iv] = iv
	n.levels = slices.Insert(n.levels, at, level)
	return nil
}

// isInvariant reports whether indices that were needed are the same in all iterations.
func (n *packingNest) isInvariant(list ...payload.Mixed) bool {
	return !slices.ContainsFunc(list, func(m payload.Mixed) bool { return n.after[m.Value] != nil })
}

func (l packingLevel) mostTrips() (int64, bool) {
	var solver bounds.Solver
	span, bounded := solver.Greatest(solver.Index(l.Upper).Minus(solver.Index(l.Lower)))
	step, known := l.Step.Known()
	if !bounded || !known || step < 1 {
		return 0, false
	}
	return emit.RoundUp(max(span, 0), step) / step, true
}

func iterationNumber(b *payload.Builder, position payload.Mixed, r scf.Range) payload.Mixed {
	return affine.Apply(b, affine.D(0).Sub(affine.D(1)).CeilDiv(affine.S(0)), position, r.Lower, r.Step)
}

// copyOf is what stands for an index among the copies.
func (n *packingNest) copyOf(m payload.Mixed) payload.Mixed {
	if m.Value != nil {
		m.Value = n.copies.Get(m.Value)
	}
	return m
}

func (n *packingNest) copyOfRange(r scf.Range) scf.Range {
	return scf.Range{Lower: n.copyOf(r.Lower), Upper: n.copyOf(r.Upper), Step: n.copyOf(r.Step)}
}

// copyOps copies the ops whose innermost loop is that of iv, which is nil for those that depend on none.
func (n *packingNest) copyOps(b *payload.Builder, iv *payload.Value) {
	for _, op := range n.ops {
		if n.after[op.Result(0)] == iv {
			b.Clone(op, n.copies)
		}
	}
}

// begin copies the invariant ops, and returns the most iterations that each loop has.
func (n *packingNest) begin(rw *payload.Rewriter) []payload.Mixed {
	rw.InsertBefore(n.outer)
	n.copyOps(rw.Builder, nil)
	trips := make([]payload.Mixed, len(n.levels))
	for i, level := range n.levels {
		if most, bounded := level.mostTrips(); bounded {
			trips[i] = payload.Static(most)
			continue
		}
		r := n.copyOfRange(level.Range)
		trips[i] = iterationNumber(rw.Builder, r.Upper, r)
		if !bounds.AtMost(r.Lower, r.Upper) {
			trips[i] = affine.Max(rw.Builder, trips[i], payload.Static(0))
		}
	}
	return trips
}

// tileWriter stores the value of one iteration in the buffer, and returns the buffer's new value.
type tileWriter func(b *payload.Builder, buffer *payload.Value, iteration []payload.Mixed) *payload.Value

// fill builds the loops, after begin. It returns the full buffer and the loops, outermost first.
func (n *packingNest) fill(
	b *payload.Builder, buffer *payload.Value, iteration []payload.Mixed, write tileWriter,
) (*payload.Value, []*payload.Op) {
	if len(iteration) == len(n.levels) {
		return write(b, buffer, iteration), nil
	}
	level := n.levels[len(iteration)]
	r := n.copyOfRange(level.Range)
	var inits []*payload.Value
	if buffer.Type().IsTensor() {
		inits = emit.Values(buffer)
	}
	var inner []*payload.Op
	loops, results := scf.BuildNest(b, []scf.Range{r}, inits, func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
		n.copies[level.iv] = ivs[0]
		n.copyOps(b, level.iv)
		var filled *payload.Value
		filled, inner = n.fill(b, append(carried, buffer)[0], append(iteration, iterationNumber(b, ivs[0].Mixed(), r)), write)
		return emit.Values(filled)[:len(inits)]
	})
	return append(results, buffer)[0], append([]*payload.Op{loops[0].Op}, inner...)
}

// iteration numbers the current iteration of each of the original loops.
func (n *packingNest) iteration(b *payload.Builder) []payload.Mixed {
	numbers := make([]payload.Mixed, len(n.levels))
	for i, level := range n.levels {
		numbers[i] = iterationNumber(b, level.iv.Mixed(), level.Range)
	}
	return numbers
}

// tileAt is the slice of a buffer that holds the tile of one iteration, and the dimensions that it drops.
func tileAt(iteration, sizes []payload.Mixed) (shaped.Slice, []bool) {
	dropped := make([]bool, len(iteration)+len(sizes))
	for i := range iteration {
		dropped[i] = true
	}
	return shaped.UnitSlice(slices.Concat(iteration, shaped.Repeated(0, len(sizes))),
		shaped.Restored(sizes, dropped, payload.Static(1))), dropped
}

func readTile(b *payload.Builder, buffer *payload.Value, iteration, sizes []payload.Mixed) *payload.Value {
	if len(iteration) == 0 && buffer.Type().IsStatic() && shaped.Equal(sizes, shaped.Statics(buffer.Type().Shape())) {
		return buffer
	}
	slice, dropped := tileAt(iteration, sizes)
	return emit.SliceOf(b, buffer, slice, dropped)
}

// storeTile undoes readTile, for a tile with new values.
func storeTile(b *payload.Builder, tile, buffer *payload.Value, iteration, sizes []payload.Mixed) *payload.Value {
	switch {
	case buffer.Type().IsMemRef():
		return buffer
	case tile.Type() == buffer.Type() && tile.Type().IsStatic():
		return tile
	}
	slice, _ := tileAt(iteration, sizes)
	return tensor.InsertSlice(b, tile, buffer, slice)
}

// eraseIfDead erases an op that nothing uses, and then likewise the ops that gave its operands.
func eraseIfDead(rw *payload.Rewriter, op *payload.Op) {
	if op == nil || op.IsErased() || !op.IsDead() {
		return
	}
	operands := op.Operands()
	rw.Erase(op)
	for _, operand := range operands {
		eraseIfDead(rw, operand.Op())
	}
}
