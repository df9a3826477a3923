package vector

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

var sliceOps = []*payload.OpDef{
	{
		Name: ExtractStridedSliceName, Doc: "Takes a rectangular part out of a vector.",
		Operands: []payload.Slot{{Name: "source", Type: rankedVector}},
		Attrs: []payload.AttrSlot{
			{Name: "offsets", Kind: payload.IntList}, {Name: "sizes", Kind: payload.IntList}, {Name: "strides", Kind: payload.IntList},
		},
		Results: []payload.Slot{{Name: "result", Type: rankedVector}},
		Format:  conversionFormat,
		Effects: payload.Pure, Verify: verifyExtractSlice, Fold: foldExtractSlice, FoldInPlace: retargetExtractSlice,
	},
	{
		Name: InsertStridedSliceName, Doc: "Puts a rectangular part into a copy of a vector.",
		Operands: []payload.Slot{{Name: "valueToStore", Type: rankedVector}, {Name: "dest", Type: rankedVector}},
		Attrs:    []payload.AttrSlot{{Name: "offsets", Kind: payload.IntList}, {Name: "strides", Kind: payload.IntList}},
		Results:  []payload.Slot{{Name: "result", SameAs: "dest"}},
		Format:   "$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
		Effects:  payload.Pure, Verify: verifyInsertSlice, Fold: foldSameType,
	},
	{
		Name: ScalableExtractName, Doc: "Takes a run of lanes out of a scalable vector.",
		Operands: []payload.Slot{{Name: "source", Type: scalableRow}},
		Attrs:    []payload.AttrSlot{{Name: "pos", Kind: payload.Int64}},
		Results:  []payload.Slot{{Name: "result", Type: rowVector}},
		Format:   "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
		Effects:  payload.Pure,
		Verify:   func(op *payload.Op) error { return verifyRun(op, op.Operand(0), op.Result(0)) },
	},
	{
		Name: ScalableInsertName, Doc: "Puts a run of lanes into a copy of a scalable vector.",
		Operands: []payload.Slot{{Name: "valueToStore", Type: rowVector}, {Name: "dest", Type: scalableRow}},
		Attrs:    []payload.AttrSlot{{Name: "pos", Kind: payload.Int64}},
		Results:  []payload.Slot{{Name: "result", SameAs: "dest"}},
		Format:   "$valueToStore `,` $dest `[` $pos `]` attr-dict `:` type($valueToStore) `into` type($dest)",
		Effects:  payload.Pure,
		Verify:   func(op *payload.Op) error { return verifyRun(op, op.Operand(1), op.Operand(0)) },
	},
}

func verifyRun(op *payload.Op, whole, part *payload.Value) error {
	if length := part.Type().Dim(0); op.Int("pos")%length != 0 {
		return op.Errorf("position %d is not a multiple of the run's length, %d", op.Int("pos"), length)
	}
	return verifySameElem(op, whole, part)
}

// box is a rectangular part of a vector, with an entry for every dimension.
type box struct{ offsets, sizes []int64 }

func extractedBox(op *payload.Op) box {
	offsets := op.Ints("offsets")
	shape := op.Result(0).Type().Shape()
	return box{slices.Concat(offsets, make([]int64, len(shape)-len(offsets))), shape}
}

func insertedBox(op *payload.Op) box {
	offsets := op.Ints("offsets")
	shape := op.Operand(0).Type().Shape()
	return box{offsets, slices.Concat(Repeat[int64](1, len(offsets)-len(shape)), shape)}
}

// relate reports whether two boxes share a lane, and whether b holds all of inner.
func (b box) relate(inner box) (overlaps, contains bool) {
	overlaps = true
	contains = true
	for i, start := range b.offsets {
		end := start + b.sizes[i]
		innerEnd := inner.offsets[i] + inner.sizes[i]
		overlaps = overlaps && inner.offsets[i] < end && start < innerEnd
		contains = contains && start <= inner.offsets[i] && innerEnd <= end
	}
	return overlaps, contains
}

// lastInsertOver finds, in the chain that ends with an op, the slice insert that supplies all of a box.
func lastInsertOver(op *payload.Op, wanted box) *payload.Op {
	for ; op.Is(InsertStridedSliceName); op = op.Operand(1).Op() {
		if overlaps, contains := insertedBox(op).relate(wanted); contains {
			return op
		} else if overlaps {
			break
		}
	}
	return nil
}

// verify checks the box against a vector. In the first dimensions, as many as fixed, it is one row thick.
func (b box) verify(op *payload.Op, whole *payload.Type, fixed int) error {
	if slices.ContainsFunc(op.Ints("strides"), func(stride int64) bool { return stride != 1 }) {
		return op.Errorf("its strides are %v, but must all be 1", op.Attr("strides"))
	}
	for i, offset := range b.offsets {
		dim := DimsOf(whole)[i]
		size := b.sizes[i]
		if offset < 0 || size < 1 || offset > dim.Size-size {
			return op.Errorf("%d lanes at offset %d do not fit in dimension %d of %v", size, offset, i, whole)
		}
		if dim.Scalable && size != dim.Size && i >= fixed {
			return op.Errorf("dimension %d of %v is scalable, so the slice must take all of it", i, whole)
		}
	}
	return nil
}

func verifyExtractSlice(op *payload.Op) error {
	whole := op.Operand(0).Type()
	offsets := op.Ints("offsets")
	sizes := op.Ints("sizes")
	if strides := op.Ints("strides"); len(sizes) != len(offsets) || len(strides) != len(offsets) || len(offsets) > whole.Rank() {
		return op.Errorf("it has %d offsets, %d sizes and %d strides, but needs equally many, and at most %d",
			len(offsets), len(sizes), len(strides), whole.Rank())
	}
	if err := (box{offsets, sizes}).verify(op, whole, 0); err != nil {
		return err
	}
	return verifyResultType(op, sliceType(whole, sizes))
}

func verifyInsertSlice(op *payload.Op) error {
	part := op.Operand(0).Type()
	whole := op.Operand(1).Type()
	offsets := op.Ints("offsets")
	strides := op.Ints("strides")
	if len(offsets) != whole.Rank() || len(strides) != part.Rank() {
		return op.Errorf("it has %d offsets and %d strides, but %v into %v needs %d and %d",
			len(offsets), len(strides), part, whole, whole.Rank(), part.Rank())
	}
	if part.Rank() > whole.Rank() || !slices.Equal(part.Scalable(), whole.Scalable()[whole.Rank()-part.Rank():]) {
		return op.Errorf("%v does not fit in the last dimensions of %v", part, whole)
	}
	if err := insertedBox(op).verify(op, whole, whole.Rank()-part.Rank()); err != nil {
		return err
	}
	return verifySameElem(op, op.Operand(0), op.Operand(1))
}

// foldSameType folds an op to its first operand if that has the result's type.
func foldSameType(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if op.Operand(0).Type() == op.Result(0).Type() {
		return op.Operand(0).Folded()
	}
	return nil
}

func foldExtractSlice(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if folded := foldSameType(op, nil); folded != nil {
		return folded
	}
	dense, ok := consts[0].(payload.DenseAttr)
	if !ok {
		return nil
	}
	if dense.IsSplat() {
		return foldUniform(op, dense)
	}
	part := extractedBox(op)
	return payload.FoldedTo(denseOf(op.Result(0).Type(), func(lane int64) payload.Attr {
		return dense.At(int(Linearize(shifted(Delinearize(lane, part.sizes), part.offsets, 1), dense.Type().Shape())))
	}))
}

func retargetExtractSlice(rw *payload.Rewriter, op *payload.Op) bool {
	insert := lastInsertOver(op.Operand(0).Op(), extractedBox(op))
	if insert == nil || insert.Operand(0).Type().Rank() != op.Result(0).Type().Rank() {
		return false
	}
	rw.SetOperand(op, 0, insert.Operand(0))
	rw.SetAttr(op, "offsets", payload.IntArray(shifted(op.Ints("offsets"), insert.Ints("offsets"), -1)))
	return true
}
