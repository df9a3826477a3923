package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// conflictOf reports whether putting use in place, which joins the sets, lets a write destroy what a read needs.
func (a *analysis) conflictOf(sets []*aliasSet, use *payload.Use) bool {
	writes := a.writes(use)
	isRead := false
	racy := writes && a.isRacy(use)
	for _, set := range sets {
		isRead = isRead || set.isRead
		racy = racy || set.racy
	}
	if isRead && racy {
		return true
	}
	for i, set := range sets {
		if writes && a.collides(access{a.spans[use.Owner()], use}, set) {
			return true
		}
		for _, other := range sets[:i] {
			if a.conflictAcross(set, other) {
				return true
			}
		}
	}
	return false
}

func (a *analysis) conflictAcross(small, large *aliasSet) bool {
	if small.size > large.size {
		small, large = large, small
	}
	return small.reads.any(func(read access) bool {
		return large.writes.anyIn(read.span, func(write access) bool { return a.destroys(write.use, read.use) })
	}) || small.writes.any(func(write access) bool { return a.collides(write, large) })
}

// liveSpan covers every op that may run after the contents that a use reads are defined, and before it reads them.
func (a *analysis) liveSpan(read *payload.Use) span {
	live := a.spans[read.Owner()]
	for _, o := range a.origins(read.Value()) {
		if !o.defined {
			continue
		}
		live.start = min(live.start, a.spans[o.value.Owner()].start)
		if loop := a.loopBetween(o.value, read.Owner()); loop != nil {
			live = live.union(a.spans[loop])
		}
	}
	for op := read.Owner(); op != a.root; op = op.Parent() {
		if len(op.Block().Region().Blocks()) > 1 {
			live = live.union(a.spans[op.Parent()])
		}
	}
	return live
}

// repeats reports whether op may run its regions more than once.
func repeats(op *payload.Op) bool {
	if forall, ok := payload.As[scf.Forall](op); ok {
		return slices.ContainsFunc(scf.Loop(forall).Ranges(), func(r scf.Range) bool {
			count, known := r.TripCount()
			return !known || count > 1
		})
	}
	return trait.IsLoop(op)
}

// loopBetween is the outermost loop around op in which def is not defined, or nil.
func (a *analysis) loopBetween(def *payload.Value, op *payload.Op) (outermost *payload.Op) {
	home := def.Block().Parent()
	for op = op.Parent(); op != nil && op != home && op != a.root; op = op.Parent() {
		if repeats(op) {
			outermost = op
		}
	}
	return outermost
}

func parallelLoopAround(op *payload.Op) *payload.Op {
	for op != nil && (!trait.RunsAs(op, trait.InParallel) || !repeats(op)) {
		op = op.Parent()
	}
	return op
}

// isRacy reports whether a write is in a parallel loop, and its buffer comes from outside it.
func (a *analysis) isRacy(write *payload.Use) bool {
	loop := parallelLoopAround(write.Owner().Parent())
	return loop != nil && !a.IgnoreParallelRegions && slices.ContainsFunc(a.origins(write.Value()), func(o origin) bool {
		return parallelLoopAround(o.value.Block().Parent()) != loop
	})
}

// destroys reports whether write, if it shares a buffer with read, may change what read sees.
func (a *analysis) destroys(write, read *payload.Use) bool {
	origins := a.origins(read.Value())
	def := slices.IndexFunc(origins, func(o origin) bool { return o.defined && a.mayFollow(write, o.value) })
	if def < 0 || a.runsOnceAfterDefinition(write, read) && a.isDoneReading(read, write) || a.areCompatibleSlices(read, write) {
		return false
	}
	if a.MarkConflicts {
		a.markConflict(origins[def].value, write, read)
	}
	return true
}

// collides reports whether a write would destroy what a set's reads need, or share a buffer with
// the state that a loop around it keeps in its init, whether or not the loop reads that at first.
func (a *analysis) collides(write access, set *aliasSet) bool {
	carries := func(loop, inner *payload.Op) bool {
		return trait.IsLoop(loop) && a.model(loop) != nil && loop.Contains(inner)
	}
	return set.reads.anyIn(write.span, func(read access) bool { return a.destroys(write.use, read.use) }) ||
		set.writes.anyIn(write.span, func(other access) bool {
			x := write.use.Owner()
			y := other.use.Owner()
			return carries(x, y) || carries(y, x)
		})
}

// mayFollow reports whether write may change the contents of def after they are defined.
func (a *analysis) mayFollow(write *payload.Use, def *payload.Value) bool {
	writer := write.Owner()
	if def.IsArg() {
		// An argument lives on in the blocks that its own dominates.
		if !slices.ContainsFunc(def.Block().Region().Blocks(), func(block *payload.Block) bool {
			return block.AncestorOf(writer) != nil && (block == def.Block() || a.dominance.BlockDominates(def.Block(), block))
		}) {
			return false
		}
	} else if a.happensBefore(writer, def.Op()) || def.Op() != writer && def.Op().Contains(writer) {
		return false
	}
	aliases := a.aliases(write)
	return len(aliases) != 1 || aliases[0].value != def
}

func (a *analysis) happensBefore(first, second *payload.Op) bool {
	if first.Is(tensor.ParallelInsertSliceName) && first.Block() == second.Block() {
		return first.Before(second) // They dominate each other, but their copies run in order.
	}
	for ; first != nil && !first.Contains(second); first = first.Parent() {
		if a.dominance.OpDominates(first, second) {
			return true
		}
	}
	return false
}

// runsOnceAfterDefinition reports whether no loop or cycle of branches runs write, and then read
// again, without defining anew what is read. Only then does the order of the two ops tell anything.
func (a *analysis) runsOnceAfterDefinition(write, read *payload.Use) bool {
	for _, o := range a.origins(read.Value()) {
		if !o.defined {
			continue
		}
		if loop := a.loopBetween(o.value, read.Owner()); loop != nil && loop.Contains(write.Owner()) {
			return false
		}
		for op := read.Owner(); op != a.root; op = op.Parent() {
			if home := o.value.Block(); len(op.Block().Region().Blocks()) > 1 &&
				(home.Region() == op.Block().Region() || !o.value.IsInside(op.Parent())) &&
				onOneCycle(op.Block(), write.Owner(), home) {
				return false
			}
		}
	}
	return true
}

// onOneCycle reports whether branches lead from a block to writer and back, without entering avoided.
func onOneCycle(block *payload.Block, writer *payload.Op, avoided *payload.Block) bool {
	for writer != nil && (writer.Block() == nil || writer.Block().Region() != block.Region()) {
		writer = writer.Parent()
	}
	return writer != nil && Reaches(block, writer.Block(), avoided) && Reaches(writer.Block(), block, avoided)
}

// Reaches reports whether branches lead from one block to another without entering a third.
func Reaches(from, to, avoided *payload.Block) bool {
	seen := map[*payload.Block]bool{avoided: true}
	for pending := []*payload.Block{from}; len(pending) > 0; pending = pending[1:] {
		for _, next := range pending[0].Last().Successors() {
			if !seen[next] {
				seen[next] = true
				pending = append(pending, next)
			}
		}
	}
	return seen[to] && to != avoided
}

// isDoneReading reports whether read has what it needs by the time that write runs, if that runs at all.
func (a *analysis) isDoneReading(read, write *payload.Use) bool {
	reader := read.Owner()
	writer := write.Owner()
	if reader != writer {
		return a.happensBefore(reader, writer) || areAlternatives(reader, writer)
	}
	m := a.model(reader)
	return read == write ||
		m != nil && m.elementwise != nil && m.elementwise(read, write) &&
			(a.comesFrom(read, write.Value()) || a.comesFrom(write, read.Value()))
}

// areAlternatives reports whether two ops are in different branches of one conditional.
func areAlternatives(x, y *payload.Op) bool {
	for x.Parent() != nil && !x.Parent().Contains(y) {
		x = x.Parent()
	}
	return trait.RunsAs(x.Parent(), trait.OneOf) && x.Parent() != y && x.Block().AncestorOf(y) == nil
}

// areCompatibleSlices recognizes the round trip of a slice: taken out, updated in place and put back.
func (a *analysis) areCompatibleSlices(read, write *payload.Use) bool {
	reader := read.Owner()
	writer := write.Owner()
	switch {
	case writer.Is(tensor.ParallelInsertSliceName) && reader.Is(tensor.ParallelInsertSliceName) &&
		read.Index() == 0 && read.Value() != writer.Operand(0):
		// The writer's source may yet be computed elsewhere, and copied over what a later insertion takes from that slice.
		return a.isSelfCopy(reader)
	case writer.Is(tensor.ParallelInsertSliceName) &&
		(a.isSelfCopy(writer) || reader.Is(tensor.ParallelInsertSliceName) && a.isSelfCopy(reader)):
		return true // The slices that iterations contribute do not overlap.
	case (isInsertion(reader) || reader.Is(vector.TransferWriteName)) && read.Index() == 1 && a.staysInSlice(write.Value(), reader):
		return true // The insertion does not read the part that it replaces.
	case isInsertion(writer) && write.Index() == 1 && read.Value() == writer.Operand(0):
		return a.staysInSlice(read.Value(), writer) // The insertion copies the slice onto itself.
	}
	return false
}

// isSelfCopy reports whether the source of an insertion is already where it is to go.
func (a *analysis) isSelfCopy(insert *payload.Op) bool {
	return a.staysInSlice(insert.Operand(0), insert) || a.comesFrom(insert.Use(0), insert.Operand(1))
}
