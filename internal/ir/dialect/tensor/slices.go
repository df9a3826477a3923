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
	ExtractSliceName        = "tensor.extract_slice"
	InsertSliceName         = "tensor.insert_slice"
	ParallelInsertSliceName = "tensor.parallel_insert_slice"
)

// ExtractSliceOp is a view of a tensor.extract_slice.
type ExtractSliceOp struct{ *payload.Op }

// OpName is the name of the ops that the view fits.
func (ExtractSliceOp) OpName() string { return ExtractSliceName }

// Source is the tensor that is sliced.
func (e ExtractSliceOp) Source() *payload.Value { return e.Operand(0) }

// Slice is the part that is taken.
func (e ExtractSliceOp) Slice() shaped.Slice { return shaped.SliceOf(e.Op) }

// Dropped marks the unit dimensions of the slice that the result leaves out.
func (e ExtractSliceOp) Dropped() []bool {
	return shaped.DroppedDims(e.MixedList("static_sizes", "sizes"), e.Result(0).Type().Shape())
}

// IsRankReducing reports whether any dimension is dropped.
func (e ExtractSliceOp) IsRankReducing() bool {
	return e.Result(0).Type().Rank() != e.Source().Type().Rank()
}

// InsertSliceOp is a view of a tensor.insert_slice or, through AsInsertion, of a tensor.parallel_insert_slice.
type InsertSliceOp struct{ *payload.Op }

// AsInsertion is the checked cast from either kind of slice insertion. op may be nil.
func AsInsertion(op *payload.Op) (InsertSliceOp, bool) {
	return InsertSliceOp{op}, op.Is(InsertSliceName, ParallelInsertSliceName)
}

// OpName is the name of the ops that payload.As accepts.
func (InsertSliceOp) OpName() string { return InsertSliceName }

// Source is the tensor that is inserted.
func (i InsertSliceOp) Source() *payload.Value { return i.Operand(0) }

// Dest is the tensor that it is inserted into.
func (i InsertSliceOp) Dest() *payload.Value { return i.Operand(1) }

// Slice is the part of Dest that is replaced.
func (i InsertSliceOp) Slice() shaped.Slice { return shaped.SliceOf(i.Op) }

// Dropped marks the unit dimensions of the slice that the source leaves out.
func (i InsertSliceOp) Dropped() []bool {
	return shaped.DroppedDims(i.MixedList("static_sizes", "sizes"), i.Source().Type().Shape())
}

// IsRankReducing reports whether any dimension is dropped.
func (i InsertSliceOp) IsRankReducing() bool {
	return i.Source().Type().Rank() != i.Dest().Type().Rank()
}

// SliceType is the type of a slice of source that keeps every dimension.
func SliceType(source *payload.Type, sizes []payload.Mixed) *payload.Type {
	return source.WithShape(shaped.ShapeOf(sizes))
}

// ExtractSlice builds a tensor.extract_slice that keeps every dimension.
func ExtractSlice(b *payload.Builder, source *payload.Value, slice shaped.Slice) *payload.Value {
	return ExtractSliceAs(b, source, slice, SliceType(source.Type(), slice.Sizes))
}

// ExtractSliceAs builds a tensor.extract_slice of a type, which may leave out unit dimensions.
func ExtractSliceAs(b *payload.Builder, source *payload.Value, slice shaped.Slice, t *payload.Type) *payload.Value {
	return slice.Addressing(b, source).Create(b, ExtractSliceName, t, source).Result(0)
}

// InsertSlice builds a tensor.insert_slice.
func InsertSlice(b *payload.Builder, source, dest *payload.Value, slice shaped.Slice) *payload.Value {
	return slice.Addressing(b, dest).Create(b, InsertSliceName, dest.Type(), source, dest).Result(0)
}

// ParallelInsertSlice builds a tensor.parallel_insert_slice.
func ParallelInsertSlice(b *payload.Builder, source, dest *payload.Value, slice shaped.Slice) *payload.Op {
	return b.Create(ParallelInsertSliceName,
		slice.Addressing(b.At(payload.Before(b.Point().Block().Parent())), dest).Spec(nil, source, dest))
}

var extractSliceDef = payload.OpDef{
	Name: ExtractSliceName,
	Doc:  "Gives a strided part of a tensor. The result may leave out dimensions of size 1.",
	Operands: []payload.Slot{
		{Name: "source", Type: payload.RankedTensor},
		{Name: "offsets", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "strides", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Hint: "extracted_slice"}},
	Attrs:   shaped.SliceAttrs,
	Format:  "$source " + shaped.SliceFormat + " attr-dict `:` type($source) `to` type($result)",
	Effects: payload.Pure,
	Impls:   []any{&retype.Trait{OnlyUnitDims: true}, &trait.ResultShapes{Size: shaped.SizeOfSlice}},
	Verify:  func(op *payload.Op) error { return shaped.VerifySlice(op, op.Operand(0).Type(), op.Result(0).Type()) },
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		source := op.Operand(0)
		t := op.Result(0).Type()
		if folded := foldSplat(op, consts); folded != nil {
			return folded
		}
		if source.Type() == t && shaped.SliceOf(op).Covers(t.Shape()) {
			return source.Folded()
		}
		if insert := source.DefinedBy(InsertSliceName); insert != nil && insert.Operand(0).Type() == t && shaped.SameSlice(insert, op) {
			return insert.Operand(0).Folded()
		}
		return nil
	},
}

var insertionOperands = []payload.Slot{
	{Name: "source", Type: payload.RankedTensor},
	{Name: "dest", Type: payload.RankedTensor},
	{Name: "offsets", Type: payload.IndexOnly, Arity: payload.Variadic},
	{Name: "sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
	{Name: "strides", Type: payload.IndexOnly, Arity: payload.Variadic},
}

const insertionFormat = "$source `into` $dest " + shaped.SliceFormat + " attr-dict `:` type($source) `into` type($dest)"

func verifyInsertion(op *payload.Op) error {
	return shaped.VerifySlice(op, op.Operand(1).Type(), op.Operand(0).Type())
}

var insertSliceDef = payload.OpDef{
	Name:     InsertSliceName,
	Doc:      "Gives a copy of a tensor with a strided part replaced. The source may leave out dimensions of size 1.",
	Operands: insertionOperands,
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor, SameAs: "dest", Hint: "inserted_slice"}},
	Attrs:    shaped.SliceAttrs,
	Format:   insertionFormat,
	Effects:  payload.Pure,
	Impls:    []any{&retype.Trait{OnlyUnitDims: true}, &writesDest, &trait.ShapesOfInits},
	Verify:   verifyInsertion,
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		source := op.Operand(0)
		dest := op.Operand(1)
		slice := shaped.SliceOf(op)
		if source.Type() == dest.Type() && slice.Covers(dest.Type().Shape()) {
			return source.Folded()
		}
		extract := source.DefinedBy(ExtractSliceName)
		if extract != nil && extract.Operand(0) == dest && shaped.SameSlice(extract, op) ||
			slices.ContainsFunc(slice.Sizes, func(size payload.Mixed) bool { return size.Is(0) }) {
			return dest.Folded()
		}
		return nil
	},
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool { // An insertion hides an earlier one at the same place.
		earlier := op.Operand(1).DefinedBy(InsertSliceName)
		if earlier == nil || earlier.Operand(0).Type() != op.Operand(0).Type() || !shaped.SameSlice(earlier, op) {
			return false
		}
		rw.SetOperand(op, 1, earlier.Operand(1))
		return true
	},
}

var parallelInsertSliceDef = payload.OpDef{
	Name:     ParallelInsertSliceName,
	Doc:      "Contributes one iteration's slice to a shared output of an scf.forall.",
	Operands: insertionOperands,
	Attrs:    shaped.SliceAttrs,
	Format:   insertionFormat,
	Parents:  []string{"scf.forall.in_parallel"},
	Verify:   verifyInsertion,
}
