package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

var sliceInsertions = []string{"tensor.insert_slice", "tensor.parallel_insert_slice"}

const errSliceOutOfBounds = payload.NoMatch("the slice would be out of bounds")

// constantSlice is the slice of op with its constant operands folded in, if there are any and they fit whole.
func constantSlice(op *payload.Op, whole *payload.Value) (shaped.Slice, error) {
	if !hasConstantIndex(op) {
		return shaped.Slice{}, errNoConstantSize
	}
	slice, changed := shaped.SliceOf(op).Folded()
	if !changed {
		return slice, errNoConstantSize
	}
	return slice, checkInBounds(slice, whole)
}

func checkInBounds(slice shaped.Slice, whole *payload.Value) error {
	if dim, _ := slice.OutOfBounds(whole.Type().Shape()); dim >= 0 {
		return errSliceOutOfBounds
	}
	return nil
}

func hasConstantIndex(op *payload.Op) bool {
	for i := range op.NumOperands() {
		if _, ok := op.Operand(i).ConstantInt(); ok {
			return true
		}
	}
	return false
}

// extract_slice x[%c0] [%c4] => cast(extract_slice x[0] [4])
func foldExtractSliceConstants(rw *payload.Rewriter, op *payload.Op) error {
	e := tensor.ExtractSliceOp{Op: op}
	slice, err := constantSlice(op, e.Source())
	if err != nil {
		return err
	}
	t := tensor.SliceType(op.Result(0).Type(), shaped.Kept(slice.Sizes, e.Dropped()))
	return replaceThroughCast(rw, op, tensor.ExtractSliceAs(rw.Builder, e.Source(), slice, t))
}

// extract_slice(cast(x)) => extract_slice(x)
func extractSliceOfCast(rw *payload.Rewriter, op *payload.Op) error {
	source := tensor.Uncast(op.Operand(0))
	if source == op.Operand(0) || hasConstantIndex(op) {
		return errNoLossyCast
	}
	err := checkInBounds(shaped.SliceOf(op), source)
	if err == nil {
		rw.Replace(op, tensor.ExtractSliceAs(rw.Builder, source, shaped.SliceOf(op), op.Result(0).Type()))
	}
	return err
}

// withStatedSizes makes constants of the sizes of a slice that its reduced shape states.
func withStatedSizes(slice shaped.Slice, dropped []bool, reduced []int64) shaped.Slice {
	for i, size := range shaped.Restored(reduced, dropped, 1) {
		if size != payload.Dynamic {
			slice.Sizes[i] = payload.Static(size)
		}
	}
	return slice
}

// cast(extract_slice x [%n]) to tensor<4xf32> => extract_slice x [4]
func castOfExtractSlice(rw *payload.Rewriter, op *payload.Op) error {
	e, ok := payload.As[tensor.ExtractSliceOp](op.Operand(0).Op())
	t := op.Result(0).Type()
	if !ok || !tensor.KeepsStaticSizes(e.Result(0).Type(), t) || t == e.Result(0).Type() {
		return errOtherProducer
	}
	slice := withStatedSizes(e.Slice(), e.Dropped(), t.Shape())
	err := checkInBounds(slice, e.Source())
	if err == nil {
		rw.Replace(op, tensor.ExtractSliceAs(rw.Builder, e.Source(), slice, t))
	}
	return err
}

func replaceSliceInsertion(rw *payload.Rewriter, op *payload.Op, source, dest *payload.Value, slice shaped.Slice) error {
	if op.NumResults() == 0 {
		rw.ReplaceOp(op, tensor.ParallelInsertSlice(rw.Builder, source, dest, slice))
		return nil
	}
	return replaceThroughCast(rw, op, tensor.InsertSlice(rw.Builder, source, dest, slice))
}

// insert_slice x into y[%c0] [%c4] => insert_slice cast(x) into y[0] [4]
func foldInsertSliceConstants(rw *payload.Rewriter, op *payload.Op) error {
	insert := tensor.InsertSliceOp{Op: op}
	slice, err := constantSlice(op, insert.Dest())
	if err != nil {
		return err
	}
	b := rw.Builder
	if op.NumResults() == 0 {
		b = rw.At(payload.Before(op.Parent()))
	}
	t := tensor.SliceType(insert.Source().Type(), shaped.Kept(slice.Sizes, insert.Dropped()))
	return replaceSliceInsertion(rw, op, tensor.Cast(b, insert.Source(), t), insert.Dest(), slice)
}

// insert_slice cast(x) into cast(y) => cast(insert_slice x into y)
func insertSliceOfCast(rw *payload.Rewriter, op *payload.Op) error {
	insert := tensor.InsertSliceOp{Op: op}
	source := tensor.Uncast(insert.Source())
	dest := tensor.Uncast(insert.Dest())
	if source == insert.Source() && dest == insert.Dest() || hasConstantIndex(op) {
		return errNoLossyCast
	}
	// As in MLIR, the cast stays if a size that it forgets comes after a dynamic one.
	shape := source.Type().Shape()
	if open := slices.Index(shape, payload.Dynamic); open >= 0 && !slices.Equal(shape[open:], insert.Source().Type().Shape()[open:]) {
		return errNoLossyCast
	}
	slice := withStatedSizes(insert.Slice(), insert.Dropped(), shape)
	if err := checkInBounds(slice, dest); err != nil {
		return err
	}
	return replaceSliceInsertion(rw, op, source, dest, slice)
}
