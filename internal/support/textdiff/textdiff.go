// Package textdiff compares texts line by line.
package textdiff

import (
	"fmt"
	"slices"
	"strings"
)

// Options shape a diff.
type Options struct {
	OldName, NewName string // For the "---" and "+++" lines, which are left out if both are empty.
	// Key, if set, gives the form in which a line is compared. Lines with equal keys show as in the new text.
	Key func(line string) string
	// OldSkipped and NewSkipped are the numbers of lines that precede the texts, for the line numbers.
	OldSkipped, NewSkipped int
	// Section, if set, gives the words after a hunk's "@@", from where in the new text its first change is, counting from 0.
	Section func(line int) string
}

// A Line is one line of a diff.
type Line struct {
	Mark byte   // ' ' in both texts, '-' only in the old one, '+' only in the new one.
	Text string // With its newline, if it has one.
}

// ContextLines is how many unchanged lines stand around a change.
const ContextLines = 3

// Unified returns a unified diff with three lines of context, or "" if the texts do not differ.
func Unified(oldText, newText string, opts Options) string {
	return Format(Lines(oldText, newText, opts.Key), opts)
}

// Format is Unified, for lines that are already aligned.
func Format(lines []Line, opts Options) string {
	size := 0
	for _, line := range lines {
		if isChange(line) {
			size += 1 + len(line.Text)
		}
	}
	var out strings.Builder
	out.Grow(size + size/4)
	oldAt := 0
	newAt := 0
	done := 0
	for {
		start, end := nextHunk(lines, done)
		if start == end {
			return out.String()
		}
		if done == 0 && opts.OldName+opts.NewName != "" {
			fmt.Fprintf(&out, "--- %s\n+++ %s\n", opts.OldName, opts.NewName)
		}
		oldAt = oldAt + start - done
		newAt = newAt + start - done
		hunk := lines[start:end]
		oldCount := countExcept(hunk, '+')
		newCount := countExcept(hunk, '-')
		section := ""
		if opts.Section != nil {
			section = strings.TrimRight(" "+opts.Section(newAt+slices.IndexFunc(hunk, isChange)), " ")
		}
		fmt.Fprintf(&out, "@@ -%s +%s @@%s\n", lineRange(opts.OldSkipped+oldAt, oldCount), lineRange(opts.NewSkipped+newAt, newCount), section)
		for _, line := range hunk {
			out.WriteByte(line.Mark)
			out.WriteString(line.Text)
			if !strings.HasSuffix(line.Text, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
		oldAt += oldCount
		newAt += newCount
		done = end
	}
}

func isChange(l Line) bool { return l.Mark != ' ' }

// nextHunk returns the next run of nearby changes with their context, which is empty at the end.
func nextHunk(lines []Line, from int) (start, end int) {
	first := slices.IndexFunc(lines[from:], isChange)
	if first < 0 {
		return from, from
	}
	last := from + first
	for i := last; i < len(lines) && i <= last+2*ContextLines+1; i++ {
		if lines[i].Mark != ' ' {
			last = i
		}
	}
	return from + max(0, first-ContextLines), min(len(lines), last+ContextLines+1)
}

func countExcept(lines []Line, mark byte) int {
	n := 0
	for _, line := range lines {
		if line.Mark != mark {
			n++
		}
	}
	return n
}

func lineRange(before, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", before)
	case 1:
		return fmt.Sprint(before + 1)
	}
	return fmt.Sprintf("%d,%d", before+1, count)
}
