package layout

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

// AlignInputs transposes the small inputs of an op, those whose elements are each read at least so often, to be contiguous
// along the loop that suits the lanes best for the other operands.
//
//	y[h, w, c] += x[h + i, w + j, c] * f[c, i, j]  =>  t = transpose(f); y[h, w, c] += x[h + i, w + j, c] * t[i, j, c]
func AlignInputs(rw *payload.Rewriter, s linalg.Structured, leastReads int64) linalg.Structured {
	if !s.OnTensors() {
		return s
	}
	for input, dim := range registers.MisalignedInputs(s, leastReads) {
		if dim < 0 {
			continue
		}
		rw.InsertBefore(s.Op)
		order := withLast(s.Operand(input).Type().Rank(), dim)
		rw.SetOperand(s.Op, input, emit.Transposed(rw.Builder, s.Operand(input), order).Result(0))
		s = named.PermuteOperand(rw, s, input, order)
	}
	return s
}

// WidenInputs converts the inputs of an op in ops of their own.
func WidenInputs(rw *payload.Rewriter, s linalg.Structured) linalg.Structured {
	for input := range s.NumInputs() {
		if conversion := elementwise.ConversionOf(s, input); conversion != nil {
			s = elementwise.WidenInput(rw, s, input, conversion.Result(0).Type())
		}
	}
	return s
}
