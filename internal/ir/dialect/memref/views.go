package memref

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// The names of ops.
const (
	SubViewName       = "memref.subview"
	ExpandShapeName   = "memref.expand_shape"
	CollapseShapeName = "memref.collapse_shape"
)

// SubViewOp is a view of a memref.subview.
type SubViewOp struct{ *payload.Op }

// OpName is the name of the ops that the view fits.
func (SubViewOp) OpName() string { return SubViewName }

// Source is the memref that is sliced.
func (s SubViewOp) Source() *payload.Value { return s.Operand(0) }

// Slice is the part that is viewed.
func (s SubViewOp) Slice() shaped.Slice { return shaped.SliceOf(s.Op) }

// Dropped marks the unit dimensions of the slice that the result leaves out.
func (s SubViewOp) Dropped() []bool {
	if !s.IsRankReducing() {
		return make([]bool, s.Source().Type().Rank())
	}
	if dropped, ok := droppedDims(SubViewType(s.Source().Type(), s.Slice()), s.Result(0).Type()); ok {
		return dropped
	}
	return shaped.DroppedDims(s.Slice().Sizes, s.Result(0).Type().Shape())
}

// IsRankReducing reports whether any dimension is dropped.
func (s SubViewOp) IsRankReducing() bool {
	return s.Result(0).Type().Rank() != s.Source().Type().Rank()
}

// SubView builds a memref.subview that keeps every dimension.
func SubView(b *payload.Builder, source *payload.Value, slice shaped.Slice) *payload.Value {
	slice = slice.Addressing(b, source)
	return SubViewAs(b, source, slice, SubViewType(source.Type(), slice))
}

// ReducedSubView builds a memref.subview of a shape, which may leave out unit dimensions.
func ReducedSubView(b *payload.Builder, source *payload.Value, slice shaped.Slice, shape []int64) *payload.Value {
	slice = slice.Addressing(b, source)
	return SubViewAs(b, source, slice, ReducedSubViewType(source.Type(), slice, shape))
}

// SubViewAs builds a memref.subview of a type.
func SubViewAs(b *payload.Builder, source *payload.Value, slice shaped.Slice, t *payload.Type) *payload.Value {
	return slice.Create(b, SubViewName, t, source).Result(0)
}

var subViewDef = payload.OpDef{
	Name:     SubViewName,
	Doc:      "Views a strided part of a memref. The result may leave out dimensions of size 1.",
	Operands: slicingOperands,
	Results:  []payload.Slot{{Name: "result", Type: strided, Hint: "subview"}},
	Attrs:    shaped.SliceAttrs,
	Format:   "$source " + shaped.SliceFormat + " attr-dict `:` type($source) `to` type($result)",
	Effects:  payload.Pure,
	Impls:    []any{&trait.ResultShapes{Size: shaped.SizeOfSlice, AnalysisOnly: true}, &trait.View{}},
	Verify:   verifySubView,
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		source := op.Operand(0)
		t := op.Result(0).Type()
		if source.Type() != t {
			return nil
		}
		slice := shaped.SliceOf(op)
		earlier := source.DefinedBy(SubViewName)
		if slice.Covers(t.Shape()) ||
			earlier != nil && shaped.AllAre(slice.Offsets, 0) && slice.HasUnitStrides() &&
				shaped.Equal(slice.Sizes, shaped.SliceOf(earlier).Sizes) {
			return source.Folded()
		}
		return nil
	},
}

func verifySubView(op *payload.Op) error {
	source := op.Operand(0).Type()
	t := op.Result(0).Type()
	if !IsStrided(source) {
		return op.Errorf("its source must be a strided memref, not %v", source)
	}
	if err := shaped.VerifySlice(op, source, t); err != nil {
		return err
	}
	slice := shaped.SliceOf(op)
	if want := WithoutDims(SubViewType(source, slice), SubViewOp{op}.Dropped()); !SameLayout(want, t) {
		return op.Errorf("this slice of %v has type %v, not %v", source, want, t)
	}
	return nil
}

// ExpandShape builds a memref.expand_shape. sizes may be nil if no group of shape has two dynamic sizes.
func ExpandShape(
	b *payload.Builder, source *payload.Value, shape []int64, groups shaped.Reassociation, sizes []payload.Mixed,
) *payload.Value {
	return b.Create(ExpandShapeName, groups.ExpandSpec(b, source, ExpandedType(source.Type(), shape, groups), sizes)).Result(0)
}

// CollapseShape builds a memref.collapse_shape.
func CollapseShape(b *payload.Builder, source *payload.Value, groups shaped.Reassociation) *payload.Value {
	return b.Create(CollapseShapeName, groups.CollapseSpec(source, CollapsedType(source.Type(), groups))).Result(0)
}

func foldRegrouping(op *payload.Op, inverse string) []payload.Folded {
	if v := shaped.FoldInverseReshape(op, inverse); v != nil {
		return v.Folded()
	}
	return nil
}

var expandShapeDef = payload.OpDef{
	Name:     ExpandShapeName,
	Doc:      "Views each dimension of a memref as a group of dimensions.",
	Operands: []payload.Slot{{Name: "src", Type: strided}, {Name: "output_shape", Type: payload.IndexOnly, Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "result", Type: strided, Hint: "expand_shape"}},
	Attrs:    shaped.ExpandAttrs,
	Format:   shaped.ExpandFormat,
	Effects:  payload.Pure,
	Impls:    []any{&trait.View{}, &trait.ResultShapes{Size: shaped.SizeOfExpansion}, &shaped.ExpandSyntax},
	Verify: func(op *payload.Op) error {
		if err := shaped.VerifyExpand(op); err != nil {
			return err
		}
		return verifyResultTypes(op,
			[]*payload.Type{ExpandedType(op.Operand(0).Type(), op.Result(0).Type().Shape(), shaped.ReassociationOf(op))})
	},
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded { return foldRegrouping(op, CollapseShapeName) },
}

var collapseShapeDef = payload.OpDef{
	Name:     CollapseShapeName,
	Doc:      "Views contiguous groups of dimensions of a memref as single dimensions.",
	Operands: []payload.Slot{{Name: "src", Type: strided}},
	Results:  []payload.Slot{{Name: "result", Type: strided, Hint: "collapse_shape"}},
	Attrs:    shaped.CollapseAttrs,
	Format:   shaped.CollapseFormat,
	Effects:  payload.Pure,
	Impls:    []any{&trait.ResultShapes{Size: shaped.SizeOfCollapse, AnalysisOnly: true}, &trait.View{}},
	Verify: func(op *payload.Op) error {
		source := op.Operand(0).Type()
		groups := shaped.ReassociationOf(op)
		if err := shaped.VerifyReshape(op, source, op.Result(0).Type()); err != nil {
			return err
		}
		if possible, _ := Contiguity(source, groups); !possible {
			return op.Errorf("the groups %v of %v are not contiguous", groups.Attr(), source)
		}
		return verifyResultTypes(op, []*payload.Type{CollapsedType(source, groups)})
	},
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded { return foldRegrouping(op, ExpandShapeName) },
}

var reshapeDef = payload.OpDef{
	Name: "memref.reshape",
	Doc:  "Views a contiguous memref with the shape that another memref lists.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyMemRef}, {Name: "shape", Access: payload.Reads, Type: &payload.Constraint{
		Name: "a 1-D memref of signless integers or indices", Match: func(t *payload.Type) bool {
			return flat.Allows(t) && t.Elem().IsIntOrIndex() && t.Elem().Signedness() == payload.Signless
		},
	}}},
	Results: []payload.Slot{{Name: "result", Type: payload.AnyMemRef, Hint: "reshape"}},
	Format:  "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
	Effects: payload.SlotEffects,
	Impls:   []any{&trait.View{}},
	Verify: func(op *payload.Op) error {
		if err := verifyIdentityLayouts(op); err != nil {
			return err
		}
		return shaped.VerifyShapeOperand(op)
	},
}

func verifyIdentityLayouts(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	if !HasIdentityLayout(from) || !HasIdentityLayout(to) {
		return op.Errorf("%v and %v must both have the identity layout", from, to)
	}
	return nil
}

var transposeDef = payload.OpDef{
	Name:     "memref.transpose",
	Doc:      "Views a memref with its dimensions in another order.",
	Operands: []payload.Slot{{Name: "in", Type: strided}},
	Results:  []payload.Slot{{Name: "result", Type: strided, Hint: "transpose"}},
	Attrs:    []payload.AttrSlot{{Name: "permutation", Kind: payload.AnyMap}},
	Effects:  payload.Pure,
	Impls:    []any{&trait.View{}, &transposeSyntax},
	Verify: func(op *payload.Op) error {
		source := op.Operand(0).Type()
		t := op.Result(0).Type()
		permutation := op.Map("permutation")
		if !permutation.IsPermutation() || permutation.NumDims() != source.Rank() {
			return op.Errorf("%v is not a permutation of the %d dimensions of %v", permutation, source.Rank(), source)
		}
		if want := TransposedType(source, permutation); !SameLayout(want, t) {
			return op.Errorf("transposing %v gives %v, not %v", source, want, t)
		}
		return nil
	},
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		if !op.Map("permutation").IsIdentity() {
			return nil
		}
		return shaped.FoldToOperand(op, consts)
	},
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		earlier := op.Operand(0).DefinedBy(op.Name())
		if earlier != nil {
			rw.SetAttr(op, "permutation", op.Map("permutation").Compose(earlier.Map("permutation")))
			rw.SetOperand(op, 0, earlier.Operand(0))
		}
		return earlier != nil
	},
}

var viewDef = payload.OpDef{
	Name: "memref.view",
	Doc:  "Views the bytes of a buffer, from an offset on, as a contiguous memref of any element type.",
	Operands: []payload.Slot{
		{
			Name: "source", Type: &payload.Constraint{
				Name: "a 1-D memref of i8", Match: func(t *payload.Type) bool { return flat.Allows(t) && t.Elem() == payload.I8 },
			},
		},
		{Name: "byte_shift", Type: payload.IndexOnly},
		{Name: "sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedMemRef, Hint: "view"}},
	Format:  "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type(results)",
	Effects: payload.Pure,
	Impls:   []any{&trait.View{}},
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if from.MemorySpace() != to.MemorySpace() {
			return op.Errorf("%v and %v differ in memory space", from, to)
		}
		if err := verifyIdentityLayouts(op); err != nil {
			return err
		}
		return shaped.VerifyDynamicSizes(op, "sizes")
	},
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		if !op.Result(0).Type().IsStatic() || !op.Operand(1).Mixed().Is(0) {
			return nil
		}
		return shaped.FoldToOperand(op, consts)
	},
}
