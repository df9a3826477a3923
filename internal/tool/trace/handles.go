package trace

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
)

// A handle is the life of one value of the schedule, in one run of its block.
type handle struct {
	value    *payload.Value
	died     int // The tick at which it went out of scope, or 0.
	versions []version
	// entries describes each op, value or parameter that it was bound to, and has "" where one was dropped.
	entries  []string
	count    int // Of the entries that are left.
	holdsOps bool
	moves    []move // Since the last version.
}

// A move puts another op, or nil, at a position of a handle.
type move struct {
	position int
	op       *payload.Op
}

// A version is what a handle points to from some tick on.
type version struct {
	tick    int
	ops     []*payload.Op // Those to highlight; or else
	moves   []move        // how they differ from the last version's.
	summary string
	stale   string // Why it may no longer be used, or "".
}

// handleLog records only changes, so that its size does not grow with steps times handles.
type handleLog struct {
	all     []*handle
	changed []*handle // Since the last update.
}

func (l *handleLog) declare(r *Recorder, table *handles.Table, values []*payload.Value) {
	for _, v := range values {
		h := &handle{value: v}
		h.record(r, table.Get(v))
		table.Watch(v, func(position int, now *payload.Op) {
			if h.moves == nil {
				l.changed = append(l.changed, h)
			}
			h.moves = append(h.moves, move{position, now})
		})
		l.all = append(l.all, h)
		r.open.declared = append(r.open.declared, h)
	}
}

func (l *handleLog) release(n *node, tick int) {
	for _, h := range n.declared {
		h.died = tick
		h.entries = nil
	}
}

func (l *handleLog) update(r *Recorder, table *handles.Table) {
	for _, h := range l.changed {
		last := h.versions[len(h.versions)-1]
		switch why := table.Stale(h.value); {
		case h.died != 0 || last.stale != "":
		case why != nil:
			h.versions = append(h.versions, version{tick: r.tick, summary: last.summary, stale: describeStaleness(why)})
		case h.holdsOps:
			h.recordMoves(r)
		default:
			h.record(r, table.Get(h.value))
		}
		h.moves = nil
	}
	l.changed = l.changed[:0]
}

func describeStaleness(why *handles.Staleness) string {
	by := why.By.Owner()
	if why.Consumed == nil {
		return fmt.Sprintf("consumed by %s, line %d", title(by), by.Loc().Line())
	}
	return fmt.Sprintf("stale: %s, line %d, consumed %s", title(by), by.Loc().Line(), handleName(why.By.Value()))
}

func handleName(v *payload.Value) string {
	if name := writtenName(v); name != "" {
		return "%" + name
	}
	if v.IsArg() {
		return fmt.Sprintf("argument %d", v.Index())
	}
	return fmt.Sprintf("result %d", v.Index())
}

// highlighted is the op that shows op on the page: a body that is not printed is shown by its op.
func (c *snapshotter) highlighted(op *payload.Op) *payload.Op {
	for op != nil && !c.printed[op] {
		op = op.Parent()
	}
	return op
}

func (h *handle) record(r *Recorder, b handles.Binding) {
	now := version{tick: r.tick}
	h.entries = nil
	for _, op := range b.Ops() {
		now.ops = append(now.ops, r.snapshotter.highlighted(op))
		h.entries = append(h.entries, title(op))
	}
	for _, v := range b.Values() {
		now.ops = append(now.ops, r.snapshotter.highlighted(v.Owner()))
		if name := r.snapshotter.names[v]; name != "" {
			h.entries = append(h.entries, "%"+name)
		} else {
			h.entries = append(h.entries, "a value of "+title(v.Owner()))
		}
	}
	for _, param := range b.Params() {
		h.entries = append(h.entries, shorten(fmt.Sprint(param)))
	}
	h.holdsOps = len(b.Ops()) > 0
	h.count = len(h.entries)
	now.summary = h.summarize()
	h.versions = append(h.versions, now)
}

func (h *handle) recordMoves(r *Recorder) {
	for i, m := range h.moves {
		if m.op == nil {
			h.entries[m.position] = ""
			h.count--
		} else {
			h.entries[m.position] = title(m.op)
		}
		h.moves[i].op = r.snapshotter.highlighted(m.op)
	}
	h.versions = append(h.versions, version{tick: r.tick, moves: h.moves, summary: h.summarize()})
}

// summarize lists the first few entries, with runs of like ops counted.
func (h *handle) summarize() string {
	const most = 6
	if h.count == 0 {
		return "empty"
	}
	var shown []string
	var runs []int
	left := h.count
	for _, text := range h.entries {
		if text == "" {
			continue
		}
		if last := len(shown) - 1; last >= 0 && h.holdsOps && shown[last] == text {
			runs[last]++
		} else if len(shown) < most {
			shown = append(shown, text)
			runs = append(runs, 1)
		} else {
			break
		}
		left--
	}
	for i, run := range runs {
		if run > 1 {
			shown[i] = fmt.Sprintf("%d × %s", run, shown[i])
		}
	}
	if left > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", left))
	}
	return strings.Join(shown, ", ")
}
