package togpu

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// repetition judges the ops of a launch that a mapping leaves to be run by all threads, or by all blocks.
//
// Storing the same value many times is harmless, so a fill or a copy may stay. An op whose stores depend on what it
// overwrites may not: each thread would add to the sum of the others. An op that ids steer or address has been
// distributed by hand, and is for the evaluator to judge.
type repetition struct {
	variation
	// distributes reports whether a loop gives each of its iterations to just one.
	distributes func(loop *payload.Op) bool
	who         string
}

func repeatedByBlocks(launch *payload.Op, grid []int64) legality.Verdict {
	if shaped.Product(grid) == 1 {
		return legality.Verdict{}
	}
	distributes := func(loop *payload.Op) bool { return gpu.UnitOf(loop) == gpu.Block }
	return repetition{variationIn(launch, gpu.Blocks), distributes, "block"}.judge()
}

func repeatedByThreads(launch *payload.Op, o ThreadOptions) legality.Verdict {
	threads := shaped.Product(o.Block)
	if threads == 1 {
		return legality.Verdict{}
	}
	distributes := func(loop *payload.Op) bool {
		oneWarp := threads <= o.WarpSize || gpu.UnitOf(loop.Enclosing(scf.ForallName)) == gpu.Warp
		return gpu.UnitOf(loop) == gpu.Thread || gpu.UnitOf(loop) == gpu.Lane && oneWarp
	}
	return repetition{variationIn(launch, gpu.Threads), distributes, "thread"}.judge()
}

func (r repetition) judge() (verdict legality.Verdict) {
	r.kernel.WalkDown(func(op *payload.Op) bool {
		switch {
		case op == r.kernel:
			return true
		case trait.Has[trait.RegionFlow](op):
			return !r.distributes(op) && !r.steers(op)
		}
		for _, buffer := range accessed(op, payload.Writes) {
			if !r.varies(buffer) && !slices.ContainsFunc(indicesOf(op), r.varies) {
				verdict = verdict.And(r.accumulation(op, buffer)).And(r.overwriting(op, buffer))
			}
		}
		return false
	})
	return verdict
}

// accessed lists the memrefs on which an op, or one in it, is known to make an access.
func accessed(op *payload.Op, kind payload.Access) (buffers []*payload.Value) {
	op.Accesses(func(access payload.Access, buffer *payload.Value) {
		if access&kind != 0 {
			buffers = append(buffers, buffer)
		}
	})
	return buffers
}

// read is accessed for reads, without the inits that a structured op only overwrites.
func read(op *payload.Op) (buffers []*payload.Value) {
	s, structured := linalg.AsStructured(op)
	if !structured {
		return accessed(op, payload.Reads)
	}
	for i, operand := range s.Operands() {
		if operand.Type().IsMemRef() && s.Reads(i) {
			buffers = append(buffers, operand)
		}
	}
	return buffers
}

func indicesOf(op *payload.Op) []*payload.Value {
	afterMemRef := slices.IndexFunc(op.Operands(), func(v *payload.Value) bool { return v.Type().IsMemRef() }) + 1
	return slices.DeleteFunc(op.Operands()[afterMemRef:], func(v *payload.Value) bool { return !v.Type().IsIndex() })
}

func describe(op *payload.Op) string {
	return fmt.Sprintf("the %s on line %d", op.Name(), op.Loc().Line())
}

// accumulation follows what an op stores back to the reads that it comes from.
func (r repetition) accumulation(op *payload.Op, written *payload.Value) (verdict legality.Verdict) {
	seen := map[*payload.Op]bool{op: true}
	for pending := []*payload.Op{op}; len(pending) > 0; pending = pending[1:] {
		source := pending[0]
		for _, buffer := range read(source) {
			switch {
			case buffer == written && slices.Equal(indicesOf(source), indicesOf(op)):
				return legality.Unsafe("every %s would run %s, which updates what it reads; "+
					"tile it with an scf.forall that is mapped to %[1]ss",
					r.who, describe(op))
			case alias.MayOverlap(buffer, written):
				verdict = legality.Doubt("every %s would run %s, which may overwrite what it depends on", r.who, describe(op))
			}
		}
		for _, v := range slices.Concat(source.Operands(), scf.Captured(source)) {
			if v.Op() != nil && v.IsInside(r.kernel) && !seen[v.Op()] {
				seen[v.Op()] = true
				pending = append(pending, v.Op())
			}
		}
	}
	return verdict
}

// overwriting looks for a distributed loop that writes the same memory before a barrier. A late repeat of op would undo its work.
func (r repetition) overwriting(op *payload.Op, written *payload.Value) legality.Verdict {
	overlaps := func(buffer *payload.Value) bool { return alias.MayOverlap(buffer, written) }
	for next := op.Next(); next != nil; next = next.Next() {
		for _, later := range next.Find(gpu.BarrierName, scf.ForallName) {
			if r.distributes(later) && slices.ContainsFunc(accessed(later, payload.Writes), overlaps) {
				return legality.Doubt("every %s would run %s, and a late one may overwrite what %s has stored; map both to %[1]ss",
					r.who, describe(op), describe(later))
			}
			if r.level == gpu.Threads {
				return legality.Verdict{} // It is a barrier, or ends in one.
			}
		}
	}
	return legality.Verdict{}
}

// nestingOf judges the loops that stand in others. Ids are not counted anew in each iteration of the outer loop, so
// only a loop on lanes, or on the threads of exactly one iteration, runs in full.
func nestingOf(loops []mapped, o ThreadOptions) (verdict legality.Verdict) {
	for _, outer := range loops {
		idle := shaped.Product(outer.sizes)*outer.scale() < shaped.Product(o.Block)
		for _, inner := range outer.Find(scf.ForallName) {
			switch {
			case inner == outer.Op:
			case shaped.Product(outer.sizes) > 1 && (outer.scale() == 1 || gpu.UnitOf(inner) != gpu.Lane):
				verdict = verdict.And(legality.Unsafe("a loop on #%s stands in one on #%s, so only some pairs of iterations would run",
					gpu.UnitOf(inner), outer.Unit))
			case idle && o.Synchronize:
				verdict = verdict.And(legality.Doubt("some threads skip the outer loop, and would miss the barrier after the inner one"))
			}
		}
	}
	return verdict
}
