// Package bufferization is the dialect of the seams between tensors and buffers.
package bufferization

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// The names of the ops.
const (
	AllocTensorName = "bufferization.alloc_tensor"
	CloneName       = "bufferization.clone"
	DeallocName     = "bufferization.dealloc"
	MaterializeName = "bufferization.materialize_in_destination"
	ToBufferName    = "bufferization.to_buffer"
	ToTensorName    = "bufferization.to_tensor"
)

// Ops returns the dialect's definitions.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{&allocTensorDef, &cloneDef, &deallocDef, &deallocTensorDef, &materializeDef, &toBufferDef, &toTensorDef}
}

// TensorType is the tensor type with the shape and elements of a memref type.
func TensorType(t *payload.Type) *payload.Type {
	if !t.IsRanked() {
		return payload.UnrankedTensorOf(t.Elem())
	}
	return payload.TensorOf(t.Shape(), t.Elem())
}

func flag(name string, set bool) payload.NamedAttr {
	if !set {
		return payload.NamedAttr{Name: name}
	}
	return payload.NamedAttr{Name: name, Value: payload.UnitAttr{}}
}

// ToTensor builds a bufferization.to_tensor.
func ToTensor(b *payload.Builder, buffer *payload.Value, restrict, writable bool) *payload.Value {
	return b.Create(ToTensorName, payload.Spec{
		Args: []*payload.Value{buffer}, Results: []*payload.Type{TensorType(buffer.Type())},
		Attrs: []payload.NamedAttr{flag("restrict", restrict), flag("writable", writable)},
	}).Result(0)
}

// ToBuffer builds a bufferization.to_buffer.
func ToBuffer(b *payload.Builder, tensor *payload.Value, t *payload.Type, readOnly bool) *payload.Value {
	return b.Create(ToBufferName, payload.Spec{
		Args: []*payload.Value{tensor}, Results: []*payload.Type{t}, Attrs: []payload.NamedAttr{flag("read_only", readOnly)},
	}).Result(0)
}

// AllocTensor builds a bufferization.alloc_tensor with undefined contents.
func AllocTensor(b *payload.Builder, t *payload.Type, dynamicSizes ...*payload.Value) *payload.Value {
	return b.Create(AllocTensorName, payload.Spec{Operands: [][]*payload.Value{dynamicSizes}, Results: []*payload.Type{t}}).Result(0)
}

// CopyTensor builds a bufferization.alloc_tensor that starts as a copy.
func CopyTensor(b *payload.Builder, source *payload.Value) *payload.Value {
	return b.Create(AllocTensorName,
		payload.Spec{Operands: [][]*payload.Value{nil, {source}}, Results: []*payload.Type{source.Type()}}).Result(0)
}

// Materialize builds a bufferization.materialize_in_destination. A memref destination is marked writable.
func Materialize(b *payload.Builder, source, dest *payload.Value) *payload.Op {
	spec := payload.Spec{Args: []*payload.Value{source, dest}, Attrs: []payload.NamedAttr{flag("writable", dest.Type().IsMemRef())}}
	if dest.Type().IsTensor() {
		spec.Results = []*payload.Type{dest.Type()}
	}
	return b.Create(MaterializeName, spec)
}

// Clone builds a bufferization.clone.
func Clone(b *payload.Builder, buffer *payload.Value) *payload.Value {
	return b.Create(CloneName, payload.Spec{Args: []*payload.Value{buffer}, Results: []*payload.Type{buffer.Type()}}).Result(0)
}

// Dealloc builds a bufferization.dealloc.
func Dealloc(b *payload.Builder, buffers, conditions, retained []*payload.Value) *payload.Op {
	return b.Create(DeallocName,
		payload.Spec{Operands: [][]*payload.Value{buffers, conditions, retained}, Results: flagTypes(len(retained))})
}

func flagTypes(count int) []*payload.Type { return slices.Repeat([]*payload.Type{payload.I1}, count) }

var allocTensorDef = payload.OpDef{
	Name: AllocTensorName,
	Doc:  "Gives a tensor that bufferizes to a new allocation, empty or holding a copy.",
	Operands: []payload.Slot{
		{Name: "dynamic_sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "copy", Type: payload.AnyTensor, Arity: payload.Optional, SameAs: "result"},
		{Name: "size_hint", Type: payload.IndexOnly, Arity: payload.Optional},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.AnyTensor}},
	Attrs:   []payload.AttrSlot{{Name: "memory_space", Optional: true}},
	Format:  "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? attr-dict `:` type($result)",
	Impls:   []any{&trait.ResultShapes{Size: allocTensorSize}},
	Verify: func(op *payload.Op) error {
		if op.Named("copy") == nil {
			return shaped.VerifyDynamicSizes(op, "dynamic_sizes")
		}
		if len(op.Group("dynamic_sizes")) > 0 {
			return op.Errorf("a copy has the sizes of its source, so it takes none")
		}
		return nil
	},
}

func allocTensorSize(result *payload.Value, dim int) trait.Size {
	if source := result.Op().Named("copy"); source != nil {
		return trait.SizeOf(source, dim)
	}
	return trait.SizeIs(shaped.SizeOperand(result, dim, 0).Mixed())
}

var cloneDef = payload.OpDef{
	Name:        CloneName,
	Doc:         "Gives a buffer with the contents of another, to be freed on its own. Neither may be written afterwards.",
	Operands:    []payload.Slot{{Name: "input", Type: payload.AnyMemRef, Access: payload.Reads}},
	Results:     []payload.Slot{{Name: "output", Type: payload.AnyMemRef, Access: payload.Allocates | payload.Writes}},
	Format:      "$input attr-dict `:` type($input) `to` type($output)",
	Effects:     payload.SlotEffects,
	FoldInPlace: memref.FoldCasts,
}

var seamFlags = []payload.AttrSlot{{Name: "restrict", Kind: payload.Unit}, {Name: "writable", Kind: payload.Unit}}

var materializeDef = payload.OpDef{
	Name:     MaterializeName,
	Doc:      "Guarantees that a tensor's contents end up in the buffer of a destination.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyTensor}, {Name: "dest", Type: payload.AnyShaped, Access: payload.Writes}},
	Results:  []payload.Slot{{Name: "result", Type: payload.AnyTensor, Arity: payload.Optional}},
	Attrs:    seamFlags,
	Format:   "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict `:` functional-type(operands, results)",
	Effects:  payload.SlotEffects,
	Impls:    []any{&trait.DestinationPassing{Inits: "dest"}, &trait.ShapesOfInits},
	// It says where its work is done.
	Speculatable: func(*payload.Op) bool { return false },
	Verify: func(op *payload.Op) error {
		source := op.Operand(0).Type()
		dest := op.Operand(1).Type()
		switch {
		case dest.IsVector():
			return op.Errorf("its destination must be a tensor or a memref, not %v", dest)
		case dest.IsTensor() && (op.NumResults() != 1 || op.Result(0).Type() != dest):
			return op.Errorf("with a tensor destination it has one result, of type %v", dest)
		case dest.IsTensor() && (op.Flag("restrict") || op.Flag("writable")):
			return op.Errorf("'restrict' and 'writable' are only for a memref destination")
		case dest.IsMemRef() && (op.NumResults() != 0 || !op.Flag("writable")):
			return op.Errorf("with a memref destination it needs 'writable', and has no result")
		case source.Elem() != dest.Elem() || source.IsRanked() != dest.IsRanked() || !payload.CompatibleShapes(source, dest):
			return op.Errorf("%v and %v differ in shape or element type", source, dest)
		}
		return nil
	},
}

var deallocTensorDef = payload.OpDef{
	Name:     "bufferization.dealloc_tensor",
	Doc:      "Frees the buffer of a tensor.",
	Operands: []payload.Slot{{Name: "tensor", Type: payload.AnyTensor}},
	Format:   "$tensor attr-dict `:` type($tensor)",
}

func verifySeam(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	if TensorType(from) != TensorType(to) {
		return op.Errorf("%v and %v differ in shape or element type", from, to)
	}
	return nil
}

var toTensorDef = payload.OpDef{
	Name:     ToTensorName,
	Doc:      "Gives the contents of a buffer as a tensor.",
	Operands: []payload.Slot{{Name: "buffer", Type: payload.AnyMemRef, Access: payload.Reads}},
	Results:  []payload.Slot{{Name: "result", Type: payload.AnyTensor}},
	Attrs:    seamFlags,
	Format:   "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
	Effects:  payload.SlotEffects,
	Impls:    []any{&trait.KeepsShape{}, &toTensorSyntax},
	Verify:   verifySeam,
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		// Only with no op in between is the buffer known not to have been written.
		if toBuffer := op.Operand(0).DefinedBy(ToBufferName); toBuffer != nil && toBuffer == op.Prev() {
			return toBuffer.Operand(0).Folded()
		}
		return nil
	},
}

var toBufferDef = payload.OpDef{
	Name:     ToBufferName,
	Doc:      "Gives the buffer that a tensor bufferizes to.",
	Operands: []payload.Slot{{Name: "tensor", Type: payload.AnyTensor}},
	Results:  []payload.Slot{{Name: "buffer", Type: payload.AnyMemRef}},
	Attrs:    []payload.AttrSlot{{Name: "read_only", Kind: payload.Unit}},
	Format:   "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
	Effects:  payload.Pure,
	Impls:    []any{&trait.KeepsShape{}, &toBufferSyntax},
	Verify:   verifySeam,
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		if toTensor := op.Operand(0).DefinedBy(ToTensorName); toTensor != nil {
			return toTensor.Operand(0).Folded()
		}
		return nil
	},
}

var deallocDef = payload.OpDef{
	Name: DeallocName,
	Doc: "Frees each buffer whose condition holds, unless it is among those retained. " +
		"Each result says whether that retained buffer would have been freed.",
	Operands: []payload.Slot{
		{Name: "memrefs", Type: payload.AnyMemRef, Arity: payload.Variadic, Access: payload.Frees},
		{Name: "conditions", Type: payload.BoolOnly, Arity: payload.Variadic},
		{Name: "retained", Type: payload.AnyMemRef, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "updatedConditions", Type: payload.BoolOnly, Arity: payload.Variadic}},
	Format:  deallocFormat,
	Impls:   []any{&deallocSyntax},
	Verify: func(op *payload.Op) error {
		buffers := len(op.Group("memrefs"))
		conditions := len(op.Group("conditions"))
		if buffers != conditions {
			return op.Errorf("it has %d buffers and %d conditions, and needs one condition per buffer", buffers, conditions)
		}
		if retained := len(op.Group("retained")); retained != op.NumResults() {
			return op.Errorf("it retains %d buffers, and needs as many results, not %d", retained, op.NumResults())
		}
		return nil
	},
}
