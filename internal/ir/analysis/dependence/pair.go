package dependence

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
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
	if !alias.MayAlias(p.Earlier.Memref, p.Later.Memref) || p.usesNewBuffer() {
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
	// A view that is made in the loop may show other elements at each iteration.
	isOneMemref := earlierBase == laterBase && (!earlierBase.IsInside(p.Earlier.loop) || memref.IsAllocation(earlierBase))
	return isOneMemref && Disjoint(&s, earlierBox, laterBox)
}

// usesNewBuffer reports whether one access is to a buffer that its iteration allocates, and that the other cannot name:
// it uses memory from before the loop, or what another iteration allocates.
func (p Pair) usesNewBuffer() bool {
	earlier := alias.Base(p.Earlier.Memref)
	later := alias.Base(p.Later.Memref)
	isNew := func(base *payload.Value, a Access) bool { return memref.IsAllocation(base) && base.IsInside(a.loop) }
	isOld := func(base *payload.Value) bool { return !base.IsInside(p.Earlier.loop) && !base.IsInside(p.Later.loop) }
	if earlier != later {
		return isNew(earlier, p.Earlier) && isOld(later) || isNew(later, p.Later) && isOld(earlier)
	}
	separates := func(r Relation) bool { return r.direction != Equal && earlier.IsInside(r.earlier.Owner()) }
	return isNew(earlier, p.Earlier) && slices.ContainsFunc(p.When, separates)
}
