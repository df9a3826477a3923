package trace

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tinytile/tinytile/payload"
)

// A tally adds up the runs of one step, reached by one chain of callers.
type tally struct {
	op    *payload.Op
	runs  int
	total time.Duration
	inner []*tally
	byOp  map[*payload.Op]*tally
}

// add counts the steps that n ran, and returns the time that n took.
func (t *tally) add(n *node, byKind map[string]time.Duration) time.Duration {
	total := n.self
	for _, child := range n.children {
		if child.round != "" {
			byKind[title(n.op)] += child.self
			total += t.add(child, byKind)
			continue
		}
		inner := t.byOp[child.op]
		if inner == nil {
			inner = &tally{op: child.op, byOp: map[*payload.Op]*tally{}}
			t.byOp[child.op] = inner
			t.inner = append(t.inner, inner)
		}
		spent := inner.add(child, byKind)
		inner.runs++
		inner.total += spent
		total += spent
		byKind[title(child.op)] += child.self
	}
	return total
}

// WriteTiming writes the time of each step, with the steps that it ran below it, and then the costliest kinds of step.
func (r *Recorder) WriteTiming(w io.Writer) error {
	const mostKinds, deepestIndent = 5, 30
	top := &tally{byOp: map[*payload.Op]*tally{}}
	byKind := map[string]time.Duration{}
	total := top.add(r.root, byKind)
	figures := func(d time.Duration) string {
		return fmt.Sprintf("%10.3f %5.1f%%", d.Seconds()*1e3, 100*float64(d)/float64(max(total, 1)))
	}
	type line struct{ figures, step, place string }
	lines := []line{
		{fmt.Sprintf("%10s %6s %6s", "ms", "share", "runs"), "step", "at"},
		{figures(total) + "      1", r.root.round, place(r.root.op)},
	}
	var list func(t *tally, depth int)
	list = func(t *tally, depth int) {
		for _, inner := range t.inner {
			step := strings.Repeat("  ", min(depth, deepestIndent)) + title(inner.op)
			lines = append(lines, line{fmt.Sprintf("%s %6d", figures(inner.total), inner.runs), step, place(inner.op)})
			list(inner, depth+1)
		}
	}
	list(top, 1)
	width := 0
	for _, l := range lines {
		width = max(width, len(l.step))
	}
	var out strings.Builder
	for _, l := range lines {
		fmt.Fprintf(&out, "%s  %-*s  %s\n", l.figures, width, l.step, l.place)
	}
	if len(byKind) > mostKinds {
		out.WriteString("\nThe costliest kinds of step, without the steps that they run:\n")
		kinds := slices.SortedFunc(maps.Keys(byKind),
			func(a, b string) int { return cmp.Or(cmp.Compare(byKind[b], byKind[a]), cmp.Compare(a, b)) })
		for _, kind := range kinds[:mostKinds] {
			fmt.Fprintf(&out, "%s  %s\n", figures(byKind[kind]), kind)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
