package fusion

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// Greedy tiles one op, then fuses all that it safely can into the new loops.
type Greedy struct {
	tiling.Options
	// InputsOnly fuses neither consumers nor what initializes the op's results.
	InputsOnly bool
	// NoRepeats leaves out the producers that RepeatsLittle does not accept, and those that other ops need whole.
	NoRepeats bool
	// Allow, if set, picks the producers and consumers to fuse.
	Allow func(op *payload.Op) bool
}

// Fused is the outcome of Greedy.Run.
type Fused struct {
	tiling.Nest
	// Producers and Consumers are the tiles of the ops that were fused, in the order of their fusion.
	Producers, Consumers []*payload.Op
}

// Run tiles and fuses. If it fails, nothing has changed.
func (g Greedy) Run(rw *payload.Rewriter, target *payload.Op) (done Fused, err error) {
	done.Nest, err = tiling.Tile(rw, target, g.Options)
	if err != nil || len(done.Loops) == 0 {
		return done, err
	}
	found := done.Slices()
	for !g.InputsOnly {
		nest, ok := g.fuseAnyConsumer(rw, done.Loops[0].Op)
		if !ok {
			break
		}
		done.Loops = nest.Loops
		done.Consumers = append(done.Consumers, nest.Op)
		found = append(found, nest.Slices()...)
	}
	producers := Producers{Nest: done.Loops, Allow: g.Allow, InputsOnly: g.InputsOnly, Tidy: true}
	if g.NoRepeats {
		outside := outsideUses{nest: done.Loops[0].Op, needed: map[*payload.Op]bool{}}
		producers.Worthwhile = func(slice *payload.Op) bool {
			return RepeatsLittle(done.Loops, slice) && !outside.computedAnyway(slice.Operand(0).Op())
		}
	}
	done.Producers, err = producers.Fuse(rw, found)
	if len(done.Consumers) > 0 {
		done.Loops = dropUnusedResults(rw, done.Loops)
	}
	var measures []*payload.Op
	done.Loops[0].Walk(func(op *payload.Op) {
		if op.Is("tensor.dim", "arith.constant", "affine.apply") {
			measures = append(measures, op)
		}
	})
	EraseUnused(rw, measures)
	return done, err
}

// fuseAnyConsumer tries the users of a loop's results in the order in which they run.
func (g Greedy) fuseAnyConsumer(rw *payload.Rewriter, loop *payload.Op) (tiling.Nest, bool) {
	var users []*payload.Op
	for _, result := range loop.Results() {
		for _, user := range result.Users() {
			if user.Block() == loop.Block() && (g.Allow == nil || g.Allow(user)) {
				users = append(users, user)
			}
		}
	}
	slices.SortFunc(users, func(a, b *payload.Op) int {
		if a.Before(b) {
			return -1
		}
		return 1
	})
	for _, user := range users {
		if nest, err := Consumer(rw, loop, user); err == nil {
			return nest, true
		}
	}
	return tiling.Nest{}, false
}

// dropUnusedResults stops a nest from putting together the tensors that only fused consumers read.
// Every result was checked by Consumer to be written once, tile by tile.
func dropUnusedResults(rw *payload.Rewriter, nest []scf.Loop) []scf.Loop {
	dropped := make([]bool, nest[0].NumResults())
	var writes []*payload.Op
	for i, result := range nest[0].Results() {
		if s, err := sourceOf(result); err == nil && !result.IsUsed() {
			dropped[i] = true
			writes = append(writes, s.write.Op)
		}
	}
	if len(writes) == 0 || len(writes) == len(dropped) {
		return nest
	}
	for _, write := range writes {
		if write.NumResults() > 0 {
			rw.ReplaceUses(write.Result(0), write.Operand(1))
		}
		rw.Erase(write)
	}
	for i, loop := range slices.Backward(nest) {
		nest[i] = loop.Drop(rw, dropped)
	}
	// What was a slice of such a tensor now needs only a tile's worth of storage.
	for _, slice := range nest[0].Find(tensor.ExtractSliceName) {
		if empty := slice.Operand(0).DefinedBy("tensor.empty"); empty != nil && !(tensor.ExtractSliceOp{Op: slice}).IsRankReducing() {
			rw.InsertBefore(slice)
			rw.Replace(slice, tensor.Empty(rw.Builder, shaped.SliceOf(slice).Sizes, slice.Result(0).Type().Elem()))
			EraseUnused(rw, []*payload.Op{empty})
		}
	}
	return nest
}
