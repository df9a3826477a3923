package tensor

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/retype"
	"github.com/tinytile/tinytile/payload"
)

// The names of ops.
const (
	ExpandShapeName   = "tensor.expand_shape"
	CollapseShapeName = "tensor.collapse_shape"
)

// CollapsedType is the type that a tensor.collapse_shape gives.
func CollapsedType(t *payload.Type, groups shaped.Reassociation) *payload.Type {
	return payload.TensorOf(groups.Collapse(t.Shape()), t.Elem())
}

// CollapseShape builds a tensor.collapse_shape.
func CollapseShape(b *payload.Builder, source *payload.Value, groups shaped.Reassociation) *payload.Value {
	t := CollapsedType(source.Type(), groups).WithEncoding(source.Type().Encoding())
	return b.Create(CollapseShapeName, groups.CollapseSpec(source, t)).Result(0)
}

// ExpandShape builds a tensor.expand_shape. sizes may be nil if no group of t has two dynamic sizes.
func ExpandShape(
	b *payload.Builder, source *payload.Value, t *payload.Type, groups shaped.Reassociation, sizes []payload.Mixed,
) *payload.Value {
	return b.Create(ExpandShapeName, groups.ExpandSpec(b, source, t, sizes)).Result(0)
}

func foldRegrouping(op *payload.Op, source payload.Attr, inverse string) []payload.Folded {
	if v := shaped.FoldInverseReshape(op, inverse); v != nil {
		return v.Folded()
	}
	if dense, ok := source.(payload.DenseAttr); ok && op.Result(0).Type().IsStatic() {
		return payload.FoldedTo(dense.Reshape(op.Result(0).Type()))
	}
	return nil
}

var expandShapeDef = payload.OpDef{
	Name: ExpandShapeName,
	Doc:  "Splits each dimension of a tensor into a group of dimensions.",
	Operands: []payload.Slot{
		{Name: "src", Type: payload.AnyTensor}, {Name: "output_shape", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.AnyTensor, Hint: "expanded"}},
	Attrs:   shaped.ExpandAttrs,
	Format:  shaped.ExpandFormat,
	Effects: payload.Pure,
	Impls:   []any{&retype.Trait{}, &trait.ResultShapes{Size: shaped.SizeOfExpansion}, &shaped.ExpandSyntax},
	Verify:  shaped.VerifyExpand,
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		return foldRegrouping(op, consts[0], CollapseShapeName)
	},
}

var collapseShapeDef = payload.OpDef{
	Name:     CollapseShapeName,
	Doc:      "Merges groups of adjacent dimensions of a tensor.",
	Operands: []payload.Slot{{Name: "src", Type: payload.AnyTensor}},
	Results:  []payload.Slot{{Name: "result", Type: payload.AnyTensor, Hint: "collapsed"}},
	Attrs:    shaped.CollapseAttrs,
	Format:   shaped.CollapseFormat,
	Effects:  payload.Pure,
	Impls:    []any{&retype.Trait{}, &trait.ResultShapes{Size: shaped.SizeOfCollapse}},
	Verify:   func(op *payload.Op) error { return shaped.VerifyReshape(op, op.Operand(0).Type(), op.Result(0).Type()) },
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		return foldRegrouping(op, consts[0], ExpandShapeName)
	},
}

var reshapeDef = payload.OpDef{
	Name: "tensor.reshape",
	Doc:  "Gives the elements of a tensor the shape that another tensor lists.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyTensor}, {Name: "shape", Type: &payload.Constraint{
		Name:  "a 1-D tensor of signless integers or indices",
		Match: func(t *payload.Type) bool { return indexTensor.Allows(t) && t.Rank() == 1 },
	}}},
	Results: []payload.Slot{{Name: "result", Type: payload.AnyTensor, Hint: "reshape"}},
	Format:  "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
	Effects: payload.Pure,
	Impls:   []any{&retype.Trait{}},
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if from.IsStatic() && to.IsStatic() && from.NumElements() != to.NumElements() {
			return op.Errorf("%v has %d elements, and %v has %d", from, from.NumElements(), to, to.NumElements())
		}
		return shaped.VerifyShapeOperand(op)
	},
	Fold: foldReshape,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		earlier := op.Operand(0).DefinedBy("tensor.reshape")
		if earlier != nil {
			rw.SetOperand(op, 0, earlier.Operand(0))
		}
		return earlier != nil
	},
}

func foldReshape(op *payload.Op, consts []payload.Attr) []payload.Folded {
	source := op.Operand(0)
	if folded := foldSplat(op, consts); folded != nil || !source.Type().IsRanked() || source.Type() != op.Result(0).Type() {
		return folded
	}
	if source.Type().Rank() <= 1 {
		return source.Folded()
	}
	sizes := op.Operand(1).DefinedBy("tensor.from_elements")
	if sizes == nil {
		return nil
	}
	for i, size := range sizes.Operands() {
		dim := size.DefinedBy("tensor.dim")
		if !size.Mixed().Is(source.Type().Dim(i)) && (dim == nil || dim.Operand(0) != source || !dim.Operand(1).Mixed().Is(int64(i))) {
			return nil
		}
	}
	return source.Folded()
}

var concatDef = payload.OpDef{
	Name:     "tensor.concat",
	Doc:      "Joins tensors along one dimension.",
	Operands: []payload.Slot{{Name: "inputs", Type: payload.RankedTensor, Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor, Hint: "concat"}},
	Attrs:    []payload.AttrSlot{{Name: "dim", Kind: payload.Int64}},
	Format:   "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
	Effects:  payload.Pure,
	Impls:    []any{&trait.ResultShapes{Size: concatSize}},
	Verify:   verifyConcat,
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		if op.NumOperands() > 1 {
			return nil
		}
		return shaped.FoldToOperand(op, consts)
	},
}

// ConcatShape is the most that the types of its inputs state of a concatenation's shape.
func ConcatShape(inputs []*payload.Value, along int) []int64 {
	shape := slices.Clone(inputs[0].Type().Shape())
	for _, input := range inputs[1:] {
		for dim, size := range input.Type().Shape() {
			if dim == along {
				shape[dim] = shaped.Add(shape[dim], size)
			} else if shape[dim] == payload.Dynamic {
				shape[dim] = size
			}
		}
	}
	return shape
}

func concatSize(result *payload.Value, dim int) trait.Size {
	inputs := result.Op().Operands()
	along := int(result.Op().Int("dim"))
	if dim != along {
		if size := ConcatShape(inputs, along)[dim]; size != payload.Dynamic {
			return trait.SizeIs(payload.Static(size))
		}
		return trait.SizeOf(inputs[0], dim)
	}
	sizes := make([]trait.Term, len(inputs))
	for i, input := range inputs {
		sizes[i] = trait.Term{Of: input, Dim: dim}
	}
	return trait.Sum(sizes...)
}

func verifyConcat(op *payload.Op) error {
	inputs := op.Operands()
	t := op.Result(0).Type()
	along := op.Int("dim")
	if len(inputs) == 0 {
		return op.Errorf("it needs at least one input")
	}
	if along < 0 || along >= int64(t.Rank()) {
		return op.Errorf("%v has no dimension %d", t, along)
	}
	for _, input := range inputs {
		if input.Type().Rank() != t.Rank() || input.Type().Elem() != t.Elem() {
			return op.Errorf("the input %v and the result %v differ in rank or element type", input.Type(), t)
		}
	}
	shape := ConcatShape(inputs, int(along))
	for _, input := range inputs {
		for dim, size := range input.Type().Shape() {
			if dim != int(along) && !shaped.Agree(size, shape[dim]) {
				return op.Errorf("its inputs have sizes %d and %d in dimension %d, which is not the one that is joined",
					shape[dim], size, dim)
			}
		}
	}
	if !slices.EqualFunc(shape, t.Shape(), shaped.Agree) {
		return op.Errorf("its inputs join to %v, not %v", t.WithShape(shape), t)
	}
	return nil
}
