package buffers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// EraseUnread erases the allocations in root that nothing reads, with their views and the writes to them.
func EraseUnread(rw *payload.Rewriter, root *payload.Op) {
	for _, alloc := range root.Find("memref.alloc", "memref.alloca") {
		if isUnread(alloc.Result(0)) {
			eraseWithUsers(rw, alloc)
		}
	}
}

func isUnread(buffer *payload.Value) bool {
	for use := range buffer.Uses() {
		user := use.Owner()
		if user.NumResults() == 1 && trait.ViewSource(user.Result(0)) == buffer && isUnread(user.Result(0)) {
			continue
		}
		onlyOverwrites := true
		known := user.Accesses(func(access payload.Access, v *payload.Value) {
			onlyOverwrites = onlyOverwrites && (v == buffer) == (access&payload.Reads == 0)
		})
		if !known || !onlyOverwrites || alias.IsStored(use) || user.NumResults() > 0 || len(user.Regions()) > 0 ||
			user.Has(payload.Terminator) || vector.IsMasked(user) {
			return false
		}
	}
	return true
}

func eraseWithUsers(rw *payload.Rewriter, op *payload.Op) {
	for _, result := range op.Results() {
		for result.IsUsed() {
			eraseWithUsers(rw, result.Users()[0])
		}
	}
	rw.Erase(op)
}

// ForwardTransfers replaces each vector read in root by the vector that was last written to its
// place, where that is certain, and then erases the writes that are overwritten before any read.
func ForwardTransfers(rw *payload.Rewriter, root *payload.Op) {
	writes := root.Find(vector.TransferWriteName)
	remaining := map[start]int{}
	for _, op := range writes {
		remaining[startOf(vector.Transfer{Op: op})]++
	}
	for _, op := range root.Find(vector.TransferReadName) {
		if read := (vector.Transfer{Op: op}); !read.OnTensor() && !read.HasAnyMask() &&
			(remaining[startOf(read)] > 0 || !read.Base().IsInside(root)) {
			if write, ok := lastWrite(read); ok {
				rw.Replace(op, write.Vector())
			}
		}
	}
	for _, op := range writes {
		write := vector.Transfer{Op: op}
		remaining[startOf(write)]--
		if remaining[startOf(write)] > 0 && !write.OnTensor() && !vector.IsMasked(op) && isOverwritten(write) {
			rw.Erase(op)
		}
	}
}

// start is equal for transfers of one window, and seldom for others. It spares most of them the search for a partner.
type start struct {
	base        *payload.Value
	first, last payload.Mixed
}

func startOf(t vector.Transfer) start {
	s := start{base: t.Base()}
	if indices := t.Indices(); len(indices) > 0 {
		s.first = indices[0].Mixed().Folded()
		s.last = indices[len(indices)-1].Mixed().Folded()
	}
	return s
}

// touches reports whether op, or one in it, may access in some way the elements that a transfer does.
func touches(op *payload.Op, way payload.Access, transfer vector.Transfer) bool {
	found := false
	op.WalkDown(func(inner *payload.Op) bool {
		if other, ok := vector.AsTransfer(inner); ok && other.Base() == transfer.Base() &&
			vector.Disjoint(other, transfer, vector.ConstantDistance) {
			return false
		}
		if inner.Def().Effects == payload.NestedEffects &&
			!slices.ContainsFunc(payload.TypesOf(inner.Operands()), (*payload.Type).IsMemRef) {
			return true
		}
		known := inner.Accesses(func(access payload.Access, v *payload.Value) {
			found = found || access&way != 0 && alias.MayAlias(v, transfer.Base())
		})
		found = found || !known
		return false
	})
	return found
}

// lastWrite walks back from a read, and out of the control flow around it, to the write that it reads back.
// It gives up at anything else that may write there, which in a loop includes what comes after the read.
func lastWrite(read vector.Transfer) (vector.Transfer, bool) {
	for at := read.Op; ; {
		if at.Prev() == nil {
			parent := at.Parent()
			entered := trait.Has[trait.RegionFlow](parent) && at.Block() == at.Block().Region().Entry()
			if !entered || trait.IsLoop(parent) && touches(parent, payload.Writes, read) {
				return read, false
			}
			at = parent
			continue
		}
		at = at.Prev()
		if write, ok := vector.AsWrite(at); ok && write.Base() == read.Base() && vector.ReadsBack(write, read) {
			return write, true
		}
		if at == alias.Base(read.Base()).Op() || touches(at, payload.Writes, read) {
			return read, false
		}
	}
}

func isOverwritten(write vector.Transfer) bool {
	for op := write.Next(); op != nil && !touches(op, payload.Reads, write); op = op.Next() {
		if later, ok := vector.AsWrite(op); ok && later.Base() == write.Base() && vector.Overwrites(later, write) {
			return true
		}
	}
	return false
}
