package registers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// A dot-product instruction adds a group of products into each lane of 32 bits: a pair of 16 bits, or a quad of 8.
const (
	PairSize = 2
	QuadSize = 4
)

// IsNarrowDot reports whether a body only adds, in 32 bits, the product of two inputs that each fit in 16 with their sign.
func IsNarrowDot(s linalg.Structured) bool {
	if s.NumInputs() != 2 || s.NumInits() != 1 || s.Yielded(0).Type() != payload.I32 {
		return false
	}
	sum, term := s.Combiner(0)
	if !sum.Is("arith.addi") || !term.Op().Is("arith.muli") {
		return false
	}
	for _, arg := range s.Body().Args()[:2] {
		use := arg.OnlyUse()
		if use == nil || !slices.ContainsFunc(term.Op().Operands(), func(factor *payload.Value) bool {
			return factor.Op() == use.Owner() && factor.OnlyUse() != nil
		}) {
			return false
		}
		spare := payload.I16.Width() - arg.Type().Width()
		isSigned := use.Owner().Is("arith.extsi") && spare >= 0
		isUnsigned := use.Owner().Is("arith.extui") && spare > 0
		if !isSigned && !isUnsigned {
			return false
		}
	}
	return true
}

// IsUnsigned reports whether a narrow dot product reads an input as unsigned.
func IsUnsigned(s linalg.Structured, input int) bool {
	return s.Arg(input).OnlyUse().Owner().Is("arith.extui")
}

// groupLoop is the last loop, if along it each input has just the 32 bits that one lane of the instruction takes; or -1.
func groupLoop(s linalg.Structured) int {
	last := s.NumLoops() - 1
	if s.Loops()[last] != payload.Reduction || !IsNarrowDot(s) {
		return -1
	}
	var elem *payload.Type
	switch size := s.KnownRanges()[last]; {
	case size == PairSize:
		elem = payload.I16
	case size == QuadSize && IsUnsigned(s, 0) != IsUnsigned(s, 1):
		elem = payload.I8
	}
	for input, m := range s.Maps()[:2] {
		if s.Arg(input).Type() != elem || m.ResultOfDim(last) < 0 || !movesSteadily(m, last) {
			return -1
		}
	}
	return last
}

// usesDot reports whether the tile is rows by lanes by a group, and nothing else.
func (k *kernel) usesDot() bool {
	if k.Group < 0 {
		return false
	}
	for loop, size := range k.sizes {
		if size > 1 != (loop == k.Group || loop == k.Rows || loop == k.Lanes) {
			return false
		}
	}
	return k.sizes[k.Group] == k.Extents[k.Group]
}

// dot does all iterations of the group in one vector.contract.
//
//	acc[i, j] += a[i, 0] * b[j, 0] + a[i, 1] * b[j, 1]
func (k *kernel) dot(b *payload.Builder, at []span, totals []*payload.Value) []*payload.Value {
	b = locatedAt(b, k.Op)
	at = slices.Clone(at)
	at[k.Group] = span{offset: payload.Static(0), width: k.sizes[k.Group]}
	rows := k.factor(b, 1-k.Shared, k.Rows, at)
	lanes := k.factor(b, k.Shared, k.Lanes, at)
	over := func(dims ...int) *payload.AffineMap { return payload.ProjectionMap(3, dims) }
	return []*payload.Value{vector.Contraction{
		Operands: [3]*payload.Value{rows, lanes, totals[0]}, Maps: [3]*payload.AffineMap{over(0, 2), over(1, 2), over(0, 1)},
		Loops: []payload.LoopKind{payload.Parallel, payload.Parallel, payload.Reduction}, Kind: vector.Add,
	}.Build(b)}
}

// factor reads the groups of an input along a loop, as 16 bits, which a contraction then extends by their sign.
func (k *kernel) factor(b *payload.Builder, input, loop int, at []span) *payload.Value {
	groups := k.read(b, k.Operand(input), k.maps[input], []int{loop, k.Group}, at)
	return arith.Cast(b, groups, payload.I16, IsUnsigned(k.Structured, input))
}
