package lint

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Without a payload a handle is a set of ops that cannot be listed, but some relations between sets hold on every
// payload: one is a part of another, or is nested in it. Consuming a set wipes it, its parts and what is nested in it.
// A set that has a wiped part is stale, though its other parts are not. Every relation is certain, given that no set is
// empty, so a handle that is stale here is stale in a run; two sets that only may overlap are not related at all.
// Each set is wiped once, so the work is linear in the number of relations.

// opSet is what a handle points to.
type opSet struct {
	parts, wholes []*opSet
	inner, outer  []nesting
	// isIsolated says that the ops are functions or modules, which nothing is hoisted out of.
	isIsolated bool
	// functions, if set, holds every function in this set's ops.
	functions *opSet

	stale *staleness
	wiped bool
}

// nesting relates a set to one around it or inside it.
type nesting struct {
	set *opSet
	// hoists is how many steps had hoisted ops when the relation was found.
	hoists int
}

// staleness says which operand of which step made a set stale.
type staleness struct {
	by       *payload.Op
	consumed *payload.Value
	isNested bool
}

// world is the sets of one sequence, at one step.
type world struct {
	hoists int
	// trail records each change of staleness, so that an alternative can be undone.
	trail []change
}

type change struct {
	set   *opSet
	stale *staleness
	wiped bool
}

func addPart(whole, part *opSet) {
	whole.parts = append(whole.parts, part)
	part.wholes = append(part.wholes, whole)
}

func (w *world) nest(inner, outer *opSet) {
	if inner != outer {
		outer.inner = append(outer.inner, nesting{inner, w.hoists})
		inner.outer = append(inner.outer, nesting{outer, w.hoists})
	}
}

// mostAround bounds how many sets around another are looked at, so that no schedule takes quadratic time.
const mostAround = 16

// around lists the sets that a set is known to be directly nested in, the latest first.
func (w *world) around(set *opSet) (found []*opSet) {
	for _, n := range slices.Backward(set.outer[max(len(set.outer)-mostAround, 0):]) {
		if w.holds(n.set, n) {
			found = append(found, n.set)
		}
	}
	return found
}

// ancestors lists the nearest sets that a set is nested in, directly or not.
func (w *world) ancestors(set *opSet) []*opSet {
	found := w.around(set)
	for i := 0; i < len(found) && len(found) < mostAround; i++ {
		for _, further := range w.around(found[i]) {
			if !slices.Contains(found, further) {
				found = append(found, further)
			}
		}
	}
	return found
}

// isWithin reports whether a set is known to be nested in a scope.
func (w *world) isWithin(set, scope *opSet) bool {
	budget := mostAround
	var search func(*opSet) bool
	search = func(inner *opSet) bool {
		for _, n := range inner.outer {
			budget--
			if budget < 0 {
				return false
			}
			if w.holds(n.set, n) && (n.set == scope || search(n.set)) {
				return true
			}
		}
		return false
	}
	return search(set)
}

// holds reports whether a nesting in an outer set is still certain.
func (w *world) holds(outer *opSet, n nesting) bool { return outer.isIsolated || n.hoists == w.hoists }

func (w *world) placeBeside(set, other *opSet) {
	for _, outer := range slices.Backward(w.around(other)) {
		w.nest(set, outer)
	}
}

func (w *world) mark(set *opSet, stale *staleness, wiped bool) {
	w.trail = append(w.trail, change{set, set.stale, set.wiped})
	set.stale = stale
	set.wiped = wiped
}

func (w *world) wipe(set *opSet, why *staleness) {
	if set.wiped {
		return
	}
	w.touch(set, why)
	w.mark(set, set.stale, true)
	for _, part := range set.parts {
		w.wipe(part, why)
	}
	for _, n := range set.inner {
		if w.holds(set, n) {
			w.wipe(n.set, &staleness{by: why.by, consumed: why.consumed, isNested: true})
		}
	}
}

func (w *world) touch(set *opSet, why *staleness) {
	if set.stale != nil {
		return
	}
	w.mark(set, why, false)
	for _, whole := range set.wholes {
		w.touch(whole, why)
	}
}

// undo goes back to when the trail had a length, and returns the states that it leaves.
func (w *world) undo(length int) map[*opSet]change {
	left := map[*opSet]change{}
	for _, c := range slices.Backward(w.trail[length:]) {
		if _, seen := left[c.set]; !seen {
			left[c.set] = change{c.set, c.set.stale, c.set.wiped}
		}
		c.set.stale = c.stale
		c.set.wiped = c.wiped
	}
	w.trail = w.trail[:length]
	return left
}
