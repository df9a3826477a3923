package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// TransferPatterns forwards vectors through the tensors that they are written to.
var TransferPatterns = []*payload.Pattern{
	{Name: "read-after-write", Root: vector.TransferReadName, Rewrite: readAfterWrite},
	{Name: "write-after-write", Root: vector.TransferWriteName, Rewrite: writeAfterWrite},
	{Name: "write-into-destination-slice", Root: "tensor.insert_slice", Rewrite: writeIntoDestinationSlice},
}

// readAfterWrite gives a read of all that a write stored as a broadcast and a transpose of it.
func readAfterWrite(rw *payload.Rewriter, op *payload.Op) error {
	read := vector.Transfer{Op: op}
	write, ok := vector.AsWrite(read.Base().Op())
	if !ok || read.HasAnyMask() || write.HasAnyMask() || read.MayOverrun() || write.MayOverrun() ||
		!slices.Equal(read.Indices(), write.Indices()) ||
		!slices.Equal(read.Chunk(), write.Chunk()) || read.Base().Type().Elem().IsVector() {
		return payload.NoMatch("it does not read just what a write stored")
	}
	axes := read.Axes()
	written := write.Axes()
	var order []int64 // The read's dimensions: those that repeat, then the others as they were written.
	for i, axis := range axes {
		if !slices.Contains(written, axis) {
			order = append(order, int64(i))
		}
	}
	for _, axis := range written {
		order = append(order, int64(slices.Index(axes, axis)))
	}
	if slices.Contains(order, -1) {
		return payload.NoMatch("the read leaves out a written dimension")
	}
	wide := vector.TypeOf(lists.Pick(vector.DimsOf(read.VectorType()), order), read.VectorType().Elem())
	if !vector.CanBroadcast(write.VectorType(), wide) {
		return payload.NoMatch("the vectors differ in element type or scalability")
	}
	rw.Replace(op, vector.Transpose(rw.Builder, vector.Broadcast(rw.Builder, write.Vector(), wide), linalg.InversePermutation(order)))
	return nil
}

// writeAfterWrite takes a write that this one replaces out of a chain of writes to a tensor.
func writeAfterWrite(rw *payload.Rewriter, op *payload.Op) error {
	write := vector.Transfer{Op: op}
	for later := write; ; {
		earlier, ok := vector.AsWrite(later.Base().Op())
		if ok && vector.Overwrites(write, earlier) {
			rw.SetOperand(later.Op, 1, earlier.Base())
			return nil
		}
		if !ok || !vector.Disjoint(earlier, write, vector.ConstantDistance) || earlier.Result(0).OnlyUse() == nil {
			return payload.NoMatch("it replaces no earlier write")
		}
		later = earlier
	}
}

// insert_slice(extract_slice(write(v, t)), dest) => insert_slice(write(v, extract_slice(dest)), dest),
// where v covers t. The chain then bufferizes in place.
func writeIntoDestinationSlice(rw *payload.Rewriter, op *payload.Op) error {
	const other = payload.NoMatch("the source is not the corner of a tensor that one write fills")
	insert := tensor.InsertSliceOp{Op: op}
	extract, ok := payload.As[tensor.ExtractSliceOp](insert.Source().Op())
	if !ok || insert.Source().OnlyUse() == nil {
		return other
	}
	write, ok := vector.AsWrite(extract.Source().Op())
	if !ok || extract.Source().OnlyUse() == nil || write.Mask() != nil || extract.IsRankReducing() || write.VectorType().IsScalable() ||
		!write.PermutationMap().IsPermutation() || !slices.Equal(write.Chunk(), write.Base().Type().Shape()) ||
		!shaped.AllAre(payload.MixedValues(write.Indices()), 0) ||
		!insert.Slice().HasUnitStrides() || !extract.Slice().Equal(shaped.Whole(insert.Slice().Sizes)) {
		return other
	}
	window := write.Window()
	window.Base = tensor.ExtractSliceAs(rw.Builder, insert.Dest(), insert.Slice(), insert.Source().Type())
	window.InBounds = nil
	rw.SetOperand(op, 0, window.Like(rw.Builder, write).Result(0))
	return nil
}

func accessWithUniformMask(rw *payload.Rewriter, op *payload.Op) error {
	state := vector.StateOf(op.Named("mask"))
	base := op.Operand(0)
	last := op.Operand(op.NumOperands() - 1)
	reads := op.Is(vector.MaskedLoadName, vector.ExpandLoadName, vector.GatherName)
	switch {
	case state == vector.NoLanes && reads:
		rw.Replace(op, last)
	case state == vector.NoLanes:
		rw.Replace(op, op.Operands()[:op.NumResults()]...)
	case state == vector.SomeLanes || op.Is(vector.GatherName, vector.ScatterName) ||
		!vector.HasUnitInnerStride(base.Type()) || last.Type().Rank() > base.Type().Rank():
		return payload.NoMatch("the mask is needed")
	case reads:
		rw.Replace(op, vector.Load(rw.Builder, last.Type(), base, op.Group("indices")))
	default:
		rw.ReplaceOp(op, vector.Store(rw.Builder, last, base, op.Group("indices")))
	}
	return nil
}

func contiguousGatherOrScatter(rw *payload.Rewriter, op *payload.Op) error {
	lanes := op.Named("indices")
	base := op.Operand(0)
	t := lanes.Type()
	if t.Rank() != 1 || t.IsScalable() || !vector.HasUnitInnerStride(base.Type()) ||
		lanes.DefinedBy(vector.StepName) == nil &&
			(lanes.Constant() == nil || !slices.Equal(payload.IntsOf(lanes.Constant()), lists.Iota(0, t.Dim(0)))) {
		return payload.NoMatch("the lanes are not adjacent elements of a memref")
	}
	name := vector.MaskedStoreName
	if op.Is(vector.GatherName) {
		name = vector.MaskedLoadName
	}
	rw.ReplaceWithNew(op, name, payload.Spec{Operands: slices.Delete(op.Groups(), 2, 3), Results: op.ResultTypes()})
	return nil
}
