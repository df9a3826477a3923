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

// compare aligns the rows that a splice removes with those that it adds.
func (s splice) compare() []textdiff.Line {
	return textdiff.Lines(textOf(s.olds), textOf(s.news), ignoreIndent)
}

// unified is the diff from an earlier snapshot to the text as it is now.
func (d *document) unified(before snapshot) string {
	var hunks []string
	var lines []textdiff.Line // Of the splices that are near enough to share a hunk, and around them.
	var options textdiff.Options
	done := 0 // The row that follows those lines.
	keepUpTo := func(end int) {
		for ; done < min(end, d.height()); done++ {
			p, offset := d.find(done)
			lines = append(lines, textdiff.Line{Mark: ' ', Text: p.rows[offset].text + "\n"})
		}
	}
	flush := func() {
		if lines != nil {
			keepUpTo(done + textdiff.ContextLines)
			hunks = append(hunks, textdiff.Format(lines, options))
			lines = nil
		}
	}
	options.Section = func(line int) string {
		if p, _ := d.find(options.NewSkipped + line); p != nil && p.top != nil {
			return p.top.heading
		}
		return ""
	}
	growth := 0
	for _, s := range d.changes(before, d.latest()) {
		at := s.at + growth
		if lines == nil || at > done+2*textdiff.ContextLines {
			flush()
			done = max(at-textdiff.ContextLines, 0)
			options.OldSkipped = done - growth
			options.NewSkipped = done
		}
		keepUpTo(at)
		lines = append(lines, s.compare()...)
		done += len(s.news)
		growth += s.growth()
	}
	flush()
	return strings.Join(hunks, "")
}

var lineStyles = [256]ansi.Style{'+': ansi.Green, '-': ansi.Red, '@': ansi.Cyan}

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
		diff = r.snapshotter.text.unified(before)
	}
	speaks := len(n.children) == 0 && declaresWrites(n.op) || (n.isOrigin() || n.reasons != nil) && !n.inMatcher()
	if diff == "" && !speaks {
		return
	}
	var out strings.Builder
	out.Grow(len(diff) + len(diff)/8)
	out.WriteString(r.paint(ansi.Bold, fmt.Sprintf("step %d: %s%s", n.number, place(n.op), callers(n))) + "\n")
	for _, line := range excerpt(n.op) {
		out.WriteString("  | " + line + "\n")
	}
	for line := range strings.Lines(diff) {
		out.WriteString(r.paint(lineStyles[line[0]], strings.TrimSuffix(line, "\n")))
		out.WriteByte('\n')
	}
	for _, reason := range n.reasons {
		out.WriteString(reason + "\n")
	}
	if n.isOrigin() {
		out.WriteString(r.paint(ansi.Magenta, "fails: "+printable(n.failure.Message)) + "\n")
	} else if diff == "" && n.reasons == nil {
		out.WriteString(n.noChange() + "\n")
	}
	out.WriteByte('\n')
	_, _ = io.WriteString(r.options.Diff, out.String()) // Like a log line, it must not fail the schedule.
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
