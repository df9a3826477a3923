package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/dependence"
)

// mayPrecede reports whether a may access an element, and b the same one afterwards. That is so at one iteration
// of all the loops that they share, if a stands first; or else some shared loop carries the dependence.
func (n *nest) mayPrecede(a, b *access) bool {
	x := a.buffer.memref
	y := b.buffer.memref
	if a.buffer != b.buffer && (x == nil || y == nil || !alias.MayOverlap(x, y)) {
		return false
	}
	shared := 0
	for shared < min(len(a.loops), len(b.loops)) && a.loops[shared] == b.loops[shared] {
		shared++
	}
	if a.time < b.time && n.mayMeet(a, b, shared, false) {
		return true
	}
	for same := range shared {
		if n.mayMeet(a, b, same, true) {
			return true
		}
	}
	return false
}

// mayMeet reports whether two accesses may be to one element, at the same iteration of some outer loops
// and, if later is set, with b at a later iteration of the next.
func (n *nest) mayMeet(a, b *access, same int, later bool) bool {
	if a.buffer != b.buffer {
		return true
	}
	p := n.prover()
	first := p.anyIteration(iteration{}, a.loops)
	second := iteration{}
	for _, l := range a.loops[:same] {
		second[l.counter] = first[l.counter]
	}
	p.anyIteration(second, b.loops)
	if later {
		counter := a.loops[same].counter
		dependence.Forward.Assume(&p.Solver, first[counter], second[counter])
	}
	var boxA, boxB dependence.Box
	for dim, x := range a.subscripts {
		y := b.subscripts[dim]
		if x == nil || y == nil {
			continue
		}
		if later && x == y && n.tells(x, a.loops[same]) {
			return false
		}
		boxA = append(boxA, dependence.Point(p.form(x, first)))
		boxB = append(boxB, dependence.Point(p.form(y, second)))
	}
	return !dependence.Disjoint(&p.Solver, boxA, boxB)
}

// tells reports whether a subscript's value determines a loop's counter, as i*n + j with j < n does.
// Such a product of unknowns is beyond the linear tests, but the nest must split it anyway, to make a view.
func (n *nest) tells(subscript *expr, l *loop) bool {
	_, terms := n.terms(subscript)
	return slices.ContainsFunc(terms, func(t term) bool { return t.loop == l }) && n.radices(terms) != nil
}
