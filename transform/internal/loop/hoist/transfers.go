package hoist

import (
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// TransferOptions says how to hoist transfers on memrefs.
type TransferOptions struct {
	// OnlyIfLoopRuns leaves alone every loop that is not shown to have an iteration.
	OnlyIfLoopRuns bool
	Judge          legality.Judge
}

// Transfers moves out of the loops in root each read of a memref that they do not change, and each
// read and write of a place that nothing else in the loop accesses. No other op can then tell
// that the place holds a stale value while the loop runs, so the loop carries the vector instead:
//
//	for { v = read m; w = f(v); write w, m }  =>  v = read m; for { v = f(v) }; write v, m
func Transfers(rw *payload.Rewriter, root *payload.Op, o TransferOptions) {
	untilSettled(rw, root, func(loop scf.Loop) (changed bool) {
		var firsts []*payload.Value
		var writes []*payload.Op
		traffic := map[*payload.Value]*bufferTraffic{}
		carried := map[*payload.Value]bool{}
		runs := bounds.Runs(loop)
		accessors := sync.OnceValue(func() []*payload.Op { return accessorsIn(loop) })
		for op := range loop.Body().Ops() {
			read, ok := vector.AsRead(op)
			if !ok || read.OnTensor() || !greedy.IsInvariant(op, loop.Op) {
				continue
			}
			if !runs && (o.OnlyIfLoopRuns || needsIteration(read) || speculation.NeedsIteration(rw.Context(), op, loop.Op)) {
				continue
			}
			if carried[read.Mask()] || carried[read.Padding()] { // It only looks invariant, until the loop is rebuilt.
				continue
			}
			if traffic[read.Base()] == nil {
				traffic[read.Base()] = trafficOf(read.Base(), accessors())
			}
			if t := traffic[read.Base()]; t.written {
				write := t.partnerOf(read)
				if write == nil || !mayCarry(read, write, o.Judge) {
					continue
				}
				firsts = append(firsts, read.Vector())
				writes = append(writes, write)
				carried[read.Vector()] = true
			}
			rw.Move(op, payload.Before(loop.Op))
		}
		if writes != nil {
			carry(rw, loop, firsts, writes)
		}
		return writes != nil
	})
}

// untilSettled offers hoist each sequential loop, inner ones first. It starts a loop nest
// again, with its invariant code moved out, as long as hoist reports a new loop in it.
func untilSettled(rw *payload.Rewriter, root *payload.Op, hoist func(scf.Loop) bool) {
	var nests []*payload.Block // Replacing a loop keeps its body.
	root.WalkDown(func(op *payload.Op) bool {
		if op == root || !trait.IsLoop(op) {
			return true
		}
		nests = append(nests, op.Body())
		return false
	})
	for _, nest := range nests {
		for changed := true; changed; {
			var loops []scf.Loop
			nest.Parent().Walk(func(op *payload.Op) {
				if trait.IsLoop(op) {
					greedy.LICM(rw, op)
				}
				if loop, ok := asCarrier(op); ok {
					loops = append(loops, loop)
				}
			})
			changed = false
			for _, loop := range loops {
				changed = hoist(loop) || changed
			}
		}
	}
}

// needsIteration reports whether a transfer promises to be in bounds without that being shown:
// the promise may hold only when the loop around it runs.
func needsIteration(t vector.Transfer) bool { return hasUnprovedAxis(t, true) }

// accessorsIn lists the ops in a loop that may access memory.
func accessorsIn(loop scf.Loop) (found []*payload.Op) {
	loop.Body().Walk(func(op *payload.Op) {
		if op.Def().Effects != payload.Pure {
			found = append(found, op)
		}
	})
	return found
}

// bufferTraffic is what a loop does to the memory of one memref.
type bufferTraffic struct {
	written bool
	// opaque is set if the loop also accesses it by other ops or other names, or if it takes part in views.
	opaque    bool
	transfers []vector.Transfer
	position  map[*payload.Op]int
	places    places
}

func trafficOf(base *payload.Value, accessors []*payload.Op) *bufferTraffic {
	t := &bufferTraffic{position: map[*payload.Op]int{}}
	var all []shaped.Slice
	for _, op := range accessors {
		access := accessTo(op, base)
		t.written = t.written || access&^payload.Reads != 0
		if transfer, ok := vector.AsTransfer(op); ok && transfer.Base() == base {
			t.position[op] = len(all)
			t.transfers = append(t.transfers, transfer)
			all = append(all, sliceOf(transfer))
		} else if access != 0 {
			t.opaque = true
		}
	}
	t.opaque = t.opaque || t.written && takesPartInViews(base)
	if t.written && !t.opaque {
		t.places = placesOf(all)
	}
	return t
}

// partnerOf finds the write that stores a new value where a read takes one, if nothing else in the loop is in their way.
func (t *bufferTraffic) partnerOf(read vector.Transfer) *payload.Op {
	if t.opaque {
		return nil
	}
	other := t.places.onlyOverlap(t.position[read.Op])
	if other < 0 {
		return nil
	}
	write := t.transfers[other]
	if write.IsRead() || write.Block() != read.Block() || !vector.SameWindow(read, write) || write.Mask() != read.Mask() ||
		!feeds(read.Op, write.Op, map[*payload.Op]bool{}) {
		return nil
	}
	return write.Op
}

// feeds reports whether an op's results are used, at any distance, by a later one.
func feeds(op, later *payload.Op, seen map[*payload.Op]bool) bool {
	if op == later || seen[op] {
		return op == later
	}
	seen[op] = true
	for _, result := range op.Results() {
		for use := range result.Uses() {
			if user := later.Block().AncestorOf(use.Owner()); user != nil && feeds(user, later, seen) {
				return true
			}
		}
	}
	return false
}

// takesPartInViews reports whether a memref is a view or has one. MLIR hoists no write to such a
// memref, and schedules rely on which loops are left; they fold the views into the transfers first.
func takesPartInViews(buffer *payload.Value) bool {
	source := trait.ViewSource(buffer)
	if buffer.DefinedBy("memref.assume_alignment") != nil && source.OnlyUse() != nil {
		source = trait.ViewSource(source)
	}
	return source != nil || slices.ContainsFunc(buffer.Users(), func(user *payload.Op) bool {
		return user.NumResults() > 0 && trait.ViewSource(user.Result(0)) == buffer
	})
}

// accessTo is what an op itself, without those in it, may do to the memory of a memref.
func accessTo(op *payload.Op, buffer *payload.Value) payload.Access {
	var all payload.Access
	switch op.Def().Effects {
	case payload.SlotEffects, payload.NestedEffects:
		op.Accesses(func(access payload.Access, v *payload.Value) {
			if slices.Contains(op.Operands(), v) && alias.MayOverlap(v, buffer) {
				all |= access
			}
		})
	case payload.UnknownEffects:
		overlaps := func(v *payload.Value) bool { return v.Type().IsMemRef() && alias.MayOverlap(v, buffer) }
		calleeSeesIt := op.Is("func.call", "func.call_indirect") && trait.GlobalOf(alias.Base(buffer)) != nil
		if calleeSeesIt || slices.ContainsFunc(op.Operands(), overlaps) {
			all = payload.Reads | payload.Writes
		}
	case payload.Pure:
	}
	return all
}
