package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
)

// A handle is the life of one value of the schedule, in one run of its block.
type handle struct {
	value    *payload.Value
	died     int // The tick at which it went out of scope, or 0.
	versions []version
	binding  handles.Binding // That of the last version.
}

// A version is what a handle points to from some tick on.
type version struct {
	tick    int
	ops     []*payload.Op // Those to highlight.
	summary string
	stale   string // Why it may no longer be used, or "".
}

// handleLog records only changes, so that its size does not grow with steps times handles.
type handleLog struct {
	all     []*handle
	watched []*handle // Those that can still change.
}

func (l *handleLog) declare(r *Recorder, table *handles.Table, values []*payload.Value) {
	for _, v := range values {
		h := &handle{value: v}
		h.record(r, table.Get(v))
		l.all = append(l.all, h)
		l.watched = append(l.watched, h)
		r.open.declared = append(r.open.declared, h)
	}
}

func (l *handleLog) release(n *node, tick int) {
	for _, h := range n.declared {
		h.died = tick
	}
}

func (l *handleLog) update(r *Recorder, table *handles.Table) {
	l.watched = slices.DeleteFunc(l.watched, func(h *handle) bool {
		if h.died != 0 || len(h.binding.Params()) > 0 {
			return true
		}
		if why := table.Stale(h.value); why != nil {
			h.versions = append(h.versions, version{tick: r.tick, summary: h.versions[len(h.versions)-1].summary, stale: describeStaleness(why)})
			return true
		}
		if now := table.Get(h.value); !slices.Equal(now.Ops(), h.binding.Ops()) || !slices.Equal(now.Values(), h.binding.Values()) {
			h.record(r, now)
		}
		return false
	})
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

func (h *handle) record(r *Recorder, b handles.Binding) {
	now := version{tick: r.tick}
	var entries []string
	show := func(op *payload.Op) {
		for op != nil && !r.snapshotter.printed[op] { // A body that is not printed is shown by its op.
			op = op.Parent()
		}
		if op != nil {
			now.ops = append(now.ops, op)
		}
	}
	for _, op := range b.Ops() {
		show(op)
		entries = append(entries, title(op))
	}
	for _, v := range b.Values() {
		show(v.Owner())
		if name := r.snapshotter.names[v]; name != "" {
			entries = append(entries, "%"+name)
		} else {
			entries = append(entries, "a value of "+title(v.Owner()))
		}
	}
	for _, param := range b.Params() {
		entries = append(entries, shorten(fmt.Sprint(param)))
	}
	now.summary = summarize(entries, len(b.Ops()) > 0)
	h.binding = b
	h.versions = append(h.versions, now)
}

// summarize lists the first few entries, with runs of like ops counted.
func summarize(entries []string, countRuns bool) string {
	const most = 6
	if len(entries) == 0 {
		return "empty"
	}
	var shown []string
	for len(entries) > 0 && len(shown) < most {
		text := entries[0]
		run := 1
		for countRuns && run < len(entries) && entries[run] == text {
			run++
		}
		if run > 1 {
			text = fmt.Sprintf("%d × %s", run, text)
		}
		shown = append(shown, text)
		entries = entries[run:]
	}
	if len(entries) > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", len(entries)))
	}
	return strings.Join(shown, ", ")
}
