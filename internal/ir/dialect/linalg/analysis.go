package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// ContractionDims sorts the loops of out[Batch, M, N] += lhs[Batch, M, K] * rhs[Batch, K, N].
type ContractionDims struct{ Batch, M, N, K []int }

// indexesAlone reports whether a loop is one whole index of a map, and occurs in no other.
func indexesAlone(m *payload.AffineMap, loop int) bool {
	at := m.ResultOfDim(loop)
	dim := payload.DimExpr(loop)
	for i, e := range m.Results() {
		if i != at && e.Uses(dim) {
			return false
		}
	}
	return at >= 0
}

// ContractionDims infers the roles of the loops from the maps alone. It needs two inputs and one init.
func (s Structured) ContractionDims() (dims ContractionDims, ok bool) {
	if s.NumInputs() != 2 || s.NumInits() != 1 {
		return dims, false
	}
	maps := s.Maps()
	for loop, kind := range s.Loops() {
		lhs := indexesAlone(maps[0], loop)
		rhs := indexesAlone(maps[1], loop)
		switch out := kind == payload.Parallel && indexesAlone(maps[2], loop); {
		case kind == payload.Reduction && lhs && rhs:
			dims.K = append(dims.K, loop)
		case out && lhs && rhs:
			dims.Batch = append(dims.Batch, loop)
		case out && lhs:
			dims.M = append(dims.M, loop)
		case out && rhs:
			dims.N = append(dims.N, loop)
		}
	}
	return dims, true
}

// throughUnary skips the pure ops of one operand, such as casts, that lead to v.
func throughUnary(v *payload.Value) *payload.Value {
	for v.Op() != nil && v.Op().NumOperands() == 1 && v.Op().Def().Effects == payload.Pure {
		v = v.Op().Operand(0)
	}
	return v
}

// ContractionBody matches the body `reduce(out, combine(lhs, rhs))`, in any order of operands and
// with any casts between, and returns its two ops.
func (s Structured) ContractionBody() (combine, reduce *payload.Op, ok bool) {
	if s.NumInputs() != 2 || s.NumInits() != 1 {
		return nil, nil, false
	}
	binary := func(v *payload.Value) (op *payload.Op, x, y *payload.Value) {
		op = throughUnary(v).Op()
		if op == nil || op.NumOperands() != 2 || op.NumResults() != 1 {
			return nil, nil, nil
		}
		return op, throughUnary(op.Operand(0)), throughUnary(op.Operand(1))
	}
	reduce, out, term := binary(s.Yielded(0))
	if term == s.Arg(2) {
		out, term = term, out
	}
	if out != s.Arg(2) {
		return nil, nil, false
	}
	combine, x, y := binary(term)
	return combine, reduce, x == s.Arg(0) && y == s.Arg(1) || x == s.Arg(1) && y == s.Arg(0)
}

// MultipliesAndAdds reports whether ContractionBody matches with a product and a sum.
func (s Structured) MultipliesAndAdds() bool {
	combine, reduce, ok := s.ContractionBody()
	is := func(op *payload.Op, fn string) bool { return FunctionOf(op) == fn || op.Is(functionNamed(fn).integer) }
	return ok && is(combine, "mul") && is(reduce, "add")
}

// IsContraction reports whether the op, named or not, is a sum of products under projected permutations.
func (s Structured) IsContraction() bool {
	return s.IsNamedContraction() || !s.IsAllParallel() && s.HasProjectedMaps() && s.MultipliesAndAdds()
}

// ConvolutionDims sorts the loops of a convolution or pooling. Strides has an entry for each of
// OutputImage, and Dilations for each of FilterLoop.
type ConvolutionDims struct {
	Batch, OutputImage, OutputChannel, FilterLoop, InputChannel, Depth []int
	Strides, Dilations                                                 []int64
}

// Scaled matches `loop` and `loop * factor`.
func Scaled(e *payload.AffineExpr) (loop int, factor int64, ok bool) {
	if e.Kind() != payload.AffineMul {
		loop, ok = e.Dim()
		return loop, 1, ok
	}
	loop, isLoop := e.LHS().Dim()
	factor, isConst := e.RHS().Const()
	return loop, factor, isLoop && isConst
}

// slidingLoops returns the factor of each loop that occurs once in a map, in an index `a*x + b*y`.
func slidingLoops(m *payload.AffineMap) map[int]int64 {
	factors := map[int]int64{}
	for i, e := range m.Results() {
		if e.Kind() != payload.AffineAdd {
			continue
		}
		x, a, okX := Scaled(e.LHS())
		y, b, okY := Scaled(e.RHS())
		if others := m.WithResults(slices.Delete(slices.Clone(m.Results()), i, i+1)...); okX &&
			okY && !others.UsesDim(x) && !others.UsesDim(y) {
			factors[x] = a
			factors[y] = b
		}
	}
	return factors
}

// ConvolutionDims infers the roles of the loops from the maps of the image, the filter and the init.
// It fails unless some window slides over the image.
func (s Structured) ConvolutionDims() (dims ConvolutionDims, ok bool) {
	if s.NumInits() != 1 || s.NumInputs() != 2 && !s.IsNamedConvolution() {
		return dims, false
	}
	maps := s.Maps()
	sliding := slidingLoops(maps[0])
	for loop, kind := range s.Loops() {
		factor, slides := sliding[loop]
		image := indexesAlone(maps[0], loop)
		filter := indexesAlone(maps[1], loop)
		switch out := kind == payload.Parallel && indexesAlone(maps[len(maps)-1], loop); {
		case out && slides:
			dims.OutputImage = append(dims.OutputImage, loop)
			dims.Strides = append(dims.Strides, factor)
		case out && image && filter:
			dims.Depth = append(dims.Depth, loop)
		case out && image:
			dims.Batch = append(dims.Batch, loop)
		case out && filter:
			dims.OutputChannel = append(dims.OutputChannel, loop)
		case kind == payload.Reduction && filter && slides:
			dims.FilterLoop = append(dims.FilterLoop, loop)
			dims.Dilations = append(dims.Dilations, factor)
		case kind == payload.Reduction && filter && image:
			dims.InputChannel = append(dims.InputChannel, loop)
		}
	}
	return dims, len(dims.OutputImage) > 0
}

// IsElementwise reports whether the op writes each element of its inits once, from single elements
// of its inputs, with a body of scalar arithmetic.
func (s Structured) IsElementwise() bool {
	if !s.IsAllParallel() || !s.HasProjectedMaps() ||
		slices.ContainsFunc(s.Maps()[s.NumInputs():], func(m *payload.AffineMap) bool { return !m.IsPermutation() }) {
		return false
	}
	return !slices.ContainsFunc(s.Body().BodyOps(), func(op *payload.Op) bool {
		scalar := op.Has(payload.Elementwise) || op.Has(payload.ConstantLike) || op.Is(IndexName, "tensor.extract", "affine.apply")
		return !scalar || slices.ContainsFunc(op.ResultTypes(), func(t *payload.Type) bool { return !t.IsIntOrIndex() && !t.IsFloat() })
	})
}

// Forwards reports whether the op has one input and one init, and a body that only yields the input.
func (s Structured) Forwards() bool {
	return s.NumInputs() == 1 && s.NumInits() == 1 && s.Body().First().Is(YieldName) && s.Yielded(0) == s.Arg(0)
}

// FillValue is the scalar with which the op, named or not, fills all of its one init; or nil.
func (s Structured) FillValue() *payload.Value {
	if s.NumInits() != 1 || !s.Body().First().Is(YieldName) || !s.IsAllParallel() || !s.InitMap(0).IsPermutation() {
		return nil
	}
	switch v := s.Yielded(0); {
	case s.NumInputs() == 0 && !v.IsInside(s.Op):
		return v
	case s.Forwards() && !IsIndexed(s.Operand(0).Type()):
		return s.Operand(0)
	}
	return nil
}

// Combiner matches `yield combiner(accumulator, term)`, in either order, for an init by its position
// among the inits. Nothing else may use the accumulator or the combiner. It returns nil otherwise.
func (s Structured) Combiner(init int) (combiner *payload.Op, term *payload.Value) {
	use := s.Arg(s.NumInputs() + init).OnlyUse()
	if use == nil {
		return nil, nil
	}
	combiner = use.Owner()
	if combiner != s.Yielded(init).Op() || combiner.NumOperands() != 2 || combiner.NumResults() != 1 ||
		combiner.Result(0).OnlyUse() == nil || combiner.Access() != 0 {
		return nil, nil
	}
	return combiner, combiner.Operand(1 - use.Index())
}
