package eval

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
)

// Two accesses are ordered if one thread makes both, or a barrier of their one block lies between them. An epoch is
// the time from one barrier to the next, and epochs are numbered across blocks and launches. So an earlier access is
// concurrent with the running thread if it is from an earlier block of this launch, or from another thread in this epoch.
//
// Each lane remembers two of its readers and two of its writers. The first stays for as long as anyone could be
// concurrent with it. That leaves out only its own thread, for which the latest other one is kept.

// stamp is one access. The zero value is before every launch.
type stamp struct {
	epoch, thread int32
	op            *payload.Op
}

type witnesses struct{ first, latest stamp }

// history is the accesses of threads to one lane.
type history struct{ readers, writers witnesses }

func (t *thread) isConcurrent(s stamp) bool {
	return s.epoch >= t.firstEpoch && s.epoch < t.blockEpoch || s.epoch == t.epoch && s.thread != t.number
}

// rival returns an access that is concurrent with the thread, or nil.
func (t *thread) rival(w *witnesses) *stamp {
	switch {
	case t.isConcurrent(w.first):
		return &w.first
	case t.isConcurrent(w.latest):
		return &w.latest
	}
	return nil
}

func (t *thread) record(w *witnesses) {
	now := stamp{t.epoch, t.number, t.machine.op}
	if t.isConcurrent(w.first) {
		w.latest = now
	} else {
		w.first = now
	}
}

// hasWritten reports whether the thread has stored to a lane, or its block has before a barrier. Others then only repeat that value.
func (t *thread) hasWritten(h *history) bool {
	isOwn := func(s stamp) bool { return s.epoch == t.epoch && s.thread == t.number }
	beforeBarrier := h.writers.latest.epoch >= t.blockEpoch && h.writers.latest.epoch < t.epoch
	return isOwn(h.writers.first) || isOwn(h.writers.latest) || beforeBarrier
}

// touch checks a read of memory or, if written is set, a write. Storing the value that a lane has already disturbs nobody.
func (t *thread) touch(s *storage, position int, written *lane) {
	if s.born >= t.born && s.space != gpu.Workgroup {
		return // It belongs to one thread.
	}
	if s.history == nil {
		s.history = make([]history, len(s.lanes))
	}
	h := &s.history[position]
	writer := t.rival(&h.writers)
	if written == nil {
		if writer != nil && !t.hasWritten(h) {
			t.race(s, position, "reads", writer, "writes")
		}
		if s.space == gpu.Workgroup && h.writers.first.epoch == 0 && s.lanes[position].undefined != 0 && t.unwritten == nil {
			t.unwritten = t.machine.op.Errorf("%v reads %s, which no thread has written", t, elementOf(s, position)).
				Note(s.madeBy.Loc(), "the buffer comes from here")
		}
		t.record(&h.readers)
		return
	}
	if !written.isSame(s.lanes[position]) {
		if writer != nil {
			t.race(s, position, "writes", writer, "writes another value to")
		}
		if reader := t.rival(&h.readers); reader != nil {
			t.race(s, position, "writes", reader, "reads")
		}
	}
	t.record(&h.writers)
}

func (l lane) isSame(other lane) bool { return l == other || l.undefined != 0 && other.undefined != 0 }

func elementOf(s *storage, position int) string {
	return fmt.Sprintf("element %d of a buffer in %v memory", position, s.space)
}

func (t *thread) race(s *storage, position int, does string, other *stamp, otherDoes string) {
	d := t.machine.op.Errorf("a race: %v %s %s, and %s %s it", t, does, elementOf(s, position), t.describe(other.thread), otherDoes).
		Note(other.op.Loc(), "the other access is this %s", other.op.Name())
	if other.epoch < t.blockEpoch {
		t.raise(Fault, d.Helpf("no barrier orders two blocks; give each its own elements, or use two launches"))
	}
	t.raise(Fault, d.Helpf("put a gpu.barrier between the two, or give each thread its own elements"))
}

// endEpoch passes a barrier. A read of unwritten memory is reported only now, since a later thread's write would make it a race.
func (l *launch) endEpoch() {
	if l.unwritten != nil {
		l.raise(Fault, l.unwritten)
	}
	l.epoch++
}
