package eval

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
)

// parallelLoop is a running loop whose iterations must not depend on each other.
// Iterations are numbered across all such loops, so the marks of a finished one need no clearing.
type parallelLoop struct {
	op             *payload.Op
	first, current int
	unit           gpu.Unit
}

// replicates reports whether the loop's mapping gives each iteration its own memory of a space.
func (l parallelLoop) replicates(space gpu.Space) bool {
	return space == gpu.Private && l.unit != "" || space == gpu.Workgroup && l.unit == gpu.Block
}

// touch holds the iteration that wrote a lane, and the first one that read it.
type touch struct{ writer, reader int }

func (m *machine) load(s *storage, position int) lane {
	if s.madeBy == nil {
		return s.current()[position]
	}
	m.access(s, position, nil)
	return s.lanes[position]
}

func (m *machine) store(s *storage, position int, l lane) {
	if s.madeBy != nil {
		m.access(s, position, &l)
	}
	s.lanes[position] = l
}

// access checks a read of memory or, if written is set, a write.
func (m *machine) access(s *storage, position int, written *lane) {
	m.checkLive(s)
	if position < 0 || position >= len(s.lanes) {
		m.raise(Fault, m.op.Errorf("it reaches element %d of a buffer of %d, which is out of bounds", position, len(s.lanes)).
			Note(s.madeBy.Loc(), "the buffer comes from here"))
	}
	if m.thread != nil {
		m.thread.touch(s, position, written)
	}
	for depth, loop := range m.parallel {
		if s.born >= loop.first || loop.replicates(s.space) {
			continue // It belongs to one iteration.
		}
		for len(s.touches) <= depth {
			s.touches = append(s.touches, nil)
		}
		if s.touches[depth] == nil {
			s.touches[depth] = make([]touch, len(s.lanes))
		}
		t := &s.touches[depth][position]
		other := func(iteration int) bool { return iteration >= loop.first && iteration != loop.current }
		switch repeats := written != nil && m.options.Lenient && *written == s.lanes[position]; {
		case repeats:
		case other(t.writer) && written != nil:
			m.overlap(loop, "both write", position)
		case other(t.writer):
			m.overlap(loop, "write and read", position)
		case other(t.reader) && written != nil:
			m.overlap(loop, "read and write", position)
		}
		if written != nil {
			t.writer = loop.current
		} else if t.reader < loop.first {
			t.reader = loop.current
		}
	}
}

func (m *machine) overlap(loop parallelLoop, how string, position int) {
	m.raise(Fault, m.op.Errorf("two iterations of a parallel loop overlap: they %s element %d", how, position).
		Note(loop.op.Loc(), "the iterations of this %s may run in any order", loop.op.Name()))
}

func (m *machine) checkLive(s *storage) {
	if s.freedBy != nil {
		m.raise(Fault, m.op.Errorf("it uses a buffer after it was freed").
			Note(s.freedBy.Loc(), "the buffer was freed here").Note(s.madeBy.Loc(), "and comes from here"))
	}
}

// inParallel runs body for each index of a shape, as the iterations of op.
func (m *machine) inParallel(op *payload.Op, trips []int, body func(index []int)) {
	m.iterations++
	depth := len(m.parallel)
	m.parallel = append(m.parallel, parallelLoop{op: op, first: m.iterations, unit: gpu.UnitOf(op)})
	eachIndex(trips, func(index []int) {
		m.iterations++
		m.parallel[depth].current = m.iterations
		body(index)
	})
	m.parallel = m.parallel[:depth]
}

// atomically runs an update that any number of iterations or threads may make.
func (m *machine) atomically(update func()) {
	loops := m.parallel
	running := m.thread
	m.parallel = nil
	m.thread = nil
	update()
	m.thread = running
	m.parallel = loops
}
