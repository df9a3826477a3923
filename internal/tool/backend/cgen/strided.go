package cgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Lanes that are not consecutive in memory are loaded as whole registers too, and then shuffled, where that takes fewer
// instructions than loading each. No load reaches below the first lane's address or beyond the last's.

// shuffled picks lanes from two registers of one type.
func shuffled(first, second string, order []int) string {
	return fmt.Sprintf("__builtin_shufflevector(%s, %s, %s)", first, second, strings.Join(lists.Map(order, strconv.Itoa), ", "))
}

// distances gives the place in memory of each lane of a piece, after that of its first lane, if those are static and
// every lane may be touched; else nil.
func (w window) distances(piece []int) []int {
	if len(piece) < 2 || w.mask != nil || w.t.Elem().Width() == 1 || slices.ContainsFunc(w.limits, func(l string) bool { return l != "" }) {
		return nil
	}
	first := coordinates(piece[0], w.t.Shape())
	distances := make([]int, len(piece))
	for i, index := range piece {
		for dim, position := range coordinates(index, w.t.Shape()) {
			stride, static := known(w.strides[dim])
			if !static && position != first[dim] {
				return nil
			}
			distances[i] += int((position - first[dim]) * stride)
		}
	}
	return distances
}

func (w window) isConsecutive(piece []int) bool {
	return slices.Equal(w.distances(piece), upTo(len(piece)))
}

// period is the p for which a piece repeats its first p lanes, if those are consecutive and fit one scalar; else 0.
func (f *function) period(w window, piece []int) int {
	distances := w.distances(piece)
	for p := 2; p < len(distances) && p*f.bits(asStored(w.t.Elem())) <= 64; p *= 2 {
		if slices.Equal(distances, slices.Repeat(upTo(p), len(piece)/p)) {
			return p
		}
	}
	return 0
}

// loadNearby returns the stored lanes of a piece that lie within a few registers of each other, or "".
func (f *function) loadNearby(w window, piece []int) string {
	const mostLoads = 4
	n := len(piece)
	stored := asStored(w.t.Elem())
	t := f.ctype(stored, n)
	distances := w.distances(piece)
	if distances == nil {
		return f.loadEveryOther(w, piece)
	}
	if p := f.period(w, piece); p > 0 {
		word := payload.IntType(p * f.bits(stored))
		return fmt.Sprintf("(%s)%s", t, f.splat(word, n/p, fmt.Sprintf("TT_LOAD(%s, %s)", f.ctype(word, 1), w.address(piece[0]))))
	}
	low := slices.Min(distances)
	span := slices.Max(distances) - low + 1
	load := func(first, count int) string {
		return fmt.Sprintf("*(%s_mem*)%s", f.ctype(stored, count), plus(w.address(piece[0]), number(int64(first))))
	}
	relative := lists.Map(distances, func(distance int) int { return distance - low })
	switch {
	case span == n && slices.Equal(distances, upTo(n)):
		return load(0, n)
	case span > 1 && span <= n && span&(span-1) == 0:
		whole := f.let(f.ctype(stored, span), load(low, span))
		return shuffled(whole, whole, relative)
	case span <= n || span > min(mostLoads, n/2)*n:
		return ""
	}
	// Each further register adds its lanes to those in place. The last steps back, so as to end with the last lane.
	merged := load(low, n)
	order := lists.Map(relative, func(distance int) int { return min(distance, n-1) })
	for next := n; next < span; next += n {
		start := min(next, span-n)
		for i, distance := range relative {
			if distance >= next && distance < next+n {
				order[i] = n + distance - start
			}
		}
		merged = f.let(t, shuffled(merged, load(low+start, n), order))
		order = upTo(n)
	}
	return merged
}

// loadEveryOther returns the stored lanes of a piece with a stride of 2 and a limit, from two partial loads; or "".
func (f *function) loadEveryOther(w window, piece []int) string {
	n := len(piece)
	dim := w.line(piece)
	if dim < 0 || w.strides[dim] != "2" || f.bits(asStored(w.t.Elem())) != 32 {
		return ""
	}
	padding := lists.Pick(w.padding, piece)
	if _, uniform := indicesIn(padding); !uniform {
		return ""
	}
	span := f.let("i64", fmt.Sprintf("2 * tt_min(%s, %d) - 1", f.count(w, piece, dim), n))
	half := func(first int) string {
		const call = "%s(%s + %d, 1, %s - %[3]d, %[5]s)"
		return fmt.Sprintf(call, f.partial("load", w.t.Elem(), n), w.address(piece[0]), first, span, f.fetch(padding))
	}
	return shuffled(half(0), half(n), lists.Map(upTo(n), func(i int) int { return 2 * i }))
}

// loadColumn returns a piece that runs across the rows in memory, by transposing a block of them; or "".
func (f *function) loadColumn(w window, of *node, piece []int) string {
	across := slices.Index(w.strides, "1")
	down := w.line(piece)
	width := f.blockWidth(of.elem)
	if across < 0 || down < 0 || down == across || len(piece) < width || width == 0 ||
		slices.ContainsFunc(w.limits, func(l string) bool { return l != "" }) {
		return ""
	}
	column := int(coordinates(piece[0], w.t.Shape())[across])
	if int64(column/width*width+width) > w.t.Dim(across) {
		return ""
	}
	return f.transposeBlock(of, piece, int(rowMajor(w.t.Shape())[across]), column%width)
}

// blockWidth is how many elements fill the 16 bytes within which shuffles are cheapest, or 0 if they are too many.
func (f *function) blockWidth(elem *payload.Type) int {
	if f.bits(elem) < 32 {
		return 0
	}
	return xmm * 8 / f.bits(elem)
}

// transposeBlock gives a node all the columns of a block, of which piece is the one at a position, and returns that.
// The lanes of a row are step apart. Each register first takes every width-th row, and then rounds of interleaving,
// which stay within 16 bytes, turn each square.
func (f *function) transposeBlock(of *node, piece []int, step, position int) string {
	n := len(piece)
	width := f.blockWidth(of.elem)
	t := f.ctype(of.elem, n)
	var joined func(rows []int) string
	joined = func(rows []int) string {
		if len(rows) == 1 {
			return f.fetch(lists.Map(upTo(width), func(i int) lane { return lane{of, piece[rows[0]] + (i-position)*step} }))
		}
		return shuffled(joined(rows[:len(rows)/2]), joined(rows[len(rows)/2:]), upTo(len(rows)*width))
	}
	registers := make([]string, width)
	for i := range registers {
		registers[i] = f.let(t, joined(lists.Map(upTo(n/width), func(square int) int { return square*width + i })))
	}
	for round := 1; round < width; round *= 2 {
		before := slices.Clone(registers)
		for i := range registers {
			order := lists.Map(upTo(n), func(at int) int { return at%2*n + at/width*width + i%2*width/2 + at%width/2 })
			registers[i] = f.let(t, shuffled(before[i/2], before[i/2+width/2], order))
		}
	}
	for i, name := range registers {
		of.hold(lists.Map(piece, func(index int) int { return index + (i-position)*step }), name)
	}
	return registers[position]
}

// shuffleColumn returns a piece that has one lane of each of several registers, by transposing a block of them; or "".
func (f *function) shuffleColumn(of *node, piece []int) string {
	width := f.blockWidth(of.elem)
	if width == 0 || len(piece) < width || of.at == nil {
		return ""
	}
	position := of.held[piece[0]].lane % width
	seen := map[string]bool{}
	for _, index := range piece {
		r := of.held[index]
		if seen[r.name] || r.lane%width != position {
			return ""
		}
		seen[r.name] = true
		for i := range width {
			if of.held[index+i-position] != (register{r.name, r.width, r.lane + i - position}) {
				return ""
			}
		}
	}
	here := f.out
	f.out = of.at
	defer func() { f.out = here }()
	return f.transposeBlock(of, piece, 1, position)
}
