package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// maxTemporary bounds the elements of a temporary of static size. Past it, the outer loops stay.
const maxTemporary = 1 << 26

// enterAccumulators gives each iter_arg of a loop a place in memory, and its first value.
func (n *nest) enterAccumulators(op scf.Loop, outer []*loop) ([]place, *Refusal) {
	places := make([]place, op.NumResults())
	for i, init := range op.Inits() {
		if t := init.Type(); !t.IsFloat() && !t.IsIntOrIndex() {
			return nil, refuse(op.Op, "it carries %v, which is not a number", t)
		}
		if op.Op != n.root && continuesOuter(op, i) {
			places[i] = n.reads[init].place
			continue
		}
		var found bool
		places[i], found = n.finalPlace(op, i, outer)
		if !found {
			var refusal *Refusal
			places[i], refusal = n.temporary(op.Op, init.Type(), outer)
			if refusal != nil {
				return nil, refusal
			}
		}
		if !n.holds(places[i], init, op.Op) {
			n.writes = append(n.writes, n.access(op.Op, places[i], init, outer))
		}
	}
	return places, nil
}

// leaveAccumulators writes what a loop yields, and reads its results.
func (n *nest) leaveAccumulators(op scf.Loop, places []place, loops []*loop) {
	for i, yielded := range op.Yielded() {
		if inner := yielded.Op(); !IsLoop(inner) || inner.Parent() != op.Op || !continuesOuter(scf.Loop{Op: inner}, yielded.Index()) {
			n.writes = append(n.writes, n.access(op.Body().Last(), places[i], yielded, loops))
		}
	}
	for i, result := range op.Results() {
		n.reads[result] = n.access(op.Op, places[i], result, loops[:len(loops)-1])
	}
}

// continuesOuter reports whether a loop just takes over an accumulator of the loop around it, and hands it back.
func continuesOuter(op scf.Loop, i int) bool {
	init := op.Inits()[i]
	use := op.Result(i).OnlyUse()
	outer := scf.Loop{Op: op.Parent()}
	return init.IsArg() && init.OnlyUse() != nil && use != nil && use.Owner() == op.Block().Last() && outer.CarriedBy(init) == use.Index()
}

// finalPlace finds the place to which a loop's result is stored, if nothing else needs that place meanwhile.
func (n *nest) finalPlace(op scf.Loop, i int, outer []*loop) (place, bool) {
	use := op.Result(i).OnlyUse()
	if use == nil || !isStore(use.Owner()) || use.Index() != 0 || use.Owner().Block() != op.Block() {
		return place{}, false
	}
	store := use.Owner()
	if mayAccess(op.Op, store, store.Named("memref")) {
		return place{}, false
	}
	at, refusal := n.placeOf(store, outer)
	n.absorbed[store] = refusal == nil && at.isLinear()
	return at, n.absorbed[store]
}

// holds reports whether a place has the value v already when op starts.
func (n *nest) holds(at place, v *payload.Value, op *payload.Op) bool {
	load := v.Op()
	if !isLoad(load) || load.Block() != op.Block() || n.reads[v] == nil || !n.reads[v].equal(at) || v.OnlyUse() == nil {
		return false
	}
	return !mayAccess(load.Next(), op, load.Named("memref"))
}

// mayAccess reports whether an op from first up to, but without, end may read or write a memref.
func mayAccess(first, end *payload.Op, v *payload.Value) (found bool) {
	for op := first; op != end && !found; op = op.Next() {
		known := op.Accesses(func(_ payload.Access, other *payload.Value) { found = found || alias.MayAlias(v, other) })
		found = found || !known
	}
	return found
}

// temporary makes a place for a scalar in each iteration of some loops.
func (n *nest) temporary(op *payload.Op, elem *payload.Type, loops []*loop) (place, *Refusal) {
	at := place{buffer: &buffer{elem: elem, loops: loops}}
	elements := 1.0
	for _, l := range loops {
		at.subscripts = append(at.subscripts, l.counter)
		if count, known := l.count.Const(); known {
			elements *= float64(count)
		}
	}
	if elements > maxTemporary {
		return at, refuse(op, "a scalar would become a temporary of %.0f elements", elements)
	}
	return at, nil
}

// isPrivateScalar reports whether v is a local variable that carries nothing between iterations: it has one
// element, is only loaded and stored in the nest, and first by a store whose block holds all other uses.
func (n *nest) isPrivateScalar(v *payload.Value) bool {
	if v.DefinedBy("memref.alloca") == nil || v.Type().NumElements() != 1 || v.Type().Elem().IsShaped() {
		return false
	}
	users := v.Users()
	if slices.ContainsFunc(users, func(op *payload.Op) bool {
		return !n.root.Contains(op) || !isLoad(op) && !isStore(op) || op.Named("memref") != v
	}) {
		return false
	}
	return slices.ContainsFunc(users, func(first *payload.Op) bool {
		return isStore(first) && !slices.ContainsFunc(users, func(other *payload.Op) bool {
			around := first.Block().AncestorOf(other)
			return around == nil || around.Before(first)
		})
	})
}
