package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
	"github.com/tinytile/tinytile/transform/internal/structured/pad"
)

var toAllocationOps = []*payload.OpDef{
	{
		Name: "transform.structured.bufferize_to_allocation", Operands: targetOperand, Format: targetFormat,
		Doc: "Makes each target compute its result in a new buffer, and returns the buffers and all new ops. " +
			"Silenceable unless the target is a pad, an allocation, or an op that writes into one init.",
		Attrs: []payload.AttrSlot{
			{Name: "memory_space", Optional: true},
			{Name: "memcpy_op", Kind: payload.AnyString, Default: payload.StringAttr(pad.CopyMaterialize)},
			{Name: "alloc_op", Kind: payload.AnyString, Default: payload.StringAttr("memref.alloc")},
			{Name: "bufferize_destination_only", Kind: payload.Unit}, {Name: "emit_dealloc", Kind: payload.Unit},
		},
		Results: []payload.Slot{{Name: "allocated_buffer", Type: transform.ValueHandle}, {Name: "new_ops", Type: transform.OpHandle}},
		Verify: func(op *payload.Op) error {
			if name := op.Text("memcpy_op"); name != pad.CopyMaterialize && name != "memref.copy" && name != linalg.CopyName {
				return op.Errorf("memcpy_op is %q, and must be %s, memref.copy or linalg.copy", name, pad.CopyMaterialize)
			}
			if name := op.Text("alloc_op"); name != "memref.alloc" && name != "memref.alloca" {
				return op.Errorf("alloc_op is %q, and must be memref.alloc or memref.alloca", name)
			}
			return nil
		},
		Impls: []any{
			&grammar.Syntax{Infer: func(_ *grammar.Parser, d *grammar.Draft) {
				d.SetResults(payload.DialectType("transform.any_value", ""), payload.DialectType("transform.any_op", ""))
			}},
			&transform.Semantics{
				ConsumesIf:    func(op *payload.Op, _ int, _ *payload.Symbols) bool { return !op.Flag("bufferize_destination_only") },
				WritesPayload: true, Each: bufferizeToAllocation,
			},
		},
	},
	{
		Name: "transform.structured.promote_tensor",
		Doc: "Copies each tensor to a new allocation in a memory space, redirects its users there, and returns the allocation. " +
			"Silenceable on a value that is not a ranked tensor.",
		Operands: []payload.Slot{{Name: "tensor", Type: transform.ValueHandle}},
		Attrs:    []payload.AttrSlot{{Name: "memory_space", Optional: true}},
		Results:  []payload.Slot{{Name: "promoted", SameAs: "tensor"}},
		Format:   "(`to` $memory_space^)? $tensor attr-dict `:` type($tensor)",
		Impls:    []any{&transform.Semantics{WritesPayload: true, Apply: promoteTensor}},
	},
}

func bufferizeToAllocation(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	var created []*payload.Op
	stop := s.Rewriter().Listen(&payload.Listener{Inserted: func(made *payload.Op) { created = append(created, made) }})
	defer stop()
	buffer, err := bufferize.ToAllocation(s.Rewriter(), target, bufferize.AllocationOptions{
		MemorySpace: op.Attr("memory_space"), AllocOp: op.Text("alloc_op"), CopyOp: op.Text("memcpy_op"),
		DestinationOnly: op.Flag("bufferize_destination_only"), Dealloc: op.Flag("emit_dealloc"),
	})
	if err != nil {
		return nil, declined(target, err)
	}
	return []handles.Binding{handles.Values(buffer), handles.Ops(slices.DeleteFunc(created, (*payload.Op).IsErased)...)}, nil
}

func promoteTensor(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	tensors := slices.Clone(s.Values(op.Operand(0)))
	for _, v := range tensors {
		if !payload.RankedTensor.Allows(v.Type()) {
			return nil, transform.Silenceable(v.Owner(), "only a ranked tensor can be promoted, not a value of type %v", v.Type())
		}
	}
	for i, v := range tensors {
		tensors[i] = bufferize.PromoteTensor(s.Rewriter(), v, op.Attr("memory_space"))
	}
	return []handles.Binding{handles.Values(tensors...)}, nil
}
