package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var (
	transferMask  = payload.Slot{Name: "mask", Type: rankedMask, Arity: payload.Optional}
	transferAttrs = []payload.AttrSlot{{Name: "permutation_map", Kind: payload.AnyMap}, {Name: "in_bounds", Kind: payload.BoolList}}
)

var transferOps = []*payload.OpDef{
	{
		Name: TransferReadName, Doc: "Reads a vector from a tensor or memref, with padding for the lanes that fall outside it.",
		Operands: []payload.Slot{{Name: "base", Type: container, Access: payload.Reads}, indicesSlot, {Name: "padding"}, transferMask},
		Attrs:    transferAttrs, Results: []payload.Slot{{Name: "vector", Type: payload.AnyVector}},
		Effects: payload.SlotEffects, Verify: verifyTransfer, Fold: foldRead, FoldInPlace: simplifyTransfer,
		Impls: []any{&readSyntax},
	},
	{
		Name: TransferWriteName, Doc: "Writes a vector to a tensor or memref, leaving out the lanes that fall outside it.",
		Operands: []payload.Slot{
			{Name: "valueToStore", Type: payload.AnyVector},
			{Name: "base", Type: container, Access: payload.Writes}, indicesSlot, transferMask,
		},
		Attrs: transferAttrs, Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Arity: payload.Optional}},
		Effects: payload.SlotEffects, Verify: verifyTransfer, Fold: foldWrite, FoldInPlace: simplifyTransfer,
		Impls: []any{&writeSyntax, &trait.DestinationPassing{Inits: "base"}},
	},
}

func verifyTransfer(op *payload.Op) error {
	t := Transfer{op}
	base := t.Base().Type()
	vector := t.VectorType()
	m := t.PermutationMap()
	elem := base.Elem()
	if err := verifyIndexCount(op, t.Base(), t.Indices()); err != nil {
		return err
	}
	switch rank := vector.Rank() - elem.Rank(); {
	case rank < 0, rowBits(elem) > 0 && rowBits(vector)%rowBits(elem) != 0:
		return op.Errorf("the rows of %v are not made of whole elements of %v", vector, base)
	case m.NumSymbols() > 0 || m.NumDims() != base.Rank() || m.NumResults() != rank:
		return op.Errorf("the permutation map is %v, but needs %d dimensions, no symbols and %d results", m, base.Rank(), rank)
	case len(op.Elems("in_bounds")) != rank:
		return op.Errorf("in_bounds has %d entries, but needs %d", len(op.Elems("in_bounds")), rank)
	}
	for i, result := range m.Results() {
		if dim, ok := result.Dim(); ok && m.ResultOfDim(dim) != i || !ok && result != payload.ConstExpr(0) {
			return op.Errorf("the results of the permutation map, %v, must be distinct dimensions or 0", m)
		}
	}
	switch mask := t.Mask(); {
	case mask != nil && elem.IsVector():
		return op.Errorf("a mask cannot be used on %v, whose elements are vectors", base)
	case mask != nil && mask.Type() != TransferMaskType(vector, m):
		return op.Errorf("the mask is %v, but must be %v", mask.Type(), TransferMaskType(vector, m))
	case t.IsRead() && t.Padding().Type() != elem:
		return op.Errorf("the padding is %v, but the elements are %v", t.Padding().Type(), elem)
	case t.IsRead():
		return nil
	case t.HasBroadcast():
		return op.Errorf("a write cannot broadcast, but its permutation map is %v", m)
	}
	return verifyTensorResult(op, base)
}

// simplifyTransfer marks the dimensions that provably stay in bounds, drops a mask that sets all lanes, and looks through casts.
func simplifyTransfer(rw *payload.Rewriter, op *payload.Op) bool {
	t := Transfer{op}
	changed := skipBaseCast(rw, op)
	if mask := t.Mask(); mask != nil && StateOf(mask) == AllLanes {
		rw.SetGroup(op, "mask")
		changed = true
	}
	if t.MayOverrun() {
		if proven := t.provenInBounds(); !slices.Equal(proven, t.InBounds()) {
			rw.SetAttr(op, "in_bounds", BoolArray(proven))
			changed = true
		}
	}
	return changed
}

func (t Transfer) provenInBounds() []bool {
	inBounds := t.InBounds()
	axes := t.Axes()
	indices := t.Indices()
	dims := DimsOf(t.VectorType())
	all := true
	for i, axis := range axes {
		if axis == Broadcasted {
			continue
		}
		start, known := indices[axis].ConstantInt()
		size := t.Base().Type().Dim(axis)
		inBounds[i] = inBounds[i] || known && size != payload.Dynamic && !dims[i].Scalable && start <= size-dims[i].Size
		all = all && inBounds[i]
	}
	if all {
		return Repeat(true, len(axes))
	}
	return inBounds
}

// ConstantDistance is b - a, if both are constants.
func ConstantDistance(a, b *payload.Value) (int64, bool) {
	x, knownX := a.ConstantInt()
	y, knownY := b.ConstantInt()
	return y - x, knownX && knownY
}

// Disjoint reports whether two transfers of one vector type provably access different positions.
// distance gives b - a for two indices, where it can.
func Disjoint(a, b Transfer, distance func(a, b *payload.Value) (int64, bool)) bool {
	if a.VectorType() != b.VectorType() {
		return false
	}
	for axis := range min(a.Base().Type().Rank(), b.Base().Type().Rank()) {
		if a.index(axis) == b.index(axis) {
			continue
		}
		if d, ok := distance(a.index(axis), b.index(axis)); ok && (d > 0 && a.endsWithin(axis, d) || d < 0 && b.endsWithin(axis, -d)) {
			return true
		}
	}
	return false
}

func (t Transfer) index(axis int) *payload.Value { return t.Operand(t.BaseUse().Index() + 1 + axis) }

// endsWithin reports whether a transfer accesses at most so many elements along a dimension of its base.
func (t Transfer) endsWithin(axis int, elements int64) bool {
	i := t.PermutationMap().ResultOfDim(axis)
	return i < 0 || t.VectorType().Dim(i) <= elements && (!t.VectorType().IsScalable() || !t.VectorType().Scalable()[i])
}

// ReadsBack reports whether a read gives exactly the vector that a write stored before it.
func ReadsBack(write, read Transfer) bool {
	if write.MayOverrun() || !SameWindow(write, read) || IsMasked(write.Op) ||
		IsMasked(read.Op) && !arith.IsPoison(read.Padding().Constant()) {
		return false
	}
	if read.Mask() == nil {
		return write.Mask() == nil
	}
	splat, ok := write.Vector().Constant().(payload.DenseAttr)
	return ok && splat.IsSplat() && splat.At(0) == read.Padding().Constant() && (write.Mask() == nil || write.Mask() == read.Mask())
}

// Overwrites reports whether a write replaces all that an earlier one stored.
func Overwrites(write, earlier Transfer) bool {
	return SameWindow(write, earlier) && write.Mask() == earlier.Mask() && !IsMasked(write.Op)
}

// mostWritesPassed keeps folding linear in an unrolled loop. It is well above the size of any register tile.
const mostWritesPassed = 512

func foldRead(op *payload.Op, _ []payload.Attr) []payload.Folded {
	read := Transfer{op}
	write, ok := AsWrite(read.Base().Op())
	for passed := 0; ok && passed < mostWritesPassed && Disjoint(write, read, ConstantDistance); passed++ {
		write, ok = AsWrite(write.Base().Op())
	}
	if ok && ReadsBack(write, read) {
		return write.Vector().Folded()
	}
	return nil
}

// CoversBase reports whether the transfer accesses every element of a static base, and in order.
func (t Transfer) CoversBase() bool {
	return t.PermutationMap().IsMinorIdentity() && !t.MayOverrun() && !t.HasAnyMask() && !t.VectorType().IsScalable() &&
		slices.Equal(t.VectorType().Shape(), t.Base().Type().Shape()) && shaped.AllAre(payload.MixedValues(t.Indices()), 0)
}

// foldWrite folds a write of what was read from a tensor, to the same place or as a whole.
func foldWrite(op *payload.Op, _ []payload.Attr) []payload.Folded {
	write := Transfer{op}
	read, ok := AsRead(write.Vector().Op())
	if !ok || !write.OnTensor() || read.Base().Type() != write.Base().Type() {
		return nil
	}
	samePlace := read.Base() == write.Base() && SameWindow(read, write) && read.Mask() == nil && write.Mask() == nil
	if samePlace || read.VectorType().Rank() > 0 && read.CoversBase() && write.CoversBase() {
		return read.Base().Folded()
	}
	return nil
}
