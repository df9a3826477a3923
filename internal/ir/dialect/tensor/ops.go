// Package tensor is the dialect of operations on immutable multi-dimensional values.
package tensor

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/retype"
	"github.com/tinytile/tinytile/payload"
)

// Ops returns the dialect's definitions.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{
		&bitcastDef, &castDef, &collapseShapeDef, &concatDef, &dimDef, &emptyDef, &expandShapeDef, &extractDef,
		&extractSliceDef, &fromElementsDef, &gatherDef, &generateDef, &insertDef, &insertSliceDef, &padDef,
		&parallelInsertSliceDef, &rankDef, &reshapeDef, &scatterDef, &splatDef, &yieldDef,
	}
}

var (
	numericTensor = &payload.Constraint{Name: "a tensor of integers or floats", Match: func(t *payload.Type) bool {
		return t.IsTensor() && (t.Elem().IsInt() || t.Elem().IsFloat())
	}}
	tensorWithDims = &payload.Constraint{Name: "a tensor whose rank is not 0", Match: func(t *payload.Type) bool {
		return t.IsTensor() && (!t.IsRanked() || t.Rank() > 0)
	}}
)

var castDef = payload.OpDef{
	Name:     "tensor.cast",
	Doc:      "Changes what a tensor's type states of its shape, and nothing else.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyTensor}},
	Results:  []payload.Slot{{Name: "dest", Type: payload.AnyTensor, Hint: "cast"}},
	Format:   "$source attr-dict `:` type($source) `to` type($dest)",
	Effects:  payload.Pure,
	Impls:    []any{&retype.Trait{}, &trait.KeepsShape{}},
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if !CanCast(from, to) {
			return op.Errorf("%v cannot be cast to %v: the element type and the known sizes must agree", from, to)
		}
		return nil
	},
	Fold: shaped.FoldToOperand,
}

// CanCast reports whether tensor.cast converts between two types.
func CanCast(from, to *payload.Type) bool {
	return from.IsTensor() && to.IsTensor() && from.Elem() == to.Elem() && payload.CompatibleShapes(from, to)
}

// Cast gives a tensor another type. It builds nothing if the type is the same.
func Cast(b *payload.Builder, v *payload.Value, t *payload.Type) *payload.Value {
	if v.Type() == t {
		return v
	}
	return b.Create("tensor.cast", payload.Spec{Args: []*payload.Value{v}, Results: []*payload.Type{t}}).Result(0)
}

// KeepsStaticSizes reports whether to states all that from does of one tensor's type.
func KeepsStaticSizes(from, to *payload.Type) bool {
	return from.IsTensor() && to.IsTensor() && from.Elem() == to.Elem() &&
		from.Encoding() == to.Encoding() && shaped.AtLeastAsStatic(to, from)
}

// Uncast returns the source of v if v is a cast that only forgets sizes, and otherwise v.
func Uncast(v *payload.Value) *payload.Value {
	if cast := v.DefinedBy("tensor.cast"); cast != nil && KeepsStaticSizes(v.Type(), cast.Operand(0).Type()) {
		return cast.Operand(0)
	}
	return v
}

// FoldCasts is a FoldInPlace hook that applies Uncast to each operand.
func FoldCasts(rw *payload.Rewriter, op *payload.Op) bool {
	return shaped.ReplaceOperands(rw, op, Uncast)
}

var bitcastDef = payload.OpDef{
	Name:     "tensor.bitcast",
	Doc:      "Reads the bits of each element as another type of the same width.",
	Operands: []payload.Slot{{Name: "source", Type: numericTensor}},
	Results:  []payload.Slot{{Name: "dest", Type: numericTensor}},
	Format:   "$source attr-dict `:` type($source) `to` type($dest)",
	Effects:  payload.Pure,
	Impls:    []any{&retype.Trait{}},
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if from.Elem().Width() != to.Elem().Width() || !payload.CompatibleShapes(from, to) {
			return op.Errorf("%v cannot be read as %v: the element width and the known sizes must agree", from, to)
		}
		return nil
	},
	Fold: shaped.FoldToOperand,
}

var dimDef = payload.OpDef{
	Name:         "tensor.dim",
	Doc:          "Gives the size of one dimension of a tensor.",
	Operands:     []payload.Slot{{Name: "source", Type: tensorWithDims}, {Name: "index", Type: payload.IndexOnly}},
	Results:      []payload.Slot{{Name: "result", Type: payload.IndexOnly, Hint: "dim"}},
	Format:       "attr-dict $source `,` $index `:` type($source)",
	Effects:      payload.Pure,
	Impls:        []any{&trait.GivesDim{}},
	Speculatable: shaped.IsDimInRange,
	FoldInPlace:  FoldCasts,
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		return shaped.FoldDim(op, func(source *payload.Value, dim int) *payload.Value {
			switch def := source.Op(); {
			case def.Is("tensor.generate"):
				return shaped.SizeOperand(source, dim, 0)
			case def.Is(ExtractSliceName) && def.Operand(0).Type().Rank() == source.Type().Rank():
				return def.MixedList("static_sizes", "sizes")[dim].Value
			}
			return nil
		})
	},
}

var rankDef = payload.OpDef{
	Name:     "tensor.rank",
	Doc:      "Gives the number of dimensions of a tensor.",
	Operands: []payload.Slot{{Name: "tensor", Type: payload.AnyTensor}},
	Results:  []payload.Slot{{Name: "result", Type: payload.IndexOnly, Hint: "rank"}},
	Format:   "$tensor attr-dict `:` type($tensor)",
	Effects:  payload.Pure,
	Fold:     shaped.FoldRank,
}

var emptyDef = payload.OpDef{
	Name:     "tensor.empty",
	Doc:      "Gives a tensor that has a shape but no defined contents.",
	Operands: []payload.Slot{{Name: "dynamicSizes", Type: payload.IndexOnly, Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor}},
	Format:   "`(` $dynamicSizes `)` attr-dict `:` type($result)",
	Effects:  payload.Pure,
	Impls:    []any{&shapeOfTrailingOperands},
	Verify:   func(op *payload.Op) error { return shaped.VerifyDynamicSizes(op, "dynamicSizes") },
}

// shapeOfTrailingOperands serves the ops whose last operands are the dynamic sizes of their result.
var shapeOfTrailingOperands = trait.ResultShapes{Size: func(result *payload.Value, dim int) trait.Size {
	first := result.Op().NumOperands() - result.Type().NumDynamic()
	return trait.SizeIs(shaped.SizeOperand(result, dim, first).Mixed())
}}

// Empty builds a tensor.empty of these sizes.
func Empty(b *payload.Builder, sizes []payload.Mixed, elem *payload.Type) *payload.Value {
	shape, values := payload.SplitMixed(sizes)
	return EmptyOf(b, payload.TensorOf(shape, elem), values...)
}

// EmptyOf builds a tensor.empty of a type, given its dynamic sizes.
func EmptyOf(b *payload.Builder, t *payload.Type, dynamicSizes ...*payload.Value) *payload.Value {
	return b.Create("tensor.empty", payload.Spec{Args: dynamicSizes, Results: []*payload.Type{t}}).Result(0)
}

// Destination returns a tensor with the shape of an op's result that does not depend on it: its
// init, or else a new tensor.empty before the op. It is nil if the sizes cannot be worked out.
func Destination(b *payload.Builder, result *payload.Value) *payload.Value {
	if init := trait.TiedInit(result); init != nil {
		return init.Value()
	}
	b = b.At(payload.Before(result.Op()))
	if result.Type().IsStatic() {
		return Empty(b, shaped.Statics(result.Type().Shape()), result.Type().Elem())
	}
	if sizes, ok := shaped.ResultSizes(b, result); ok {
		return Empty(b, sizes, result.Type().Elem())
	}
	return nil
}
