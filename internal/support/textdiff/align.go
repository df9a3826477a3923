package textdiff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// The shortest diff takes time for the length of the texts times the number of changes. So long texts are first cut,
// as in patience diff, at lines that are likely to stay, and only the pieces are searched.

// mostSearched bounds the lines of both texts in one search.
const mostSearched = 2000

// Lines returns every line of both texts, aligned. key is as in Options, and may be nil.
func Lines(oldText, newText string, key func(string) string) []Line {
	olds := slices.Collect(strings.Lines(oldText))
	news := slices.Collect(strings.Lines(newText))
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
	Match(keysOf(olds, key), keysOf(news, key), func(oldLine, newLine int) {
		changeUpTo(oldLine, newLine)
		lines = append(lines, Line{' ', news[newAt]})
		oldAt++
		newAt++
	})
	changeUpTo(len(olds), len(news))
	return lines
}

// Match calls keep with the positions of the lines that stay, in order.
func Match(olds, news []string, keep func(oldLine, newLine int)) {
	a, b := encodeShared(olds, news)
	match(a, b, keep)
}

func match(a, b encoded, keep func(oldLine, newLine int)) {
	if len(a.runes) == 0 || len(b.runes) == 0 {
		return
	}
	if len(a.runes)+len(b.runes) <= mostSearched {
		search(a, b, keep)
		return
	}
	start, end := commonEnds(a.runes, b.runes)
	for i := range start {
		keep(a.lines[i], b.lines[i])
	}
	oldEnd := len(a.runes) - end
	newEnd := len(b.runes) - end
	matchPieces(a.slice(start, oldEnd), b.slice(start, newEnd), keep)
	for i := range end {
		keep(a.lines[oldEnd+i], b.lines[newEnd+i])
	}
}

// commonEnds counts the lines that both texts start with, and those that the rest ends with.
func commonEnds(a, b []rune) (start, end int) {
	shortest := min(len(a), len(b))
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// A cut is a position in each text.
type cut struct{ old, new int }

func matchPieces(a, b encoded, keep func(oldLine, newLine int)) {
	if len(a.runes)+len(b.runes) <= mostSearched {
		search(a, b, keep)
		return
	}
	cuts := ascending(anchors(a.runes, b.runes))
	if len(cuts) == 0 {
		cuts = []cut{{len(a.runes) / 2, len(b.runes) / 2}}
	}
	var done cut
	for _, c := range append(cuts, cut{len(a.runes), len(b.runes)}) {
		match(a.slice(done.old, c.old), b.slice(done.new, c.new), keep)
		done = c
	}
}

// anchors pairs, in order, the occurrences of each line that both texts have equally often.
func anchors(a, b []rune) (pairs []cut) {
	surplus := map[rune]int{}
	positions := map[rune][]int{}
	for _, line := range a {
		surplus[line]++
	}
	for i, line := range b {
		surplus[line]--
		positions[line] = append(positions[line], i)
	}
	for i, line := range a {
		if surplus[line] == 0 {
			pairs = append(pairs, cut{i, positions[line][0]})
			positions[line] = positions[line][1:]
		}
	}
	return pairs
}

// ascending is a longest subsequence of the pairs in which the new positions increase.
func ascending(pairs []cut) []cut {
	var ends []int // For each length, the pair that ends a subsequence of it at the earliest.
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		length, _ := slices.BinarySearchFunc(ends, pair.new, func(end, position int) int { return pairs[end].new - position })
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	chosen := make([]cut, len(ends))
	for length := len(ends) - 1; length >= 0; length-- {
		chosen[length] = pairs[ends[length]]
		if length > 0 {
			ends[length-1] = previous[ends[length]]
		}
	}
	return chosen
}

// search is match for the shortest diff.
func search(a, b encoded, keep func(oldLine, newLine int)) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // The result must not depend on the machine's load.
	for _, run := range differ.DiffMainRunes(a.runes, b.runes, false) {
		n := utf8.RuneCountInString(run.Text)
		if run.Type == diffmatchpatch.DiffEqual {
			for i := range n {
				keep(a.lines[i], b.lines[i])
			}
		}
		if run.Type != diffmatchpatch.DiffInsert {
			a.lines = a.lines[n:]
		}
		if run.Type != diffmatchpatch.DiffDelete {
			b.lines = b.lines[n:]
		}
	}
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

func (e encoded) slice(start, end int) encoded {
	return encoded{e.runes[start:end:end], e.lines[start:end]}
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
	encode := func(lines []string) encoded {
		e := encoded{make([]rune, 0, len(lines)), make([]int, 0, len(lines))}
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
