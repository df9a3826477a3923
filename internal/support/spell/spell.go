// Package spell helps to word messages: it finds the name that a misspelled word was probably meant to be, and forms plurals.
package spell

import (
	"strconv"
	"strings"
)

// Nearest returns the candidate most like word, or "" when none is close. Case and the choice of
// '-' or '_' are ignored, and a word that only lacks a qualifier ("matmul" for "linalg.matmul")
// counts as close. The order of the candidates does not matter, and word itself is never returned.
func Nearest(word string, candidates []string) string {
	folded := fold(word)
	best := ""
	bestCost := 0
	for _, candidate := range candidates {
		if candidate == word {
			continue
		}
		cost, near := compare(folded, fold(candidate))
		if near && (best == "" || cost < bestCost || cost == bestCost && candidate < best) {
			best = candidate
			bestCost = cost
		}
	}
	return best
}

const maxEdits = 4

func fold(s string) string { return strings.ReplaceAll(strings.ToLower(s), "-", "_") }

// compare rates a candidate in half edits, so that a wrong qualifier ranks between one typo and two.
func compare(word, candidate string) (cost int, near bool) {
	// A shared qualifier is no evidence: "linalg.foo" is not close to "linalg.add".
	for {
		qualifier, rest, found := strings.Cut(word, ".")
		if !found || !strings.HasPrefix(candidate, qualifier+".") {
			break
		}
		word = rest
		candidate = candidate[len(qualifier)+1:]
	}
	limit := min((len(word)+1)/3, maxEdits)
	edits := distance(word, candidate, limit)
	switch {
	case edits <= min(1, limit):
		return 2 * edits, true
	case word != "" && lastPart(word) == lastPart(candidate):
		return 3, true
	case edits > limit && sharesStem(word, candidate):
		return 2*maxEdits + len(candidate), true
	}
	return 2 * edits, edits <= limit
}

// sharesStem reports whether two long words differ only in their endings, as "canonicalize" and "canonicalization" do.
func sharesStem(a, b string) bool {
	const leastStem = 8
	stem := 0
	for stem < min(len(a), len(b)) && a[stem] == b[stem] {
		stem++
	}
	return stem >= leastStem && len(a)-stem <= stem/4 && len(b)-stem <= stem/2
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// distance counts the insertions, deletions, substitutions and swaps of neighbours that turn a into b.
// Any result above limit means only "more than limit".
func distance(a, b string, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	older := make([]int, len(b)+1)
	above := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, above, row = above, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := above[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, above[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// Counted is "1 noun" or "n nouns".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
