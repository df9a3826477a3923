// Package textdiff compares texts line by line.
package textdiff

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Options shape a diff.
type Options struct {
	OldName, NewName string // For the "---" and "+++" lines, which are left out if both are empty.
	// Key, if set, gives the form in which a line is compared. Lines with equal keys show as in the new text.
	Key func(line string) string
	// Skipped is the number of like lines that precede both texts, for the line numbers.
	Skipped int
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
	lines := Lines(oldText, newText, opts.Key)
	var out strings.Builder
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
		fmt.Fprintf(&out, "@@ -%s +%s @@%s\n", lineRange(opts.Skipped+oldAt, oldCount), lineRange(opts.Skipped+newAt, newCount), section)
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

// Lines returns every line of both texts, aligned. key is as in Options, and may be nil.
func Lines(oldText, newText string, key func(string) string) []Line {
	olds := slices.Collect(strings.Lines(oldText))
	news := slices.Collect(strings.Lines(newText))
	a, b := encodeShared(keysOf(olds, key), keysOf(news, key))

	lines := make([]Line, 0, max(len(olds), len(news)))
	oldAt := 0
	newAt := 0
	changeUpTo := func(oldEnd, newEnd int) {
		for ; oldAt < oldEnd; oldAt++ {
			lines = append(lines, Line{'-', olds[oldAt]})
		}
		for ; newAt < newEnd; newAt++ {
			lines = append(lines, Line{'+', news[newAt]})
		}
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // The result must not depend on the machine's load.
	for _, run := range differ.DiffMainRunes(a.runes, b.runes, false) {
		n := utf8.RuneCountInString(run.Text)
		if run.Type == diffmatchpatch.DiffEqual {
			for i := range n {
				changeUpTo(a.lines[i], b.lines[i])
				lines = append(lines, Line{' ', news[newAt]})
				oldAt++
				newAt++
			}
		}
		if run.Type != diffmatchpatch.DiffInsert {
			a.lines = a.lines[n:]
		}
		if run.Type != diffmatchpatch.DiffDelete {
			b.lines = b.lines[n:]
		}
	}
	changeUpTo(len(olds), len(news))
	return lines
}

func keysOf(lines []string, key func(string) string) []string {
	if key == nil {
		return lines
	}
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = key(line)
	}
	return keys
}

// encoded is some lines of a text, one rune each, with their line numbers.
type encoded struct {
	runes []rune
	lines []int
}

// encodeShared keeps only the lines that both texts have. The others are changes in any case,
// and the search takes time in proportion to the number of changes that it has to find.
func encodeShared(olds, news []string) (a, b encoded) {
	const unshared, afterSurrogates = 0, 0xE000
	codes := make(map[string]rune, len(olds))
	for _, line := range olds {
		codes[line] = unshared
	}
	next := rune(afterSurrogates)
	for _, line := range news {
		if code, inOld := codes[line]; inOld && code == unshared && next <= utf8.MaxRune {
			codes[line] = next
			next++
		}
	}
	encode := func(lines []string) (e encoded) {
		for i, line := range lines {
			if code := codes[line]; code != unshared {
				e.runes = append(e.runes, code)
				e.lines = append(e.lines, i)
			}
		}
		return e
	}
	return encode(olds), encode(news)
}
