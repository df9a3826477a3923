// Package hoist moves reads and writes of one place out of a loop, which then carries the value instead.
package hoist

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// access is an op that takes a part out of a tensor, or puts one in.
type access struct {
	*payload.Op
	// whole is the operand that holds the tensor.
	whole *payload.Use
}

func asAccess(op *payload.Op) (access, bool) {
	switch {
	case op.Is("tensor.extract_slice", vector.TransferReadName):
		return access{op, op.Use(0)}, true
	case op.Is("tensor.insert_slice", vector.TransferWriteName):
		return access{op, op.Use(1)}, true
	}
	return access{}, false
}

func (a access) inserts() bool { return a.whole.Index() == 1 }

// part is the value that is taken or put.
func (a access) part() *payload.Value {
	if a.inserts() {
		return a.Operand(0)
	}
	return a.Result(0)
}

func (a access) slice() shaped.Slice {
	if t, ok := vector.AsTransfer(a.Op); ok {
		return sliceOf(t)
	}
	return shaped.SliceOf(a.Op)
}

// sliceOf is the box that a transfer accesses. A scalable vector may reach arbitrarily far.
func sliceOf(t vector.Transfer) shaped.Slice {
	const unbounded = 1 << 40
	chunk := t.Chunk()
	for i, axis := range t.Axes() {
		if axis != vector.Broadcasted && t.VectorType().Scalable()[i] {
			chunk[axis] = unbounded
		}
	}
	return shaped.UnitSlice(payload.MixedValues(t.Indices()), shaped.Statics(chunk))
}

// isFixedIn reports whether the place of an access is the same in every iteration.
func (a access) isFixedIn(loop *payload.Op) bool {
	return !slices.ContainsFunc(a.Operands()[a.whole.Index()+1:], func(v *payload.Value) bool { return v.IsInside(loop) })
}

// undoes reports whether an insertion puts its part just where an extraction takes one.
func (a access) undoes(extraction access) bool {
	if a.part().Type() != extraction.part().Type() || !alias.SameSlice(a.slice(), extraction.slice()) {
		return false
	}
	write, isTransfer := vector.AsWrite(a.Op)
	read := vector.Transfer{Op: extraction.Op}
	return !isTransfer || write.PermutationMap() == read.PermutationMap() && write.Mask() == read.Mask()
}

// asCarrier matches a loop that hands values from one iteration to the next.
func asCarrier(op *payload.Op) (scf.Loop, bool) {
	loop, ok := scf.AsLoop(op)
	return loop, ok && !loop.IsParallel()
}

// accessesAlong lists, in order, the accesses to a tensor that a loop carries, those in inner loops
// included. It fails unless they are its only uses, and the insertions form one chain that is yielded.
func accessesAlong(loop scf.Loop, carried int, found []access) ([]access, bool) {
	for v := loop.IterArg(carried); ; {
		if use := v.OnlyUse(); use != nil && use.Owner() == loop.Body().Last() {
			return found, use.Index() == carried
		}
		var next *payload.Use
		for use := range v.Uses() {
			a, isAccess := asAccess(use.Owner())
			switch {
			case isAccess && a.whole == use && !a.inserts():
				found = append(found, a)
			case next != nil:
				return nil, false
			default:
				next = use
			}
		}
		if next == nil {
			return nil, false
		}
		if a, ok := asAccess(next.Owner()); ok && a.whole == next {
			found = append(found, a)
			v = a.Result(0)
			continue
		}
		inner, ok := asCarrier(next.Owner())
		if !ok || inner.CarriedFrom(next) < 0 {
			return nil, false
		}
		found, ok = accessesAlong(inner, inner.CarriedFrom(next), found)
		if !ok {
			return nil, false
		}
		v = inner.Result(inner.CarriedFrom(next))
	}
}

// pair is an extraction, and the insertion that puts a new value of the part back.
type pair struct{ take, put access }

func hoistablePairs(context *payload.Context, loop scf.Loop, accesses []access, judge legality.Judge) []pair {
	var pairs []pair
	all := make([]shaped.Slice, len(accesses))
	for i, a := range accesses {
		all[i] = a.slice()
	}
	places := placesOf(all)
	fixed := func(a access) bool {
		return a.Block() == loop.Body() && a.isFixedIn(loop.Op) && !speculation.NeedsIteration(context, a.Op, loop.Op)
	}
	for i, take := range accesses {
		if take.inserts() || !fixed(take) {
			continue
		}
		partner := places.onlyOverlap(i)
		if partner < i || !accesses[partner].inserts() || !fixed(accesses[partner]) || !accesses[partner].undoes(take) {
			continue
		}
		if read, ok := vector.AsRead(take.Op); !ok || mayCarry(read, accesses[partner].Op, judge) {
			pairs = append(pairs, pair{take, accesses[partner]})
		}
	}
	return pairs
}

// Subsets makes a loop carry, in place of a part of a tensor that each iteration takes out and
// puts back, that part itself. It returns the loop that takes the place of the given one.
// That is right if the part's place is fixed, and every other access to the tensor is shown to miss it:
//
//	for t { p = t[s]; t[s] = f(p) }  =>  p = t[s]; for t, p { p = f(p) }; t[s] = p
func Subsets(rw *payload.Rewriter, op *payload.Op, judge legality.Judge) *payload.Op {
	loop, ok := asCarrier(op)
	for i := 0; ok && i < loop.NumResults(); i++ {
		if !loop.Result(i).Type().IsTensor() {
			continue
		}
		if accesses, single := accessesAlong(loop, i, nil); single {
			loop = hoistPairs(rw, loop, i, hoistablePairs(rw.Context(), loop, accesses, judge))
		}
		op = loop.Op
	}
	return op
}

func hoistPairs(rw *payload.Rewriter, loop scf.Loop, carried int, pairs []pair) scf.Loop {
	if len(pairs) == 0 {
		return loop
	}
	var firsts []*payload.Value
	var puts []*payload.Op
	for _, p := range pairs {
		rw.Move(p.take.Op, payload.Before(loop.Op))
		rw.SetOperand(p.take.Op, 0, loop.InitUse(carried).Value())
		rw.ReplaceUses(p.put.Result(0), p.put.whole.Value())
		firsts = append(firsts, p.take.part())
		puts = append(puts, p.put.Op)
	}
	loop = carry(rw, loop, firsts, puts)
	for _, put := range puts {
		rw.ReplaceUses(loop.Result(carried), put.Result(0))
		rw.SetOperand(put, 1, loop.Result(carried))
	}
	return loop
}

// carry hands values that are now made before a loop from iteration to iteration. The next value
// of each is what a put stores, as its first operand; the puts move after the loop, to store the last.
func carry(rw *payload.Rewriter, loop scf.Loop, firsts []*payload.Value, puts []*payload.Op) scf.Loop {
	start := loop.NumResults()
	loop = loop.Carry(rw, firsts...)
	for i, first := range firsts {
		rw.ReplaceUsesIf(first, loop.IterArg(start+i), func(use *payload.Use) bool { return use.Owner() != loop.Op })
	}
	for i, put := range puts {
		loop.SetYielded(rw, start+i, put.Operand(0))
		rw.Move(put, payload.After(loop.Op))
		rw.SetOperand(put, 0, loop.Result(start+i))
	}
	return loop
}
