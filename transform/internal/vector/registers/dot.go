package registers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// PairSize is how many products of 16 bits a dot-product instruction adds into one lane of 32.
const PairSize = 2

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

func pairLoop(s linalg.Structured) int {
	last := s.NumLoops() - 1
	if s.Loops()[last] != payload.Reduction || s.KnownRanges()[last] != PairSize || !IsNarrowDot(s) {
		return -1
	}
	for input, m := range s.Maps()[:2] {
		if s.Arg(input).Type() != payload.I16 || m.ResultOfDim(last) < 0 || !movesSteadily(m, last) {
			return -1
		}
	}
	return last
}

// usesDot reports whether the tile is rows by lanes by a pair, and nothing else.
func (k *kernel) usesDot() bool {
	if k.Pair < 0 {
		return false
	}
	for loop, size := range k.sizes {
		if size > 1 != (loop == k.Pair || loop == k.Rows || loop == k.Lanes) {
			return false
		}
	}
	return k.sizes[k.Pair] == PairSize
}

// dot does both iterations of the pair in one vector.contract, which widens its operands itself.
//
//	acc[i, j] += a[i, 0] * b[j, 0] + a[i, 1] * b[j, 1]
func (k *kernel) dot(b *payload.Builder, at []span, totals []*payload.Value) []*payload.Value {
	at = slices.Clone(at)
	at[k.Pair] = span{offset: payload.Static(0), width: PairSize}
	rows := k.read(b, k.Operand(1-k.Shared), k.maps[1-k.Shared], []int{k.Rows, k.Pair}, at)
	lanes := k.read(b, k.Operand(k.Shared), k.maps[k.Shared], []int{k.Lanes, k.Pair}, at)
	over := func(dims ...int) *payload.AffineMap { return payload.ProjectionMap(3, dims) }
	return []*payload.Value{vector.Contraction{
		Operands: [3]*payload.Value{rows, lanes, totals[0]}, Maps: [3]*payload.AffineMap{over(0, 2), over(1, 2), over(0, 1)},
		Loops: []payload.LoopKind{payload.Parallel, payload.Parallel, payload.Reduction}, Kind: vector.Add,
	}.Build(b)}
}
