package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// A sum of products in i32, whose factors fit i16, takes two steps of its reduction at once: one instruction multiplies
// pairs of 16-bit lanes and adds each pair. Sums of integers wrap, so their order does not matter. It is fastest where the
// two steps of each factor are neighbours in memory. Some processors take four steps at once, if one factor is unsigned
// bytes and the other signed ones.

// How many steps one instruction takes.
const (
	pairSteps = 2
	quadSteps = 4
)

// extension says that the lanes of a node are those of a narrower integer.
type extension struct {
	of       []lane
	unsigned bool
}

// fitsShort reports whether each value of an integer type is one of i16.
func fitsShort(elem *payload.Type, unsigned bool) bool {
	return elem == payload.I8 || elem == payload.I16 && !unsigned
}

// recordOrigin notes on the node of an op what shortFactors wants to know.
func recordOrigin(n *node, op *payload.Op, operands [][]lane) {
	switch {
	case op.Is("arith.muli"):
		n.factors = operands
	case op.Is("arith.extsi", "arith.extui") && fitsShort(op.Operand(0).Type().Elem(), op.Is("arith.extui")):
		n.extends = &extension{operands[0], op.Is("arith.extui")}
	}
}

// short returns what some lanes extend, if that fits i16. The lanes of a narrow factor are extended by their sign.
func short(lanes []lane) (narrow extension, ok bool) {
	piece, _ := indicesIn(lanes)
	switch n := lanes[0].node; {
	case piece != nil && n.extends != nil:
		return extension{lists.Pick(n.extends.of, piece), n.extends.unsigned}, true
	default:
		return extension{of: lanes}, fitsShort(n.elem, false)
	}
}

// shortFactors returns the two factors of a reduction at some points, if it is such a sum.
func (r reducer) shortFactors(results, steps []int) (x, y extension, ok bool) {
	if r.elem != payload.I32 || r.combine != "arith.addi" || r.mask != nil || len(steps)%2 != 0 || len(results)*len(steps) < 4 {
		return x, y, false
	}
	factors := lists.Map(r.factors, func(of factor) []lane { return r.lanesAt(of, results, steps) })
	if piece, _ := indicesIn(factors[0]); len(factors) == 1 && piece != nil {
		factors = lists.Map(factors[0][0].node.factors, func(lanes []lane) []lane { return lists.Pick(lanes, piece) })
	}
	if len(factors) != 2 {
		return x, y, false
	}
	x, isShort := short(factors[0])
	y, ok = short(factors[1])
	return x, y, ok && isShort
}

// byteFactors returns the unsigned and the signed factor of a sum that takes four steps at once.
func (r reducer) byteFactors(results, steps []int) (unsigned, signed []lane, ok bool) {
	x, y, ok := r.shortFactors(results, steps)
	if !ok || len(steps) != quadSteps || 4*len(results) < xmm || !r.options.Target.HasByteDot() {
		return nil, nil, false
	}
	if y.unsigned {
		x, y = y, x
	}
	return x.of, y.of, x.unsigned && !y.unsigned && y.of[0].node.elem == payload.I8
}

// quad adds four steps to a register of results, or returns "" if no one instruction does.
func (r reducer) quad(total string, results, steps []int) string {
	unsigned, signed, ok := r.byteFactors(results, steps)
	if !ok || !isCheap(unsigned) || !isCheap(signed) {
		return ""
	}
	n := len(results)
	if total == "" {
		total = r.neutral(n)
	}
	return r.let(r.ctype(r.elem, n), r.addQuads(total, r.fetch(unsigned), r.fetch(signed), n))
}

func (r reducer) isDot(results, steps []int) bool {
	_, _, ok := r.shortFactors(results, steps)
	return ok
}

// dot adds the products at some points to a register that has a lane for each two of them.
func (r reducer) dot(total string, results, steps []int) string {
	x, y, _ := r.shortFactors(results, steps)
	n := len(x.of) / 2
	if total == "" {
		total = r.neutral(n)
	}
	return r.let(r.ctype(r.elem, n), r.addPairs(total, r.shorts(x), r.shorts(y), n))
}

// shorts returns narrow lanes as i16.
func (f *function) shorts(narrow extension) string {
	n := len(narrow.of)
	elem := narrow.of[0].node.elem
	fetched := f.fetchPairs(narrow.of)
	switch {
	case elem == payload.I16:
		return fetched
	case narrow.unsigned:
		return f.widened(fmt.Sprintf("(%s)(%s)", f.unsigned(elem, n), fetched), 'u', 8, 16, n)
	}
	return f.widened(fetched, 'i', 8, 16, n)
}

// fetchPairs is fetch for lanes of which the even ones and the odd ones may each be a row.
func (f *function) fetchPairs(lanes []lane) string {
	half := len(lanes) / 2
	if half < 2 {
		return f.fetch(lanes)
	}
	even := lists.Map(upTo(half), func(i int) lane { return lanes[2*i] })
	odd := lists.Map(upTo(half), func(i int) lane { return lanes[2*i+1] })
	if isCheap(lanes) || !isCheap(even) || !isCheap(odd) {
		return f.fetch(lanes)
	}
	return shuffled(f.fetch(even), f.fetch(odd), lists.Map(upTo(len(lanes)), func(i int) int { return i%2*half + i/2 }))
}

// hasCheapGroups reports whether a reduction is a dot product whose factors are loaded whole for its first pair or quad of steps.
func (r reducer) hasCheapGroups(results, steps []int) bool {
	return slices.ContainsFunc([]int{pairSteps, quadSteps}, func(size int) bool {
		x, y, ok := r.shortFactors(results, steps[:min(len(steps), size)])
		return ok && isCheap(x.of) && isCheap(y.of)
	})
}
