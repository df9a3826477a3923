package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func broadcastOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).DefinedBy(vector.BroadcastName)
	if inner == nil {
		return payload.NoMatch("the source is no broadcast")
	}
	return replaceByBroadcast(rw, op, inner.Operand(0))
}

func shuffleToBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	if scalar := splatSource(op.Operand(0)); scalar != nil && scalar == splatSource(op.Operand(1)) {
		return replaceByBroadcast(rw, op, scalar)
	}
	if rows := op.Ints("mask"); len(rows) == 1 && op.Operand(0).Type().Rank() == 0 {
		return replaceByBroadcast(rw, op, op.Operand(int(max(rows[0], 0))))
	}
	return payload.NoMatch("it picks different values")
}

func shuffleToInterleave(rw *payload.Rewriter, op *payload.Op) error {
	t := op.Operand(0).Type()
	if t.Rank() > 1 || t != op.Operand(1).Type() || !slices.Equal(op.Ints("mask"), vector.InterleavedRows(t.NumElements())) {
		return payload.NoMatch("it does not take from two equal rows in turn")
	}
	rw.Replace(op, rw.Value(vector.InterleaveName, op.Operands()...))
	return nil
}

// shapeCastOfMask drops trailing unit dimensions, whose bound is 1, from a mask.
func shapeCastOfMask(rw *payload.Rewriter, op *payload.Op) error {
	mask := op.Operand(0).DefinedBy(vector.CreateMaskName, vector.ConstantMaskName)
	t := op.Result(0).Type()
	dims := vector.DimsOf(op.Operand(0).Type())
	for len(dims) > 1 && dims[len(dims)-1] == vector.Unit {
		dims = dims[:len(dims)-1]
	}
	switch {
	case mask == nil || len(dims) == 0 || !slices.Equal(dims, vector.DimsOf(t)):
	case mask.Is(vector.CreateMaskName) && shaped.AllAre(payload.MixedValues(mask.Operands()[len(dims):]), 1):
		rw.Replace(op, vector.CreateMask(rw.Builder, t, mask.Operands()[:len(dims)]))
		return nil
	case mask.Is(vector.ConstantMaskName) && shaped.Product(vector.MaskBounds(mask)[len(dims):]) == 1:
		rw.Replace(op, vector.ConstantMask(rw.Builder, t, vector.MaskBounds(mask)[:len(dims)]))
		return nil
	}
	return payload.NoMatch("it does not drop the set, trailing unit dimensions of a mask")
}

// repeatPattern lists, from the outside in, the lengths of the runs of dimensions that a
// broadcast keeps (positive) and repeats (negative). Equal patterns put each element in the same lanes.
func repeatPattern(from, to *payload.Type) []int64 {
	var runs []int64
	for i, size := range to.Shape() {
		if size == 1 {
			continue
		}
		run := size
		if j := i - (to.Rank() - from.Rank()); j < 0 || from.Dim(j) == 1 {
			run = -size
		}
		if last := len(runs) - 1; last >= 0 && (runs[last] < 0) == (run < 0) {
			runs[last] *= size
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

func shapeCastOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	broadcast := op.Operand(0).DefinedBy(vector.BroadcastName)
	t := op.Result(0).Type()
	if broadcast == nil {
		return payload.NoMatch("the source is no broadcast")
	}
	source := broadcast.Operand(0)
	from := source.Type()
	if from.IsVector() && from.NumElements() == t.NumElements() && from.IsScalable() == t.IsScalable() {
		return replaceByShapeCast(rw, op, source)
	}
	if vector.CanBroadcast(from, t) && slices.Equal(repeatPattern(from, t), repeatPattern(from, op.Operand(0).Type())) {
		return replaceByBroadcast(rw, op, source)
	}
	return payload.NoMatch("no single broadcast gives the same lanes")
}

func transposeIntoProducer(rw *payload.Rewriter, op *payload.Op) error {
	producer := op.Operand(0).Op()
	order := vector.Permutation(op)
	t := op.Result(0).Type()
	switch {
	case producer.Is(vector.CreateMaskName) && t.Rank() > 0:
		rw.Replace(op, vector.CreateMask(rw.Builder, t, lists.Pick(producer.Operands(), order)))
	case producer.Is(vector.ConstantMaskName) && t.Rank() > 0:
		rw.Replace(op, vector.ConstantMask(rw.Builder, t, lists.Pick(vector.MaskBounds(producer), order)))
	case producer.Is(vector.ShapeCastName) && vector.KeepsOrder(op):
		return replaceByShapeCast(rw, op, producer.Operand(0))
	case producer.Is(vector.TransposeName):
		rw.Replace(op, vector.Transpose(rw.Builder, producer.Operand(0), lists.Pick(vector.Permutation(producer), order)))
	case producer.Is(vector.FromElementsName):
		elements := make([]*payload.Value, producer.NumOperands())
		inverse := linalg.InversePermutation(order)
		for lane := range elements {
			position := lists.Pick(vector.Delinearize(int64(lane), t.Shape()), inverse)
			elements[lane] = producer.Operand(int(vector.Linearize(position, op.Operand(0).Type().Shape())))
		}
		rw.Replace(op, vector.FromElements(rw.Builder, t, elements))
	case producer.Is(vector.BroadcastName) && movesOnlyRepeats(producer.Operand(0).Type(), order):
		return replaceByBroadcast(rw, op, producer.Operand(0))
	default:
		return payload.NoMatch("the producer cannot give the transposed value")
	}
	return nil
}

// movesOnlyRepeats reports whether a transpose of a broadcast leaves each non-unit dimension of
// the source in place, and moves nothing across one.
func movesOnlyRepeats(source *payload.Type, order []int64) bool {
	for i, dim := range vector.DimsOf(source) {
		at := i + len(order) - source.Rank()
		if dim != vector.Unit && (order[at] != int64(at) || slices.Max(order[:at+1]) != int64(at)) {
			return false
		}
	}
	return true
}
