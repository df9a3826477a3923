package hoist

import (
	"slices"

	"github.com/tinytile/tinytile/internal/dialect/affine"
	"github.com/tinytile/tinytile/internal/dialect/affine/bounds"
	"github.com/tinytile/tinytile/internal/dialect/arith"
	"github.com/tinytile/tinytile/internal/dialect/memref"
	"github.com/tinytile/tinytile/internal/dialect/scf"
	"github.com/tinytile/tinytile/internal/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/greedy"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// TransferOptions says how to hoist transfers on memrefs.
type TransferOptions struct {
	// OnlyIfLoopRuns leaves alone every loop that is not shown to have an iteration.
	OnlyIfLoopRuns bool
	Judge          legality.Judge
}

// Transfers moves out of the loops in root each read of a memref that they do not change, and each
// read and write of a place that nothing else in the loop accesses.
func Transfers(rw *payload.Rewriter, root *payload.Op, o TransferOptions) {
	untilSettled(rw, root, vector.TransferReadOp, func(loop scf.Loop, op *payload.Op) bool {
		read := vector.Transfer{Op: op}
		if read.OnTensor() || !greedy.IsInvariant(op, loop.Op) || !mustRun(loop) && (o.OnlyIfLoopRuns || needsIteration(read)) {
			return false
		}
		write, alone := partnerOf(read, loop)
		switch {
		case !alone:
		case write == nil:
			rw.Move(op, payload.Before(loop.Op))
		case mayCarry(read, write, o.Judge):
			rw.Move(op, payload.Before(loop.Op))
			carry(rw, loop, []*payload.Value{read.Vector()}, []*payload.Op{write})
			return true
		}
		return false
	})
}

// untilSettled offers hoist the ops of one kind that stand directly in a sequential loop. It starts
// each loop nest again, with its invariant code moved out, whenever hoist reports a new loop.
func untilSettled(rw *payload.Rewriter, root *payload.Op, name string, hoist func(loop scf.Loop, op *payload.Op) bool) {
	var nests []*payload.Block // Replacing a loop keeps its body.
	root.WalkDown(func(op *payload.Op) bool {
		if op == root || !greedy.IsLoop(op) {
			return true
		}
		nests = append(nests, op.Body())
		return false
	})
	for _, nest := range nests {
		for changed := true; changed; {
			nest.Parent().Walk(func(op *payload.Op) {
				if greedy.IsLoop(op) {
					greedy.LICM(rw, op)
				}
			})
			changed = slices.ContainsFunc(nest.Parent().Find(name), func(op *payload.Op) bool {
				loop, ok := asCarrier(op.Parent())
				return ok && hoist(loop, op)
			})
		}
	}
}

// mustRun reports whether a loop is shown to have an iteration.
func mustRun(loop scf.Loop) bool {
	var solver bounds.Solver
	var lower, upper []bounds.Form
	if loop.Is(affine.ForName) {
		limits := affine.LoopBounds(loop.Op)[0]
		lower, upper = solver.Results(limits.Lower), solver.Results(limits.Upper)
	} else {
		r := loop.Ranges()[0]
		lower, upper = append(lower, solver.Index(r.Lower)), append(upper, solver.Index(r.Upper))
	}
	for _, from := range lower {
		if slices.ContainsFunc(upper, func(to bounds.Form) bool { return !solver.AtMost(from.Plus(bounds.Const(1)), to) }) {
			return false
		}
	}
	return true
}

// needsIteration reports whether a transfer promises to be in bounds without that being shown:
// the promise may hold only when the loop around it runs.
func needsIteration(t vector.Transfer) bool {
	for i, inBounds := range t.InBounds() {
		if axis := t.Axes()[i]; inBounds && axis != vector.Broadcasted && !staysInside(t, axis) {
			return true
		}
	}
	return false
}

// partnerOf finds the write that stores a new value where a read takes one, if there is such.
// It reports whether nothing else in the loop is in the way of moving them.
func partnerOf(read vector.Transfer, loop scf.Loop) (partner *payload.Op, alone bool) {
	base, place := read.Base(), sliceOf(read)
	var others []*payload.Op
	written := false
	loop.Body().Walk(func(op *payload.Op) {
		access := accessTo(op, base)
		written = written || access&^payload.Reads != 0
		if t, ok := vector.AsTransfer(op); access != 0 && op != read.Op && (!ok || t.Base() != base || !legality.Disjoint(place, sliceOf(t))) {
			others = append(others, op)
		}
	})
	if !written || len(others) != 1 {
		return nil, !written
	}
	write, ok := vector.AsWrite(others[0])
	return write.Op, ok && write.Block() == loop.Body() && write.Base() == base && vector.SameWindow(read, write) && write.Mask() == read.Mask() &&
		feeds(read.Op, write.Op, map[*payload.Op]bool{}) && !takesPartInViews(base)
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
	source := memref.ViewSource(buffer)
	if buffer.DefinedBy("memref.assume_alignment") != nil && source.OnlyUse() != nil {
		source = memref.ViewSource(source)
	}
	return source != nil || slices.ContainsFunc(buffer.Users(), func(user *payload.Op) bool {
		return user.NumResults() > 0 && memref.ViewSource(user.Result(0)) == buffer
	})
}

// accessTo is what an op itself, without those in it, may do to the memory of a memref.
func accessTo(op *payload.Op, buffer *payload.Value) payload.Access {
	var all payload.Access
	switch op.Def().Effects {
	case payload.SlotEffects, payload.NestedEffects:
		op.Accesses(func(access payload.Access, v *payload.Value) {
			if slices.Contains(op.Operands(), v) && legality.MayOverlap(v, buffer) {
				all |= access
			}
		})
	case payload.UnknownEffects:
		if slices.ContainsFunc(op.Operands(), func(v *payload.Value) bool { return v.Type().IsMemRef() && legality.MayOverlap(v, buffer) }) ||
			op.Is("func.call", "func.call_indirect") && memref.Base(buffer).DefinedBy("memref.get_global") != nil {
			all = payload.Reads | payload.Writes
		}
	case payload.Pure:
	}
	return all
}

// Broadcasts makes a loop that extracts from a vector, and yields a broadcast in its place, carry the narrow value.
func Broadcasts(rw *payload.Rewriter, root *payload.Op) {
	untilSettled(rw, root, vector.ExtractOp, func(loop scf.Loop, extract *payload.Op) bool {
		wide := extract.Operand(0)
		i := loop.CarriedBy(wide)
		if !loop.Is(scf.ForName) || i < 0 || wide.OnlyUse() == nil || !(access{extract, extract.Use(0)}).isFixedIn(loop.Op) {
			return false
		}
		broadcast, narrow, init := loop.Yielded()[i].DefinedBy(vector.BroadcastOp), extract.Result(0), loop.Inits()[i]
		if broadcast == nil || broadcast.Result(0).OnlyUse() == nil || broadcast.Operand(0).Type() != narrow.Type() {
			return false
		}
		// Without an iteration, the result must be the whole first value, and not one part repeated.
		guarded := wide.Type().NumElements() != narrow.Type().NumElements() && !mustRun(loop)
		rw.Move(extract, payload.Before(loop.Op))
		rw.SetOperand(extract, 0, init)
		rw.SetType(wide, narrow.Type())
		rw.ReplaceUses(narrow, wide)
		rw.SetOperand(loop.Op, loop.InitUse(i).Index(), narrow)
		loop.SetYielded(rw, i, broadcast.Operand(0))
		rw.Move(broadcast, payload.After(loop.Op))
		result := broadcast.Result(0)
		if f := scf.For(loop); guarded {
			b, predicate := rw.At(payload.After(broadcast)), "slt"
			if f.IsUnsigned() {
				predicate = "ult"
			}
			result = arith.Select(b, arith.CmpI(b, predicate, f.Lower(), f.Upper()), result, init)
		}
		rw.ReplaceUses(loop.Result(i), result)
		rw.SetType(loop.Result(i), narrow.Type())
		rw.SetOperand(broadcast, 0, loop.Result(i))
		return true
	})
}
