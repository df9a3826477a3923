package linalg

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

// IsArithmetic reports whether an op of a body computes scalars from nothing but its operands and the loops' indices.
// Such an op can run on all lanes of a vector at once. It may still trap, as a division does.
func IsArithmetic(op *payload.Op) bool {
	return op.Has(payload.Elementwise) || op.Has(payload.ConstantLike) || op.Is(IndexName, affine.ApplyName)
}

// HasArithmeticBody reports whether the body is plain arithmetic: IsArithmetic holds for each of its ops.
func (s Structured) HasArithmeticBody() bool {
	for op := range s.Body().Ops() {
		if !op.Is(YieldName) && !IsArithmetic(op) {
			return false
		}
	}
	return true
}
