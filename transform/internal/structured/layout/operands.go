package layout

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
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

// PairableLoop finds the reduction of a product of narrow integers that PairProducts can split; or -1.
func PairableLoop(s linalg.Structured) int {
	if !s.OnTensors() || s.HasDynamicShape() || !registers.IsNarrowDot(s) {
		return -1
	}
	maps := s.Maps()
	for _, loop := range slices.Backward(s.LoopsOfKind(payload.Reduction)) {
		isIndirect := func(m *payload.AffineMap) bool {
			dim := m.ResultOfDim(loop)
			return dim < 0 || m.WithResults(slices.Delete(slices.Clone(m.Results()), dim, dim+1)...).UsesDim(loop)
		}
		if s.StaticRanges()[loop]%registers.PairSize == 0 && !slices.ContainsFunc(maps[:s.NumInputs()], isIndirect) {
			return loop
		}
	}
	return -1
}

// PairProducts gives a product of narrow integers the form of a dot-product instruction: inputs of 16 bits, and a last
// loop over two neighbours along the reduction. A sum of integers is the same in any order. If it fails, nothing has changed.
//
//	c[i, j] += ext(a[i, k]) * ext(b[k, j])  =>  c[i, j] += ext(a16[i, k, p]) * ext(b16[k, p, j])
func PairProducts(rw *payload.Rewriter, s linalg.Structured) (linalg.Structured, error) {
	loop := PairableLoop(s)
	if loop < 0 {
		return s, errors.New("it must sum products of integers of up to 16 bits in 32, on static tensors, along a loop of even extent")
	}
	rw.InsertBefore(s.Op)
	nest := s.Nest()
	pair := payload.DimExpr(len(nest.Loops))
	nest.Loops = append(nest.Loops, payload.Reduction)
	for i, m := range nest.Maps {
		indices := slices.Clone(m.Results())
		dim := m.ResultOfDim(loop)
		if i < len(nest.Inputs) {
			indices = slices.Insert(indices, dim+1, pair)
			nest.Inputs[i] = inPairs(rw.Builder, nest.Inputs[i], dim)
		}
		nest.Maps[i] = payload.MapOf(len(nest.Loops), 0, indices...)
	}
	s = named.Rebuild(rw, s, nest)
	for input := range s.NumInputs() {
		if s.Arg(input).Type() != payload.I16 {
			s = elementwise.WidenInput(rw, s, input, payload.I16)
		}
	}
	return s, nil
}

func inPairs(b *payload.Builder, v *payload.Value, dim int) *payload.Value {
	t := v.Type()
	counts := slices.Repeat([]int{1}, t.Rank())
	counts[dim]++
	shape := slices.Replace(slices.Clone(t.Shape()), dim, dim+1, t.Dim(dim)/registers.PairSize, registers.PairSize)
	return tensor.ExpandShape(b, v, t.WithShape(shape), shaped.GroupsOfSizes(counts...), nil)
}
