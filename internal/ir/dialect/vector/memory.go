package vector

import (
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var (
	readMemRef    = payload.Slot{Name: "base", Type: payload.RankedMemRef, Access: payload.Reads}
	writtenMemRef = payload.Slot{Name: "base", Type: payload.RankedMemRef, Access: payload.Writes}
	indicesSlot   = payload.Slot{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic}
	offsetsSlot   = payload.Slot{Name: "offsets", Type: payload.IndexOnly, Arity: payload.Variadic}
	passThruSlot  = payload.Slot{Name: "pass_thru", SameAs: "result"}
	storedSlot    = payload.Slot{Name: "valueToStore", Type: rankedVector}
	loadedResult  = []payload.Slot{{Name: "result", Type: rankedVector}}
	alignmentSlot = payload.AttrSlot{Name: "alignment", Optional: true, Kind: &payload.AttrKind{
		Name: "a positive power of two", Type: payload.I64,
		Match: func(a payload.Attr) bool {
			n := a.(payload.IntAttr).Value
			return n > 0 && bits.OnesCount64(uint64(n)) == 1
		},
	}}
	alignmentAttrs = []payload.AttrSlot{alignmentSlot}
	loadStoreAttrs = []payload.AttrSlot{
		{Name: "nontemporal", Kind: payload.Boolean, Optional: true, Default: payload.IntAttr{Type: payload.I1}}, alignmentSlot,
	}
)

const (
	maskedLoadFormat = "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` type($mask) `,` type($pass_thru) " +
		"`into` type($result)"
	maskedStoreFormat = "$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict `:` type($base) `,` type($mask) `,` " +
		"type($valueToStore)"
)

var memoryOps = []*payload.OpDef{
	{
		Name: LoadName, Doc: "Reads a vector from the last dimensions of a memref.",
		Operands: []payload.Slot{readMemRef, indicesSlot}, Attrs: loadStoreAttrs, Results: vectorResult,
		Format:  "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
		Effects: payload.SlotEffects, FoldInPlace: skipBaseCast,
		Verify: func(op *payload.Op) error { return verifyLoadStore(op, op.Result(0)) },
	},
	{
		Name: StoreName, Doc: "Writes a vector to the last dimensions of a memref.",
		Operands: []payload.Slot{{Name: "valueToStore", Type: payload.AnyVector}, writtenMemRef, indicesSlot}, Attrs: loadStoreAttrs,
		Format:  "$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($valueToStore)",
		Effects: payload.SlotEffects, FoldInPlace: skipBaseCast,
		Verify: func(op *payload.Op) error { return verifyLoadStore(op, op.Operand(0)) },
	},
	{
		Name: MaskedLoadName, Doc: "Reads the lanes that a mask sets, and takes the others from a vector.",
		Operands: []payload.Slot{readMemRef, indicesSlot, {Name: "mask", Type: rankedMask}, passThruSlot},
		Attrs:    alignmentAttrs, Results: loadedResult,
		Format: maskedLoadFormat, Effects: payload.SlotEffects, Verify: verifyMaskedAccess, FoldInPlace: skipBaseCast,
	},
	{
		Name: MaskedStoreName, Doc: "Writes the lanes that a mask sets.",
		Operands: []payload.Slot{writtenMemRef, indicesSlot, {Name: "mask", Type: rankedMask}, storedSlot}, Attrs: alignmentAttrs,
		Format: maskedStoreFormat, Effects: payload.SlotEffects, Verify: verifyMaskedAccess, FoldInPlace: skipBaseCast,
	},
	{
		Name: ExpandLoadName, Doc: "Reads consecutive elements into the lanes that a mask sets.",
		Operands: []payload.Slot{readMemRef, indicesSlot, {Name: "mask", Type: fixedMask}, passThruSlot},
		Attrs:    alignmentAttrs, Results: loadedResult,
		Format: maskedLoadFormat, Effects: payload.SlotEffects, Verify: verifyMaskedAccess,
	},
	{
		Name: CompressStoreName, Doc: "Writes the lanes that a mask sets to consecutive elements.",
		Operands: []payload.Slot{writtenMemRef, indicesSlot, {Name: "mask", Type: fixedMask}, storedSlot}, Attrs: alignmentAttrs,
		Format: maskedStoreFormat, Effects: payload.SlotEffects, Verify: verifyMaskedAccess,
	},
	{
		Name: GatherName, Doc: "Reads each lane that a mask sets at its own distance from a starting element.",
		Operands: []payload.Slot{
			{Name: "base", Type: container, Access: payload.Reads}, offsetsSlot,
			{Name: "indices", Type: indexVector}, {Name: "mask", Type: rankedMask}, passThruSlot,
		},
		Attrs: alignmentAttrs, Results: loadedResult,
		Format: "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` " +
			"type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
		Effects: payload.SlotEffects, Verify: verifyMaskedAccess, Speculatable: func(*payload.Op) bool { return false },
	},
	{
		Name: ScatterName, Doc: "Writes each lane that a mask sets at its own distance from a starting element.",
		Operands: []payload.Slot{
			{Name: "base", Type: container, Access: payload.Writes}, offsetsSlot,
			{Name: "indices", Type: indexVector}, {Name: "mask", Type: rankedMask}, storedSlot,
		},
		Attrs: alignmentAttrs, Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Arity: payload.Optional}},
		Format: "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $valueToStore attr-dict `:` type($base) `,` " +
			"type($indices) `,` type($mask) `,` type($valueToStore) (`->` type($result)^)?",
		Effects: payload.SlotEffects, Verify: verifyMaskedAccess, Speculatable: func(*payload.Op) bool { return false },
	},
	{
		Name: TypeCastName, Doc: "Views a static memref as one whose elements are vectors.",
		Operands: []payload.Slot{{Name: "memref", Type: payload.RankedMemRef}},
		Results:  []payload.Slot{{Name: "result", Type: payload.RankedMemRef}},
		Format:   "$memref attr-dict `:` type($memref) `to` type($result)",
		Effects:  payload.Pure, Verify: verifyTypeCast,
		Impls: []any{&trait.View{}},
	},
}

// HasUnitInnerStride reports whether the elements of a memref's innermost rows are adjacent.
func HasUnitInnerStride(t *payload.Type) bool {
	strides, _, ok := t.Strides()
	return ok && (len(strides) == 0 || strides[len(strides)-1] == 1)
}

// contiguousDims counts the last dimensions of a memref that form one unbroken run.
func contiguousDims(t *payload.Type) int {
	if t.Layout() == nil {
		return t.Rank()
	}
	strides, _, ok := t.Strides()
	if !ok {
		return 0
	}
	run := int64(1)
	for i, size := range slices.Backward(t.Shape()) {
		if size == 1 {
			continue
		}
		if strides[i] != run {
			return t.Rank() - i - 1
		}
		if size == payload.Dynamic {
			return t.Rank() - i
		}
		run *= size
	}
	return t.Rank()
}

func verifyLoadStore(op *payload.Op, v *payload.Value) error {
	base := op.Named("base")
	t := v.Type()
	elem := base.Type().Elem()
	switch {
	case (t.IsScalable() || t.NumElements() > 1) && !HasUnitInnerStride(base.Type()):
		return op.Errorf("the last dimension of %v must have stride 1", base.Type())
	case elem.IsVector() && elem != t, !elem.IsVector() && elem != t.Elem():
		return op.Errorf("%v does not hold the elements of %v", base.Type(), t)
	case !elem.IsVector() && t.Rank() > base.Type().Rank():
		return op.Errorf("%v has a higher rank than %v", t, base.Type())
	}
	return verifyIndexCount(op, base, op.Group("indices"))
}

func verifyMaskedAccess(op *payload.Op) error {
	base := op.Operand(0)
	v := op.Operand(op.NumOperands() - 1)
	lanewise := []*payload.Value{op.Named("mask")}
	start := op.Group("indices")
	if op.Is(GatherName, ScatterName) {
		lanewise = append(lanewise, start...)
		start = op.Group("offsets")
	}
	for _, other := range lanewise {
		if !slices.Equal(other.Type().Shape(), v.Type().Shape()) {
			return op.Errorf("%v and %v must have the same shape", other.Type(), v.Type())
		}
	}
	if err := verifySameElem(op, base, v); err != nil {
		return err
	}
	if op.Is(ScatterName) {
		if err := verifyTensorResult(op, base.Type()); err != nil {
			return err
		}
	}
	return verifyIndexCount(op, base, start)
}

func verifyTypeCast(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	fullShape := func(t *payload.Type) []int64 { return slices.Concat(t.Shape(), t.Elem().Shape()) }
	_, offset, _ := from.Strides()
	switch {
	case !from.IsStatic() || offset != 0 || contiguousDims(from) < from.Rank() || to.Layout() != nil:
		return op.Errorf("%v and %v must be static, with the identity layout", from, to)
	case from.MemorySpace() != to.MemorySpace() || from.Elem().Elem() != to.Elem().Elem() || !slices.Equal(fullShape(from), fullShape(to)):
		return op.Errorf("%v and %v must hold the same scalars in the same shape and memory space", from, to)
	}
	return nil
}

// skipBaseCast looks through a memref.cast of the base, and through a tensor.cast that forgets sizes.
func skipBaseCast(rw *payload.Rewriter, op *payload.Op) bool {
	base := op.Named("base")
	cast := base.DefinedBy("memref.cast", "tensor.cast")
	if cast == nil || !cast.Operand(0).Type().IsRanked() {
		return false
	}
	if base.Type().IsTensor() && (!op.Is(TransferReadName) || !shaped.AtLeastAsStatic(cast.Operand(0).Type(), base.Type())) {
		return false
	}
	if op.Is(LoadName, StoreName) && HasUnitInnerStride(base.Type()) && !HasUnitInnerStride(cast.Operand(0).Type()) {
		return false
	}
	rw.SetOperand(op, slices.Index(op.Operands(), base), cast.Operand(0))
	return true
}
