package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// rewriteAll rewrites each op of a unit, inner ones first, and then the ops on tensors that this made.
func (z *bufferizer) rewriteAll(unit *payload.Op) {
	var pending, toBuffers, toTensors []*payload.Op
	note := func(op *payload.Op) {
		switch m := z.model(op); {
		case op.Is(bufferization.ToBufferName):
			toBuffers = append(toBuffers, op)
		case op.Is(bufferization.ToTensorName):
			toTensors = append(toTensors, op)
		case m != nil && m.rewrite != nil && usesTensors(op):
			pending = append(pending, op)
		}
	}
	walk(unit, note)
	defer z.rw.Listen(&payload.Listener{Inserted: note})()
	z.types = typeMemo{}
	for i := 0; i < len(pending) && z.err == nil; i++ {
		if op := pending[i]; !op.IsErased() && usesTensors(op) {
			z.rw.InsertBefore(op)
			z.model(op).rewrite(z, op)
		}
	}
	for _, op := range toBuffers {
		z.cancelSeams(op)
	}
	for _, op := range toTensors {
		if !op.IsErased() && !op.IsUsed() {
			z.rw.Erase(op)
		}
	}
	if f, ok := payload.As[fn.Func](unit); ok && z.FunctionBoundaries {
		z.finishFunction(f)
	}
}

// to_buffer(to_tensor(m)) => m, or a cast or copy of it
func (z *bufferizer) cancelSeams(toBuffer *payload.Op) {
	toTensor := toBuffer.Operand(0).DefinedBy(bufferization.ToTensorName)
	if toBuffer.IsErased() || toTensor == nil {
		return
	}
	z.rw.InsertBefore(toBuffer)
	if buffer := z.convert(toTensor.Operand(0), toBuffer.Result(0).Type()); buffer != nil {
		z.rw.Replace(toBuffer, buffer)
	}
}

func (z *bufferizer) convert(buffer *payload.Value, t *payload.Type) *payload.Value {
	converted := bufferization.CastOrCopy(z.rw.Builder, buffer, t, z.Alignment)
	if last := z.rw.Point().Next().Prev(); z.LinalgCopies && converted != buffer && last.Is("memref.copy") {
		z.copy(z.rw.At(payload.Before(last)), last.Operand(0), last.Operand(1))
		z.rw.Erase(last)
	}
	return converted
}

// buffer is the buffer of a tensor. Any other value is returned as it is.
func (z *bufferizer) buffer(v *payload.Value) *payload.Value {
	if !isTensor(v) {
		return v
	}
	if seam := v.DefinedBy(bufferization.ToTensorName); seam != nil {
		return seam.Operand(0)
	}
	return bufferization.ToBuffer(z.rw.At(payload.AfterValue(v)), v, z.typeOf(v), false)
}

func (z *bufferizer) useBuffers(op *payload.Op) {
	for use := range tensorUses(op) {
		z.rw.SetOperand(op, use.Index(), z.buffer(use.Value()))
	}
}

// tensorOver builds a to_tensor with the type of a tensor.
func (z *bufferizer) tensorOver(buffer *payload.Value, t *payload.Type, at payload.Point) *payload.Value {
	return z.rw.At(at).Create(bufferization.ToTensorName,
		payload.Spec{Args: []*payload.Value{buffer}, Results: []*payload.Type{t}}).Result(0)
}

// replace replaces the results of op, those that are tensors by their buffers.
func (z *bufferizer) replace(op *payload.Op, values ...*payload.Value) {
	for i, v := range values {
		if t := op.Result(i).Type(); t.IsTensor() {
			values[i] = z.tensorOver(v, t, payload.After(op))
		}
	}
	z.rw.Replace(op, values...)
}

// retype makes buffers of tensors where they stand. Their users still see tensors.
func (z *bufferizer) retype(values []*payload.Value, types []*payload.Type) {
	for i, v := range values {
		if !isTensor(v) {
			continue
		}
		view := z.tensorOver(v, v.Type(), payload.AfterValue(v))
		z.rw.ReplaceUsesIf(v, view, func(use *payload.Use) bool { return use.Owner() != view.Op() })
		z.rw.SetType(v, types[i])
	}
}

func (z *bufferizer) typesOf(values []*payload.Value) []*payload.Type {
	types := make([]*payload.Type, len(values))
	for i, v := range values {
		types[i] = z.typeOf(v)
	}
	return types
}

func (z *bufferizer) copy(b *payload.Builder, from, to *payload.Value) {
	if z.LinalgCopies {
		linalg.Copy(b, from, to)
	} else {
		memref.Copy(b, from, to)
	}
}

// rewriteInPlace serves an op that also takes buffers.
func rewriteInPlace(z *bufferizer, op *payload.Op) {
	types := z.typesOf(op.Results())
	z.useBuffers(op)
	z.retype(op.Results(), types)
}

// renamed serves an op whose counterpart on buffers has the same slots.
func renamed(name string) func(*bufferizer, *payload.Op) {
	return func(z *bufferizer, op *payload.Op) {
		types := z.typesOf(op.Results())
		z.useBuffers(op)
		spec := op.Spec()
		spec.Results = types
		spec.Attrs = slices.DeleteFunc(spec.Attrs, func(attr payload.NamedAttr) bool { return op.Def().AttrSlot(attr.Name) == nil })
		z.replace(op, z.rw.Create(name, spec).Results()...)
	}
}

// rewriteDestinationPassing serves an op that, on buffers, writes its inits and has no results.
func rewriteDestinationPassing(z *bufferizer, op *payload.Op) {
	z.useBuffers(op)
	written := make([]*payload.Value, op.NumResults())
	for i := range written {
		written[i] = op.Operand(0)
		if trait.PassesDestinations(op) {
			written[i] = trait.TiedInit(op.Result(i)).Value()
		}
	}
	spec := payload.Spec{Operands: op.Groups(), Results: []*payload.Type{}, Attrs: op.Attrs()}
	for _, region := range op.Regions() {
		spec.Regions = append(spec.Regions, z.rw.TakeRegion(region))
	}
	z.rw.CreateFrom(op.Def(), spec)
	z.replace(op, written...)
}
