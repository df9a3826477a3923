package named

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// specialization is a named op that can stand for a generic one.
type specialization struct {
	name   string
	inputs []*payload.Value
	attrs  []payload.NamedAttr
}

// Specialize replaces a linalg.generic by the named op that computes the same, if there is one.
func Specialize(rw *payload.Rewriter, s linalg.Structured) (linalg.Structured, bool) {
	if s.NumInits() != 1 {
		return s, false
	}
	rw.InsertBefore(s.Op)
	special, ok := buildMove(rw.Builder, s)
	if !ok {
		found := recognize(rw.Context(), s)
		if found.name == "" {
			return s, false
		}
		special = linalg.Named(rw.Builder, found.name, found.inputs, s.Inits(), found.attrs...)
	}
	rw.ReplaceOp(s.Op, special.Op)
	return special, true
}

// buildMove builds the copy, fill, broadcast or transpose that an op is.
func buildMove(b *payload.Builder, s linalg.Structured) (linalg.Structured, bool) {
	if value := s.FillValue(); value != nil {
		return linalg.Fill(b, value, s.Init(0)), true
	}
	if !s.Forwards() || !s.IsAllParallel() || !s.InitMap(0).IsIdentity() {
		return s, false
	}
	source := s.Operand(0)
	init := s.Init(0)
	from, ok := s.Maps()[0].Projection() // The dimension of init for each of source.
	dims := make([]int64, len(from))
	for i, dim := range from {
		dims[i] = int64(dim)
	}
	switch rank := init.Type().Rank(); {
	case !ok:
	case len(dims) == rank && slices.IsSorted(dims):
		return linalg.Copy(b, source, init), true
	case !slices.Equal(lists.Pick(init.Type().Shape(), dims), source.Type().Shape()):
	case len(dims) == rank:
		return linalg.Transpose(b, source, init, linalg.InversePermutation(dims)), true
	case slices.IsSorted(dims):
		return linalg.Broadcast(b, source, init, slices.DeleteFunc(lists.Iota(0, rank), func(dim int64) bool {
			return slices.Contains(dims, dim)
		})), true
	}
	return s, false
}

func recognize(context *payload.Context, s linalg.Structured) specialization {
	if s.IsAllParallel() {
		return recognizePointwise(s)
	}
	if s.IsContraction() {
		return recognizeMatmul(context, s)
	}
	name, attrs := s.Nest().Recognize(context, s.Body())
	return specialization{name, s.Inputs(), attrs}
}

// recognizePointwise finds the functions that MLIR does: exp, and floating-point arithmetic.
func recognizePointwise(s linalg.Structured) specialization {
	only := s.Yielded(0).DefinedBy("math.exp", "arith.addf", "arith.subf", "arith.mulf", "arith.divf")
	if only != s.Body().First() || only.Next() != s.Body().Last() || only.NumOperands() != s.NumInputs() ||
		slices.ContainsFunc(s.Maps(), func(m *payload.AffineMap) bool { return !m.IsIdentity() }) {
		return specialization{}
	}
	inputs := only.Operands()
	for i, arg := range inputs {
		if !arg.IsArg() || arg.Block() != s.Body() || !s.Reads(i) {
			return specialization{}
		}
		inputs[i] = s.Operand(arg.Index())
	}
	return specialization{name: linalg.PointwiseOp(linalg.FunctionOf(only)), inputs: inputs}
}

// recognizeMatmul finds linalg.matmul and linalg.batch_matmul, whose inputs may be transposed.
func recognizeMatmul(context *payload.Context, s linalg.Structured) specialization {
	dims, _ := s.ContractionDims()
	if len(dims.M) != 1 || len(dims.N) != 1 || len(dims.K) != 1 || len(dims.Batch) > 1 {
		return specialization{}
	}
	order := slices.Concat(dims.Batch, dims.M, dims.N, dims.K)
	if len(order) != s.NumLoops() {
		return specialization{}
	}
	maps := s.Maps()
	oldLoops := payload.ProjectionMap(len(order), order).Inverse()
	for i, m := range maps {
		maps[i] = m.Compose(oldLoops)
	}
	if maps[2] != payload.ProjectionMap(len(order), lists.Iota(0, len(order)-1)) {
		return specialization{}
	}
	isBatchInside := func(m *payload.AffineMap) bool { return m.ResultOfDim(0) > 0 }
	if len(dims.Batch) > 0 && slices.ContainsFunc(maps, isBatchInside) {
		return specialization{}
	}
	name := [...]string{linalg.MatmulName, linalg.BatchMatmulName}[len(dims.Batch)]
	stated := emit.Attr("indexing_maps", payload.ArrayOf(maps))
	for _, attrs := range [][]payload.NamedAttr{{stated}, {stated, emit.Attr("cast", linalg.UnsignedCast)}} {
		if linalg.Computes(context, name, s.Body(), attrs...) {
			return specialization{name, s.Inputs(), attrs}
		}
	}
	return specialization{}
}

// SpecializePatterns give generic ops their names, first making the transposes and broadcasts of their inputs explicit.
var SpecializePatterns = []*payload.Pattern{
	{Name: "specialize", Root: linalg.GenericName, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		if _, ok := Specialize(rw, linalg.Structured{Op: op}); !ok {
			return payload.NoMatch("no named op computes the same")
		}
		return nil
	}},
	{Name: "unfold-projections", Root: linalg.GenericName, Rewrite: unfoldProjections},
}

func unfoldProjections(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	if !s.OnTensors() || !s.IsAllParallel() || !s.HasProjectedMaps() || s.HasDynamicShape() || s.NumInputs() < 2 {
		return payload.NoMatch("it does not combine static tensors element by element")
	}
	nest := s.Nest()
	ranges := s.StaticRanges()
	changed := false
	for i, input := range nest.Inputs {
		if nest.Maps[i].IsIdentity() || !input.Type().IsTensor() {
			continue
		}
		var permutation, added []int64
		for loop := range ranges {
			if dim := nest.Maps[i].ResultOfDim(loop); dim >= 0 {
				permutation = append(permutation, int64(dim))
			} else {
				added = append(added, int64(loop))
			}
		}
		if !slices.IsSorted(permutation) {
			input = emit.Transposed(rw.Builder, input, permutation).Result(0)
		}
		if len(added) > 0 {
			input = linalg.Broadcast(rw.Builder, input, emit.Scratch(rw.Builder, input.Type(), shaped.Statics(ranges)), added).Result(0)
		}
		nest.Inputs[i] = input
		nest.Maps[i] = payload.IdentityMap(len(ranges))
		changed = true
	}
	if !changed {
		return payload.NoMatch("no input is transposed or broadcast")
	}
	Rebuild(rw, s, nest)
	return nil
}
