package dependence

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// Relation is a direction between the induction variable of an earlier access and that of a later one.
type Relation struct {
	direction      Direction
	earlier, later *payload.Value
}

// Of relates two induction variables. They are one value twice where both accesses are in one loop.
func (d Direction) Of(earlier, later *payload.Value) Relation { return Relation{d, earlier, later} }

// Vector is a direction vector. It says nothing about the loops that it leaves out.
type Vector []Relation

// Pair is two accesses, at the iterations that a direction vector picks.
type Pair struct {
	Earlier, Later Access
	When           Vector
}

// IsIndependent reports whether the accesses are shown never to touch one element.
func (p Pair) IsIndependent() bool {
	if !alias.MayAlias(p.Earlier.Memref, p.Later.Memref) {
		return true
	}
	var s bounds.Solver
	before := make([]bounds.Form, len(p.When))
	for i, relation := range p.When {
		before[i] = s.Value(relation.earlier)
	}
	earlierBase, earlierBox := p.Earlier.footprint(&s)
	s.NextIteration(p.Later.loop)
	for i, relation := range p.When {
		relation.direction.Assume(&s, before[i], s.Value(relation.later))
	}
	laterBase, laterBox := p.Later.footprint(&s)
	// A memref that is made in the loop may be a different one at each iteration.
	isOneMemref := earlierBase == laterBase && !earlierBase.IsInside(p.Earlier.loop)
	return isOneMemref && Disjoint(&s, earlierBox, laterBox)
}

// Witness looks among the first iterations for an element that both accesses touch.
func (p Pair) Witness() (element []int64, found bool) {
	laters := p.Later.instances()
	for _, earlier := range p.Earlier.instances() {
		for _, later := range laters {
			breaks := func(r Relation) bool { return !r.direction.holds(earlier.ivs[r.earlier], later.ivs[r.later]) }
			if earlier.base == later.base && slices.Equal(earlier.element, later.element) && !slices.ContainsFunc(p.When, breaks) {
				return earlier.element, true
			}
		}
	}
	return nil, false
}

// instance is one run of an access to a single element.
type instance struct {
	ivs     map[*payload.Value]int64
	base    *payload.Value
	element []int64
}

// The search for a witness tries this many instances of an access, and this many iterations of each loop around it.
const (
	maxInstances     = 128
	iterationsAlone  = 16
	iterationsInNest = 4
)

// sample is the first few values of an induction variable.
type sample struct {
	iv                 *payload.Value
	first, step, count int64
}

// samples has an entry for each loop around an access, innermost first. It is nil unless all have constant bounds, and run.
func (a Access) samples() (samples []sample) {
	for op := a.Op.Parent(); op != a.loop.Parent(); op = op.Parent() {
		loop, ok := scf.AsLoop(op)
		if !ok || loop.Ranges() == nil {
			return nil
		}
		for i, r := range loop.Ranges() {
			count, counted := r.TripCount()
			first, known := r.Lower.Known()
			step, _ := r.Step.Known()
			if !counted || !known || count == 0 {
				return nil
			}
			samples = append(samples, sample{loop.IVs()[i], first, step, count})
		}
	}
	most := int64(iterationsInNest)
	if len(samples) == 1 {
		most = iterationsAlone
	}
	for i := range samples {
		samples[i].count = min(samples[i].count, most)
	}
	return samples
}

// instances runs through the first iterations. It is nil unless the access is to one known element at each.
func (a Access) instances() (found []instance) {
	samples := a.samples()
	if samples == nil {
		return nil
	}
	total := int64(1)
	for _, loop := range samples {
		total = min(total*loop.count, maxInstances)
	}
	for number := range total {
		var s bounds.Solver
		at := instance{ivs: map[*payload.Value]int64{}}
		for _, loop := range samples { // Each loop takes one digit of the number.
			at.ivs[loop.iv] = loop.first + number%loop.count*loop.step
			number /= loop.count
			s.Assign(loop.iv, bounds.Const(at.ivs[loop.iv]))
		}
		base, box := a.footprint(&s)
		at.base = base
		for _, interval := range box {
			index, known := interval.First.Known()
			if !known || !s.Equal(interval.First, interval.Last) {
				return nil
			}
			at.element = append(at.element, index)
		}
		found = append(found, at)
	}
	return found
}
