package trace

import (
	"fmt"
	"io"
	"strings"

	"github.com/tinytile/tinytile/internal/support/ansi"
	"github.com/tinytile/tinytile/internal/support/textdiff"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// ignoreIndent keeps a body that only moved into a loop out of the diff. A brace is told from another by its depth.
func ignoreIndent(line string) string {
	if trimmed := strings.TrimLeft(line, " "); trimmed != "}\n" {
		return trimmed
	}
	return line
}

// changedParts strips the parts that two snapshots start and end with, but for a margin, and counts the rows stripped at the start.
func changedParts(before, after *snapshot, margin int) (olds, news []*part, skipped int) {
	alike := func(a, b *part) bool { // The module's first row is made anew whenever its height changes.
		return a == b || len(a.rows) == 1 && len(b.rows) == 1 && a.rows[0].text == b.rows[0].text
	}
	olds = before.parts
	news = after.parts
	start := 0
	end := 0
	shortest := min(len(olds), len(news))
	for start < shortest && alike(olds[start], news[start]) {
		start++
	}
	for start+end < shortest && alike(olds[len(olds)-1-end], news[len(news)-1-end]) {
		end++
	}
	start = max(start-margin, 0)
	end = max(end-margin, 0)
	for _, p := range olds[:start] {
		skipped += len(p.rows)
	}
	return olds[start : len(olds)-end], news[start : len(news)-end], skipped
}

func unified(before, after *snapshot) string {
	if before == after {
		return ""
	}
	olds, news, skipped := changedParts(before, after, textdiff.ContextLines)
	return textdiff.Unified(textOf(olds), textOf(news), textdiff.Options{Key: ignoreIndent, Skipped: skipped, Section: func(line int) string {
		for _, p := range news {
			line -= len(p.rows)
			if line < 0 {
				return p.heading
			}
		}
		return ""
	}})
}

// printDiff shows a step that has ended, unless it only ran other steps, or only looked at the payload and found something.
func (r *Recorder) printDiff(n *node) {
	if r.options.Diff == nil {
		return
	}
	before := n.before
	if len(n.children) > 0 {
		before = n.children[len(n.children)-1].after
	}
	diff := ""
	if len(n.children) == 0 || !n.op.Is("transform.alternatives") {
		diff = unified(before, n.after)
	}
	speaks := len(n.children) == 0 && declaresWrites(n.op) || (n.isOrigin() || n.reasons != nil) && !n.inMatcher()
	if diff == "" && !speaks {
		return
	}
	var out strings.Builder
	out.WriteString(r.paint(ansi.Bold, fmt.Sprintf("step %d: %s%s", n.number, place(n.op), callers(n))) + "\n")
	for _, line := range excerpt(n.op) {
		out.WriteString("  | " + line + "\n")
	}
	for line := range strings.Lines(diff) {
		style := map[byte]ansi.Style{'+': ansi.Green, '-': ansi.Red, '@': ansi.Cyan}[line[0]]
		out.WriteString(r.paint(style, strings.TrimSuffix(line, "\n")) + "\n")
	}
	for _, reason := range n.reasons {
		out.WriteString(reason + "\n")
	}
	if n.isOrigin() {
		out.WriteString(r.paint(ansi.Magenta, "fails: "+printable(n.failure.Message)) + "\n")
	} else if diff == "" && n.reasons == nil {
		out.WriteString(n.noChange() + "\n")
	}
	_, _ = io.WriteString(r.options.Diff, out.String()+"\n") // Like a log line, it must not fail the schedule.
}

func (n *node) noChange() string {
	return strings.TrimSuffix("no change: "+n.emptyTarget, ": ")
}

// printSuppressed says where the schedule went on from a step's failure. printUndone does that for alternatives.
func (r *Recorder) printSuppressed(failed *node) {
	by := r.open
	if r.options.Diff == nil || failed.failure == nil || by.inMatcher() || by.round != "" && by != r.root {
		return
	}
	text := fmt.Sprintf("step %d: the failure is suppressed by %s at %s", failed.origin().number, title(by.op), place(by.op))
	fmt.Fprintf(r.options.Diff, "%s\n\n", r.paint(ansi.Magenta, text))
}

func declaresWrites(op *payload.Op) bool {
	return mayWrite(op) && payload.Impl[transform.Semantics](op.Def()).WritesPayload
}

func (r *Recorder) printUndone(round *node) {
	if r.options.Diff != nil {
		fmt.Fprintf(r.options.Diff, "%s\n\n", r.paint(ansi.Magenta, fmt.Sprintf("step %d: %s is undone", round.parent.number, round.round)))
	}
}

func (n *node) inMatcher() bool { return n.parent != nil && (n.isMatcher() || n.parent.inMatcher()) }

// callers is the way from the entry to a step, as in ", in @tile > iteration 2 on linalg.matmul".
func callers(n *node) string {
	path := ""
	for outer := n.parent; outer.parent != nil; outer = outer.parent {
		if outer.round != "" {
			path = " > " + outer.round + path
		} else if outer.op.Is("transform.include") {
			path = fmt.Sprintf(" > %v%s", outer.op.Attr("target"), path)
		}
	}
	return strings.Replace(path, " > ", ", in ", 1)
}

func (r *Recorder) paint(style ansi.Style, text string) string {
	return ansi.Painter(r.options.Colour).Paint(style, text)
}
