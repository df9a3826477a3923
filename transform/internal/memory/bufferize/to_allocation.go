package bufferize

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/destination"
)

// AllocationOptions says how ToAllocation allocates and copies.
type AllocationOptions struct {
	MemorySpace payload.Attr
	// AllocOp is memref.alloc or memref.alloca. CopyOp is memref.copy, linalg.copy or bufferization.materialize_in_destination.
	AllocOp, CopyOp string
	// DestinationOnly leaves the op itself on tensors.
	DestinationOnly bool
	// Dealloc frees the buffer at the end of its block.
	Dealloc bool
}

// ToAllocation has one op compute its result in a new buffer, which it returns. An error means that nothing changed.
func ToAllocation(rw *payload.Rewriter, op *payload.Op, o AllocationOptions) (*payload.Value, error) {
	if op.NumResults() != 1 || !op.Result(0).Type().IsTensor() || !op.Result(0).Type().IsRanked() {
		return nil, fmt.Errorf("the op must have one result, a ranked tensor, but %s gives %v", op.Name(), op.ResultTypes())
	}
	rw.InsertBefore(op)
	if op.Is(tensor.PadName, bufferization.AllocTensorName) {
		return o.replaceAllocating(rw, op), nil
	}
	writer := op
	if op.Is(vector.MaskName) {
		writer = op.Body().First()
	}
	z := newBufferizer(rw, Options{})
	start, end, _ := trait.InitRange(writer)
	if loop, ok := scf.AsLoop(writer); ok {
		start = loop.InitUse(0).Index()
		end = start + 1
	}
	hasBodyOnTensors := len(writer.Regions()) > 0 && !linalg.IsStructured(writer)
	switch m := z.model(writer); {
	case m == nil || m.rewrite == nil:
		return nil, fmt.Errorf("%s has no form on buffers", writer.Name())
	case end != start+1:
		return nil, fmt.Errorf("%s writes into %d inits, and must write into one", writer.Name(), end-start)
	case hasBodyOnTensors && !o.DestinationOnly:
		return nil, fmt.Errorf("%s has a body on tensors, so it needs bufferize_destination_only", writer.Name())
	}
	dest := writer.Operand(start)
	buffer := o.allocate(rw.Builder, dest.Type(), shaped.DynamicSizes(rw.Builder, dest))
	if dest.DefinedBy("tensor.empty") == nil {
		o.copy(rw.Builder, dest, buffer)
	}
	rw.SetOperand(writer, start, bufferization.ToTensor(rw.Builder, buffer, o.DestinationOnly, o.DestinationOnly))
	if o.DestinationOnly {
		return buffer, nil
	}
	seam := writer.Operand(start).Op()
	rw.ReplaceUses(op.Result(0), bufferization.ToTensor(rw.At(payload.After(op)), buffer, true, true))
	z.rewriteAll(op)
	if !seam.IsErased() && !seam.IsUsed() {
		rw.Erase(seam)
	}
	return buffer, z.err
}

func (o AllocationOptions) replaceAllocating(rw *payload.Rewriter, op *payload.Op) *payload.Value {
	b := rw.Builder
	result := op.Result(0)
	sizes, _ := shaped.ResultSizes(b, result)
	buffer := o.allocate(b, result.Type(), shaped.SizesFor(b, result.Type(), sizes))
	if pad, ok := payload.As[tensor.PadOp](op); ok {
		if !shaped.AllAre(pad.Low(), 0) || !shaped.AllAre(pad.High(), 0) {
			destination.FillWithPadding(rw, pad, buffer)
		}
		o.copy(b, pad.Source(), memref.SubView(b, buffer, shaped.UnitSlice(shaped.FoldedSizes(pad.Low()), shaped.Sizes(b, pad.Source()))))
	} else if source := op.Named("copy"); source != nil {
		o.copy(b, source, buffer)
	}
	rw.Replace(op, bufferization.ToTensor(b, buffer, true, true))
	return buffer
}

func (o AllocationOptions) allocate(b *payload.Builder, like *payload.Type, sizes []*payload.Value) *payload.Value {
	t := payload.MemRefOf(like.Shape(), like.Elem()).WithMemorySpace(o.MemorySpace)
	buffer := b.Create(o.AllocOp, memref.AllocSpec(t, sizes, 0)).Result(0)
	if o.Dealloc && o.AllocOp == "memref.alloc" {
		memref.Dealloc(b.At(payload.Before(buffer.Block().Last())), buffer)
	}
	return buffer
}

func (o AllocationOptions) copy(b *payload.Builder, source, buffer *payload.Value) {
	if o.CopyOp == bufferization.MaterializeName {
		bufferization.Materialize(b, source, buffer)
		return
	}
	t := source.Type()
	anyLayout := payload.Strided(slices.Repeat([]int64{payload.Dynamic}, t.Rank()), payload.Dynamic)
	source = bufferization.ToBuffer(b, source, payload.MemRefOf(t.Shape(), t.Elem()).WithLayout(anyLayout), true)
	if o.CopyOp == linalg.CopyName {
		linalg.Copy(b, source, buffer)
	} else {
		memref.Copy(b, source, buffer)
	}
}

// PromoteTensor has the users of a ranked tensor use a new allocation in a memory space, which it returns.
// The elements are copied there unless every user overwrites them unread.
func PromoteTensor(rw *payload.Rewriter, v *payload.Value, memorySpace payload.Attr) *payload.Value {
	uses := slices.Collect(v.Uses())
	rw.SetPoint(payload.AfterValue(v))
	rw.Loc = v.Loc()
	promoted := bufferization.AllocTensor(rw.Builder, v.Type(), shaped.DynamicSizes(rw.Builder, v)...)
	rw.SetAttr(promoted.Op(), "memory_space", memorySpace)
	if slices.ContainsFunc(uses, func(use *payload.Use) bool {
		s, ok := linalg.AsStructured(use.Owner())
		return !ok || s.Reads(use.Index()) || trait.IsInit(use) && !s.Maps()[use.Index()].IsPermutation()
	}) {
		promoted = bufferization.Materialize(rw.Builder, v, promoted).Result(0)
	}
	for _, use := range uses {
		rw.SetOperand(use.Owner(), use.Index(), promoted)
	}
	return promoted
}
