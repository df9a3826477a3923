package elementwise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// ToLinalg replaces each scalar op in root that works on ranked tensors by a linalg.generic.
func ToLinalg(rw *payload.Rewriter, root *payload.Op) {
	isUnranked := func(v *payload.Value) bool { return v.Type().IsTensor() && !v.Type().IsRanked() }
	root.Walk(func(op *payload.Op) {
		if op.Has(payload.Elementwise) && op.NumResults() > 0 && op.Result(0).Type().IsTensor() &&
			!slices.ContainsFunc(slices.Concat(op.Operands(), op.Results()), isUnranked) {
			rw.InsertBefore(op)
			rw.Replace(op, asGeneric(rw.Builder, op).Results()...)
		}
	})
}

func asGeneric(b *payload.Builder, op *payload.Op) linalg.Structured {
	rank := op.Result(0).Type().Rank()
	spec := op.Spec()
	nest := linalg.Nest{Inputs: op.Operands(), Loops: linalg.ParallelLoops(rank)}
	like := nest.Inputs[slices.IndexFunc(nest.Inputs, func(v *payload.Value) bool { return v.Type().IsTensor() })]
	for i, t := range op.ResultTypes() {
		if same := slices.Index(payload.TypesOf(nest.Inputs), t); same >= 0 {
			nest.Inits = append(nest.Inits, nest.Inputs[same])
		} else {
			nest.Inits = append(nest.Inits, tensor.EmptyOf(b, t, shaped.SizesFor(b, t, shaped.Sizes(b, like))...))
		}
		spec.Results[i] = t.Elem()
	}
	for _, operand := range nest.Operands() {
		nest.Maps = append(nest.Maps, payload.MinorIdentityMap(rank, operand.Type().Rank()))
	}
	return nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		spec.Operands = nil
		spec.Args = args[:op.NumOperands()]
		return b.CreateFrom(op.Def(), spec).Results()
	})
}

// ToCategory is the pattern that replaces an op such as linalg.add by a linalg.elementwise.
func ToCategory() *payload.Pattern {
	rewrite := func(rw *payload.Rewriter, op *payload.Op) error {
		s := linalg.Structured{Op: op}
		if !op.Is(linalg.PointwiseOp(s.Function())) {
			return payload.NoMatch("it is not named for a function")
		}
		rw.ReplaceOp(op, linalg.Named(rw.Builder, linalg.ElementwiseName, s.Inputs(), s.Inits(),
			payload.NamedAttr{Name: "kind", Value: linalg.ElementwiseKind.Case(s.Function())},
			payload.NamedAttr{Name: "indexing_maps", Value: payload.ArrayOf(s.Maps())}).Op)
		return nil
	}
	return &payload.Pattern{Name: "named-to-elementwise", Roots: linalg.StructuredNames(), Rewrite: rewrite}
}

// FoldTransposes is the pattern that has a linalg.elementwise index the sources of its transposed inputs.
var FoldTransposes = payload.Pattern{Name: "transpose-into-elementwise", Root: linalg.ElementwiseName, Rewrite: foldTranspose}

func foldTranspose(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	for i, input := range s.Inputs() {
		if transpose := input.DefinedBy(linalg.TransposeName); transpose != nil {
			maps := s.Maps()
			maps[i] = linalg.Structured{Op: transpose}.Maps()[0].Compose(maps[i])
			rw.SetOperand(op, i, transpose.Operand(0))
			rw.SetAttr(op, "indexing_maps", payload.ArrayOf(maps))
			return nil
		}
	}
	return payload.NoMatch("no input is a transpose")
}
