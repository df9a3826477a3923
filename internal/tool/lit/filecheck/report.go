package filecheck

import (
	"fmt"
	"strings"
)

const (
	maxFailuresShown = 10
	maxLineShown     = 400
)

// describe shows each failed directive above the lines of output that it was matched against.
// text is the canonical form of output, and has the same lines.
func describe(failures []*failure, text, output string, context int) string {
	lines := strings.Split(strings.TrimSuffix(canonical(output, true), "\n"), "\n")
	var b strings.Builder
	for i, f := range failures {
		if i == maxFailuresShown {
			fmt.Fprintf(&b, "and %d more labelled blocks fail\n", len(failures)-i)
			break
		}
		fmt.Fprintln(&b, f.message(f.reason))
		if len(f.values) > 0 {
			fmt.Fprintf(&b, "  where %s\n", strings.Join(f.values, ", "))
		}
		first := min(lineOf(text, f.searched.start), len(lines)-1)
		last := max(first, min(lineOf(text, f.searched.end), len(lines)-1))
		marked := -1
		remark := "the most similar line"
		if f.match >= 0 {
			marked = lineOf(text, f.match)
			remark = "it matches here"
		} else if similar := mostSimilar(text[f.searched.start:f.searched.end], f.expected); similar >= 0 {
			marked = first + similar
		}
		fmt.Fprintf(&b, "  output (searched from line %d to line %d, marked '>'):\n", first+1, last+1)
		skipping := false
		for n := max(0, first-context); n < len(lines) && n <= last+1; n++ {
			if n > first+3*context && (marked < 0 || n < marked-context || n > marked+context) {
				if !skipping {
					b.WriteString("    ... |\n")
				}
				skipping = true
				continue
			}
			skipping = false
			mark := ' '
			if first <= n && n <= last {
				mark = '>'
			}
			fmt.Fprintf(&b, "%c%6d | %s\n", mark, n+1, shorten(lines[n]))
			if n == marked {
				indent := lines[n][:len(lines[n])-len(strings.TrimLeft(lines[n], " \t"))]
				fmt.Fprintf(&b, "        | %s^ %s\n", indent, remark)
			}
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func shorten(line string) string {
	if len(line) <= maxLineShown {
		return line
	}
	return fmt.Sprintf("%s... (%d more bytes)", strings.ToValidUTF8(line[:maxLineShown], ""), len(line)-maxLineShown)
}

// mostSimilar returns the line of text that has the most of expected's three-byte runs, or -1 if none has a third.
func mostSimilar(text, expected string) int {
	const run = 3
	lastSeen := map[string]int{} // From each run to the last line that had it.
	for i := 0; i+run <= len(expected); i++ {
		lastSeen[expected[i:i+run]] = -1
	}
	best := -1
	bestScore := len(lastSeen) / 3
	for n, line := range strings.Split(text, "\n") {
		score := 0
		for i := 0; i+run <= len(line); i++ {
			if seen, wanted := lastSeen[line[i:i+run]]; wanted && seen != n {
				lastSeen[line[i:i+run]] = n
				score++
			}
		}
		if score > bestScore {
			best = n
			bestScore = score
		}
	}
	return best
}
