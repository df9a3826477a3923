package dependence

import (
	"maps"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// The search for a witness tries this many instances of an access, and this many iterations of each loop around it.
const (
	maxInstances     = 128
	iterationsAlone  = 16
	iterationsInNest = 4
)

// Witness looks among the first iterations for an element that both accesses touch.
// A loop whose upper bound is not known is taken to be long enough.
func (p Pair) Witness() (element []int64, found bool) {
	laters := p.Later.instances()
	for _, earlier := range p.Earlier.instances() {
		for _, later := range laters {
			element, found = earlier.commonElement(later)
			if found && p.picks(earlier, later) {
				return element, true
			}
		}
	}
	return nil, false
}

// picks reports whether two instances stand in the pair's relation, and mean the same memory by their base.
func (p Pair) picks(earlier, later instance) bool {
	for _, r := range p.When {
		if !r.direction.holds(earlier.ivs[r.earlier], later.ivs[r.later]) {
			return false
		}
	}
	for iv, value := range earlier.ivs {
		mustAgree := !iv.IsInside(p.Earlier.loop) || earlier.base.IsInside(iv.Owner())
		if mustAgree && later.ivs[iv] != value {
			return false
		}
	}
	return true
}

// iteration has the values of some induction variables.
type iteration map[*payload.Value]int64

func (ivs iteration) solver() *bounds.Solver {
	var s bounds.Solver
	for iv, value := range ivs {
		s.Assign(iv, bounds.Const(value))
	}
	return &s
}

// instance is one run of an access, which touches the elements of base from first to last.
type instance struct {
	ivs         iteration
	base        *payload.Value
	first, last []int64
}

func (x instance) commonElement(y instance) (element []int64, found bool) {
	if x.base != y.base {
		return nil, false
	}
	for dim := range x.first {
		index := max(x.first[dim], y.first[dim])
		if index > min(x.last[dim], y.last[dim]) {
			return nil, false
		}
		element = append(element, index)
	}
	return element, true
}

// counters lists the induction variables of the loops directly around an access, outermost first, and says
// how many of them the question is about. That is 0 if the access may be skipped in an iteration.
func (a Access) counters() (ivs []*payload.Value, inQuestion int) {
	for loop, ok := scf.AsLoop(a.Op.Parent()); ok; loop, ok = scf.AsLoop(loop.Parent()) {
		ivs = append(loop.IVs(), ivs...)
		if loop.Op == a.loop {
			inQuestion = len(ivs)
		}
	}
	return ivs, inQuestion
}

// instances runs through the first iterations, and lists those in which the access touches known elements.
func (a Access) instances() (found []instance) {
	counters, inQuestion := a.counters()
	if inQuestion == 0 || !a.isExact() {
		return nil
	}
	iterations := []iteration{{}}
	for _, iv := range counters {
		most := iterationsInNest
		if inQuestion == 1 && iv.IsInside(a.loop) {
			most = iterationsAlone
		}
		var deeper []iteration
		for _, outer := range iterations {
			inner, known := outer.extended(iv, most)
			if !known && !iv.IsInside(a.loop) {
				inner = []iteration{outer} // Both accesses run at the same value of it, whatever that is.
			}
			deeper = append(deeper, inner...)
		}
		iterations = deeper[:min(len(deeper), maxInstances)]
	}
	for _, ivs := range iterations {
		if at, known := a.instanceAt(ivs); known {
			found = append(found, at)
		}
	}
	return found
}

// extended adds each of the first values of one more induction variable. It reports false if those are not known.
func (ivs iteration) extended(iv *payload.Value, most int) (inner []iteration, known bool) {
	s := ivs.solver()
	loop, _ := scf.LoopOfIV(iv)
	limits := s.Limits(loop, iv.Index())
	value, known := constantOf(s, s.Max(limits.Lower...))
	if !known || limits.Step == 0 {
		return nil, false
	}
	isPast := func(upper bounds.Form) bool { return s.AtMost(upper, bounds.Const(value)) }
	for ; len(inner) < most && !slices.ContainsFunc(limits.Upper, isPast); value += limits.Step {
		next := maps.Clone(ivs)
		next[iv] = value
		inner = append(inner, next)
	}
	return inner, true
}

func (a Access) instanceAt(ivs iteration) (instance, bool) {
	s := ivs.solver()
	for dim, own := range a.ownFootprint(s) {
		if s.AtMost(s.Dim(a.Memref, dim), own.Last) {
			return instance{}, false // The lanes past the end touch nothing.
		}
	}
	base, box := a.footprint(s)
	at := instance{ivs: ivs, base: base}
	for _, interval := range box {
		first, hasFirst := constantOf(s, interval.First)
		last, hasLast := constantOf(s, interval.Last)
		if !hasFirst || !hasLast {
			return at, false
		}
		at.first = append(at.first, first)
		at.last = append(at.last, last)
	}
	return at, true
}

func constantOf(s *bounds.Solver, f bounds.Form) (int64, bool) {
	least, bounded := s.Least(f)
	return least, bounded && s.AtMost(f, bounds.Const(least))
}
