package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// mayPrecede reports whether a may access an element, and b the same one afterwards.
func (n *nest) mayPrecede(a, b *access) bool {
	x := a.buffer.memref
	y := b.buffer.memref
	if a.buffer != b.buffer && (x == nil || y == nil || !legality.MayOverlap(x, y)) {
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
		p.AssumeAtMost(first[counter].Plus(bounds.Const(1)), second[counter])
	}
	for dim, x := range a.subscripts {
		y := b.subscripts[dim]
		if x == nil || y == nil {
			continue
		}
		if later && x == y && n.tells(x, a.loops[same]) || p.isNeverZero(p.form(y, second).Minus(p.form(x, first))) || n.missEachOther(x, y) {
			return false
		}
	}
	return true
}

func (p *prover) isNeverZero(f bounds.Form) bool {
	return p.AtMost(bounds.Const(1), f) || p.AtMost(f, bounds.Const(-1))
}

// tells reports whether a subscript's value determines a loop's counter.
func (n *nest) tells(subscript *expr, l *loop) bool {
	_, terms := n.terms(subscript)
	return slices.ContainsFunc(terms, func(t term) bool { return t.loop == l }) && n.radices(terms) != nil
}

// missEachOther is the GCD test: 2*i never equals 2*j + 1.
func (n *nest) missEachOther(x, y *expr) bool {
	firstX, termsX := n.terms(x)
	firstY, termsY := n.terms(y)
	gap, known := affine.Simplify(firstX.Sub(firstY)).Const()
	var divisor int64
	for _, t := range slices.Concat(termsX, termsY) {
		divisor = affine.GCD(divisor, t.factor.Divisor())
	}
	return known && divisor > 1 && gap%divisor != 0
}
