package eval

import (
	"context"
	"fmt"

	"github.com/tinytile/tinytile/payload"
)

// Cause says why a run stopped.
type Cause uint8

// The causes.
const (
	// Fault is the kernel's own: it did something that has no defined result.
	Fault Cause = iota
	// Unsupported is an op or type that the evaluator lacks.
	Unsupported
	// TooLarge is more work or memory than the run was given.
	TooLarge
)

// Error is why a run stopped.
type Error struct {
	*payload.Diagnostic
	Cause Cause
	// Demands lists sizes of the kernel's arguments, any one of which might avoid a Fault.
	Demands []Demand
}

func (e *Error) Unwrap() error { return e.Diagnostic }

// Demand is a size for one dimension of an argument.
type Demand struct {
	Arg, Dim int
	Size     int64
}

// machine is the state of one run.
type machine struct {
	rules   ruleTable
	ctx     context.Context
	options Options
	op      *payload.Op // The one that is running.
	// work counts ops and lanes, and pause is when to look at the context and the limit again.
	work, pause int64
	origins     []*payload.Op
	demands     []Demand
	parallel    []parallelLoop
	iterations  int
	addresses   int
	symbols     payload.Symbols
	functions   map[*payload.Op]*function
	globals     map[*payload.Op]*grid
	calls       int
	stack       []*storage // What memref.alloca made, innermost scope last.
	thread      *thread    // The one that is running, or nil on the host.
	epoch       int32
	unwrittenBy map[*payload.Op]lane
}

// abort unwinds a run.
type abort struct{ err error }

func (m *machine) raise(cause Cause, d *payload.Diagnostic) {
	panic(abort{&Error{d, cause, m.demands}})
}

func (m *machine) stop(cause Cause, format string, args ...any) {
	m.raise(cause, m.op.Errorf(format, args...))
}

func (m *machine) failf(format string, args ...any) { m.stop(Fault, format, args...) }

// demand notes, just before a fault, what size would have avoided it.
func (m *machine) demand(g *grid, dim, size int) {
	if g.argument > 0 && size > 0 {
		m.demands = append(m.demands, Demand{g.argument - 1, dim, int64(size)})
	}
}

func (m *machine) spend(work int) {
	m.work += int64(work)
	if m.work >= m.pause {
		m.checkIn()
	}
}

func (m *machine) checkIn() {
	m.pause = m.work + 1<<16
	if err := m.ctx.Err(); err != nil {
		panic(abort{err})
	}
	m.afford(0)
}

// afford stops at once a run that is going to exceed its limit.
func (m *machine) afford(work float64) {
	if limit := m.options.MostWork; limit > 0 && float64(m.work)+work > float64(limit) {
		m.stop(TooLarge, "the kernel takes more than %d steps to evaluate", limit)
	}
}

// undefinedBy returns the lane that op leaves without a value.
func (m *machine) undefinedBy(op *payload.Op) lane {
	m.origins = append(m.origins, op)
	return lane{undefined: int32(len(m.origins) - 1)}
}

func (m *machine) undefinedError(l lane, loc payload.Loc, what string) *payload.Diagnostic {
	origin := m.origins[l.undefined]
	if HasPoisonFlags(origin) {
		return payload.Errorf(loc, "%s is poison", what).
			Note(origin.Loc(), "it comes from this %s, whose flags do not hold for its operands", origin.Name())
	}
	return payload.Errorf(loc, "%s is uninitialized", what).
		Note(origin.Loc(), "it comes from this %s, which gives it no value", origin.Name())
}

// known returns an integer that decides what the kernel does next.
func (m *machine) known(l lane) int {
	if l.undefined != 0 {
		m.raise(Fault, m.undefinedError(l, m.op.Loc(), fmt.Sprintf("%s: an index, size or condition", m.op.Name())))
	}
	return int(l.word)
}

// sameSize checks that two dimensions agree.
func (m *machine) sameSize(a *grid, dimA int, b *grid, dimB int) {
	if a.shape[dimA] != b.shape[dimB] {
		m.demand(b, dimB, a.shape[dimA])
		m.demand(a, dimA, b.shape[dimB])
		m.failf("dimension %d of shape %v and dimension %d of shape %v must be equal", dimA, a.shape, dimB, b.shape)
	}
}

func (m *machine) sameShape(a, b *grid) {
	if len(a.shape) != len(b.shape) {
		m.failf("shapes %v and %v must be equal", a.shape, b.shape)
	}
	for dim := range a.shape {
		m.sameSize(a, dim, b, dim)
	}
}

// conform checks an array against the static sizes of a type.
func (m *machine) conform(g *grid, t *payload.Type) {
	if !t.IsRanked() {
		return
	}
	if len(g.shape) != t.Rank()+t.Elem().Rank() {
		m.failf("an array of shape %v cannot be %v", g.shape, t)
	}
	for dim, size := range t.Shape() {
		if size != payload.Dynamic && int(size) != g.shape[dim] {
			m.demand(g, dim, int(size))
			m.failf("an array of shape %v cannot be %v", g.shape, t)
		}
	}
}
