package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// A register that reaches past the end of a row moves only its first lanes. runtime/base.h has the helpers.

// partial names the helper that loads or stores the first lanes of a register.
func (f *function) partial(verb string, elem *payload.Type, n int) string {
	t := f.ctype(elem, n)
	return f.once(verb+"_"+t, func() string {
		action := strings.ToUpper(verb)
		common := fmt.Sprintf("%s_%s, %[2]s, %s, %d", verb, t, f.ctype(elem, 1), n)
		portable := fmt.Sprintf("TT_PARTIAL_%s(%s)", action, common)
		bits := f.bits(elem)
		if !slices.Contains([]int{xmm, ymm, zmm}, bits/8*n) {
			return portable
		}
		units := f.sized('i', 8, bits/8*n)
		perLane := bits / 8
		if bits >= 32 {
			perLane = bits / 32
			units = f.sized('f', 32, perLane*n)
			f.sized('i', 32, perLane*n) // The type of a mask in AVX2.
		}
		const choice = "#ifdef TT_%[1]s_%[2]s\nTT_MASKED_%[1]s(%[3]s, %[2]s, %[4]d)\n#else\n%[5]s\n#endif"
		return fmt.Sprintf(choice, action, units, common, perLane, portable)
	})
}

// wordRun sees a piece as a run of 32-bit words, each of which is one whole row, such as a group of a dot product.
// It returns how many words the piece has and how many of them may be touched; 0 if it is no such run, or all may.
func (f *function) wordRun(w window, piece []int) (words int, count string) {
	last := w.t.Rank() - 1
	if last < 1 || w.limits[last] != "" || w.limits[last-1] == "" || w.strides[last] != "1" {
		return 0, ""
	}
	row := int(w.t.Dim(last))
	if row*f.bits(asStored(w.t.Elem())) != 32 || w.strides[last-1] != number(int64(row)) || piece[0]%row != 0 {
		return 0, ""
	}
	firsts := lists.Map(upTo(len(piece)/row), func(i int) int { return piece[0] + i*row })
	inOrder := lists.Map(upTo(len(piece)), func(i int) int { return piece[0] + i })
	if !slices.Equal(piece, inOrder) || w.line(firsts) != last-1 {
		return 0, ""
	}
	return len(firsts), f.count(w, firsts, last-1)
}

// loadWords returns the stored lanes of a piece that is a partial run of words, or "".
func (f *function) loadWords(w window, piece []int) string {
	words, count := f.wordRun(w, piece)
	if words == 0 {
		return ""
	}
	n := len(piece)
	padding := f.encoded(f.fetch(lists.Pick(w.padding, piece)), w.t.Elem(), n)
	return fmt.Sprintf("(%s)%s((void*)%s, 1, %s, (%s)(%s))", f.ctype(asStored(w.t.Elem()), n),
		f.partial("load", payload.I32, words), w.address(piece[0]), count, f.ctype(payload.I32, words), padding)
}

// inOneRow gives the window without its limits, if a piece lies within one row that is touched whole or not at all.
func (w window) inOneRow(piece []int) (window, bool) {
	last := w.t.Rank() - 1
	if last < 1 || w.mask != nil || w.limits[last] != "" {
		return w, false
	}
	row := int(w.t.Dim(last))
	w.limits = make([]string, len(w.limits))
	return w, slices.Min(piece)/row == slices.Max(piece)/row
}

// isGuardedRepeat reports whether a piece repeats a few lanes of one row, which may lie beyond the limits.
func (f *function) isGuardedRepeat(w window, piece []int) bool {
	unlimited, ok := w.inOneRow(piece)
	return ok && f.period(w, piece) == 0 && f.period(unlimited, piece) > 0
}

// loadGuardedRepeat returns the stored lanes of such a piece, with one test for all of them.
func (f *function) loadGuardedRepeat(w window, piece []int) string {
	unlimited, _ := w.inOneRow(piece)
	padding := f.encoded(f.fetch(lists.Pick(w.padding, piece)), w.t.Elem(), len(piece))
	return fmt.Sprintf("(%s ? %s : %s)", strings.Join(f.allowed(w, piece[0], -1), " && "), f.loadNearby(unlimited, piece), padding)
}
