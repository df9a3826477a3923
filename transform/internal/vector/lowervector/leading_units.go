package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// DropLeadingUnitDims makes ops work on vectors without leading unit dimensions, between extracts and broadcasts.
func DropLeadingUnitDims() []*payload.Pattern {
	const name = "drop-leading-unit-dims"
	return []*payload.Pattern{
		replacing(name, vector.ExtractStridedSliceName, trimExtractSlice),
		replacing(name, vector.InsertStridedSliceName, trimInsert),
		replacing(name, vector.InsertName, trimInsert),
		replacing(name, vector.ConstantMaskName, trimConstantMask),
		replacing(name, vector.TransferReadName, trimTransfer),
		replacing(name, vector.TransferWriteName, trimTransfer),
		replacing(name, vector.ContractName, trimContraction),
		replacing(name, "", trimElementwise),
	}
}

const noLeadingUnits = payload.NoMatch("there is no leading unit dimension to drop")

// leadingUnits counts the unit dimensions that a type starts with, short of its last.
func leadingUnits(t *payload.Type) int {
	dims := vector.DimsOf(t)
	n := 0
	for n < len(dims)-1 && dims[n] == vector.Unit {
		n++
	}
	return n
}

// trimmed drops leading unit dimensions from a vector, and leaves a scalar alone.
func trimmed(b *payload.Builder, v *payload.Value, count int) *payload.Value {
	if count == 0 || !v.Type().IsVector() {
		return v
	}
	return vector.Extract(b, v, make([]int64, count)...)
}

func trimExtractSlice(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	n := leadingUnits(op.Operand(0).Type())
	offsets := op.Ints("offsets")
	if n == 0 || n >= len(offsets) {
		return nil, noLeadingUnits
	}
	return vector.Broadcast(b, vector.ExtractSlice(b, trimmed(b, op.Operand(0), n), offsets[n:], op.Ints("sizes")[n:]),
		op.Result(0).Type()), nil
}

func trimInsert(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	fromPart := leadingUnits(op.Operand(0).Type())
	fromWhole := leadingUnits(op.Operand(1).Type())
	if fromPart+fromWhole == 0 {
		return nil, noLeadingUnits
	}
	if op.Operand(1).DefinedBy("ub.poison") != nil && op.Operand(0).Type().NumElements() == op.Operand(1).Type().NumElements() {
		return nil, payload.NoMatch("it is a lowered broadcast, and would become that broadcast again")
	}
	part := trimmed(b, op.Operand(0), fromPart)
	whole := trimmed(b, op.Operand(1), fromWhole)
	if op.Is(vector.InsertName) {
		whole = vector.InsertAt(b, part, whole, append(vector.Position(op), shaped.Repeated(0, fromPart)...)[fromWhole:]...)
	} else {
		whole = vector.InsertSlice(b, part, whole, op.Ints("offsets")[fromWhole:])
	}
	return vector.Broadcast(b, whole, op.Result(0).Type()), nil
}

func trimConstantMask(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	t := op.Result(0).Type()
	n := leadingUnits(t)
	if n == 0 {
		return nil, noLeadingUnits
	}
	return vector.Broadcast(b, vector.ConstantMask(b, vector.DropLeading(t, n), vector.MaskBounds(op)[n:]), t), nil
}

func trimTransfer(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	t := vector.Transfer{Op: op}
	w := t.Window()
	n := leadingUnits(t.VectorType())
	if mask != nil || n == 0 || t.VectorType().Elem() != w.Base.Type().Elem() || slices.Contains(w.InBounds[:n], false) {
		return nil, noLeadingUnits
	}
	narrow := vector.DropLeading(t.VectorType(), n)
	w.Map = w.Map.WithResults(w.Map.Results()[n:]...)
	w.InBounds = w.InBounds[n:]
	if want := vector.TransferMaskType(narrow, w.Map); w.Mask != nil && vector.CanBroadcast(want, w.Mask.Type()) {
		w.Mask = trimmed(b, w.Mask, w.Mask.Type().Rank()-want.Rank())
	} else {
		w.Mask = reshaped(b, w.Mask, vector.DimsOf(want))
	}
	if t.IsRead() {
		return vector.Broadcast(b, w.Read(b, narrow), t.VectorType()), nil
	}
	return resultOf(w.Write(b, trimmed(b, t.Vector(), n))), nil
}

func trimElementwise(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	if !isLanewise(op) || leadingUnits(op.Result(0).Type()) == 0 {
		return nil, noLeadingUnits
	}
	t := op.Result(0).Type()
	operands := lists.Map(op.Operands(), func(v *payload.Value) *payload.Value { return trimmed(b, v, leadingUnits(t)) })
	return vector.Broadcast(b, remake(b, op, operands, vector.DropLeading(t, leadingUnits(t))), t), nil
}

func trimContraction(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	c := vector.ContractionOf(op)
	t := op.Result(0).Type()
	if leadingUnits(t) == 0 {
		return nil, noLeadingUnits
	}
	loop := loopsOf(c, 2)[0]
	inner := withoutLoop(c, loop)
	for i, m := range c.Maps {
		inner.Operands[i] = withoutUnitDim(b, c.Operands[i], m.ResultOfDim(loop))
	}
	if mask != nil {
		mask = withoutUnitDim(b, mask, loop)
	}
	return vector.Broadcast(b, vector.MaskedValue(b, inner.Build(b), mask), t), nil
}

// withoutUnitDim moves a unit dimension to the front and extracts it. For dimension -1, it returns v.
func withoutUnitDim(b *payload.Builder, v *payload.Value, dim int) *payload.Value {
	if dim < 0 {
		return v
	}
	if dims := vector.DimsOf(v.Type()); len(vector.WithoutUnits(dims[:dim])) > 0 {
		v = vector.Transpose(b, v, slices.Concat([]int64{int64(dim)}, lists.Iota(0, dim), lists.Iota(dim+1, len(dims))))
	}
	return row(b, v, 0)
}
