package vector

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var (
	vectorSource = []payload.Slot{{Name: "source", Type: payload.AnyVector}}
	vectorResult = []payload.Slot{{Name: "result", Type: payload.AnyVector}}
)

var reshapeOps = []*payload.OpDef{
	{
		Name: BroadcastName, Doc: "Repeats a scalar or a vector along new leading dimensions and along its unit ones.",
		Operands: []payload.Slot{{Name: "source"}}, Results: vectorResult, Format: conversionFormat,
		Effects: payload.Pure, Verify: verifyBroadcast, Fold: foldBroadcast, FoldInPlace: skipCastBeforeBroadcast,
		Impls: []any{&broadcastSyntax},
	},
	{
		Name: ShapeCastName, Doc: "Gives the same elements, in the same order, another shape.",
		Operands: vectorSource, Results: vectorResult, Format: conversionFormat,
		Effects: payload.Pure, Verify: verifyShapeCast, Fold: foldShapeCast, FoldInPlace: skipReshapeBeforeCast,
	},
	{
		Name: BitCastName, Doc: "Reads the bits of each innermost row as elements of another type.",
		Operands: vectorSource, Results: vectorResult, Format: conversionFormat,
		Effects: payload.Pure, Verify: verifyBitCast, Fold: foldBitCast,
		FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
			return skipProducerIf(rw, op, op.Operand(0).Op().Is(BitCastName))
		},
	},
	{
		Name: TransposeName, Doc: "Reorders the dimensions of a vector.",
		Operands: []payload.Slot{{Name: "vector", Type: payload.AnyVector}}, Results: vectorResult,
		Attrs:   []payload.AttrSlot{{Name: "permutation", Kind: payload.DenseI64s}},
		Format:  "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
		Effects: payload.Pure, Verify: verifyTranspose, Fold: foldTranspose,
	},
	{
		Name: ShuffleName, Doc: "Picks rows from two vectors, numbered as if the second followed the first.",
		Operands: []payload.Slot{{Name: "v1", Type: fixedVector}, {Name: "v2", Type: fixedVector}},
		Attrs:    []payload.AttrSlot{{Name: "mask", Kind: payload.DenseI64s}},
		Results:  []payload.Slot{{Name: "vector", Type: rankedVector}},
		Effects:  payload.Pure, Verify: verifyShuffle, Fold: foldShuffle,
		Impls:  []any{&shuffleSyntax},
		Format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) `,` type($v2)",
	},
	{
		Name: InterleaveName, Doc: "Takes elements from two vectors in turn, along the last dimension.",
		Operands: []payload.Slot{{Name: "lhs", Type: payload.AnyVector}, {Name: "rhs", SameAs: "lhs"}},
		Results:  []payload.Slot{{Name: "result", SameAs: "lhs", Derive: doubled}},
		Format:   "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
		Effects:  payload.Pure,
		Impls:    []any{&interleaveSyntax},
	},
	{
		Name: DeinterleaveName, Doc: "Splits a vector into its even and its odd elements, along the last dimension.",
		Operands: []payload.Slot{
			{
				Name: "source", Type: &payload.Constraint{
					Name: "a vector whose last dimension is even", Match: func(t *payload.Type) bool { return halved(t) != nil },
				},
			},
		},
		Results: []payload.Slot{{Name: "res1", SameAs: "source", Derive: halved}, {Name: "res2", SameAs: "source", Derive: halved}},
		Format:  "$source attr-dict `:` type($source) `->` type($res1)",
		Effects: payload.Pure,
	},
}

func doubled(t *payload.Type) *payload.Type {
	if t.Rank() == 0 {
		return payload.VectorOf([]int64{2}, t.Elem())
	}
	return WithDim(t, t.Rank()-1, 2*t.Dim(t.Rank()-1))
}

func halved(t *payload.Type) *payload.Type {
	if !hasRank(t) || t.Dim(t.Rank()-1)%2 != 0 {
		return nil
	}
	return WithDim(t, t.Rank()-1, t.Dim(t.Rank()-1)/2)
}

// skipProducerIf makes op use the operand of its operand's op, if a condition holds.
func skipProducerIf(rw *payload.Rewriter, op *payload.Op, condition bool) bool {
	if condition {
		rw.SetOperand(op, 0, op.Operand(0).Op().Operand(0))
	}
	return condition
}

func verifyBroadcast(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	switch {
	case from.IsShaped() && !from.IsVector(), from.Rank() > to.Rank():
		return op.Errorf("the source, %v, must be a scalar or a vector of no higher rank than %v", from, to)
	case broadcastMismatch(from, to) >= 0:
		return op.Errorf("dimension %d of %v is neither 1 nor the matching dimension of %v", broadcastMismatch(from, to), from, to)
	}
	return verifySameElem(op, op.Operand(0), op.Result(0))
}

func foldBroadcast(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if folded := foldSameType(op, nil); folded != nil {
		return folded
	}
	return foldUniform(op, consts[0])
}

func skipCastBeforeBroadcast(rw *payload.Rewriter, op *payload.Op) bool {
	cast := op.Operand(0).DefinedBy(ShapeCastName)
	if cast == nil || op.Operand(0).Type() == op.Result(0).Type() {
		return false
	}
	from := cast.Operand(0).Type()
	to := cast.Result(0).Type()
	return skipProducerIf(rw, op, CanBroadcast(from, op.Result(0).Type()) && (endsWith(from, to) || endsWith(to, from)))
}

func countScalable(t *payload.Type) int {
	return len(slices.DeleteFunc(t.Scalable(), func(scalable bool) bool { return !scalable }))
}

func verifyShapeCast(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	if from.NumElements() != to.NumElements() || countScalable(from) != countScalable(to) {
		return op.Errorf("%v and %v must have equally many elements, and equally many scalable dimensions", from, to)
	}
	return verifySameElem(op, op.Operand(0), op.Result(0))
}

func foldShapeCast(op *payload.Op, consts []payload.Attr) []payload.Folded {
	t := op.Result(0).Type()
	if folded := foldSameType(op, nil); folded != nil {
		return folded
	}
	if broadcast := op.Operand(0).DefinedBy(BroadcastName); broadcast != nil && broadcast.Operand(0).Type() == t {
		return broadcast.Operand(0).Folded()
	}
	if dense, ok := consts[0].(payload.DenseAttr); ok {
		return payload.FoldedTo(dense.Reshape(t))
	}
	return foldUniform(op, consts[0])
}

func skipReshapeBeforeCast(rw *payload.Rewriter, op *payload.Op) bool {
	producer := op.Operand(0).Op()
	return op.Operand(0).Type() != op.Result(0).Type() &&
		skipProducerIf(rw, op, producer.Is(ShapeCastName) || producer.Is(TransposeName) && KeepsOrder(producer))
}

// KeepsOrder reports whether a vector.transpose moves only unit dimensions, and so no data.
func KeepsOrder(transpose *payload.Op) bool {
	dims := DimsOf(transpose.Operand(0).Type())
	return slices.IsSorted(slices.DeleteFunc(Permutation(transpose), func(from int64) bool { return dims[from] == Unit }))
}

func verifyTranspose(op *payload.Op) error {
	from := op.Operand(0).Type()
	order := Permutation(op)
	if !linalg.IsPermutation(order, from.Rank()) {
		return op.Errorf("%v is not an order of the %d dimensions of %v", payload.IntArray(order), from.Rank(), from)
	}
	return verifyResultType(op, TypeOf(lists.Pick(DimsOf(from), order), from.Elem()))
}

func foldTranspose(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if folded := foldUniform(op, consts[0]); folded != nil || !KeepsOrder(op) {
		return folded
	}
	return foldSameType(op, nil)
}

// rowBits is the width of a vector's innermost row.
func rowBits(t *payload.Type) int64 {
	return int64(t.Elem().Width()) * shaped.Product(t.Shape()[max(t.Rank()-1, 0):])
}

func verifyBitCast(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	lead := max(from.Rank()-1, 0)
	if from.Rank() != to.Rank() || !slices.Equal(from.Shape()[:lead], to.Shape()[:lead]) {
		return op.Errorf("%v and %v may differ only in their last dimension", from, to)
	}
	if rowBits(from) != rowBits(to) {
		return op.Errorf("a row of %v has %d bits, but one of %v has %d", from, rowBits(from), to, rowBits(to))
	}
	return nil
}

func foldBitCast(op *payload.Op, consts []payload.Attr) []payload.Folded {
	dense, ok := consts[0].(payload.DenseAttr)
	if folded := foldSameType(op, nil); folded != nil || !ok || !dense.IsSplat() {
		return folded
	}
	t := op.Result(0).Type()
	from := dense.Type().Elem()
	to := t.Elem()
	if from == payload.F16 && to == payload.F32 {
		return payload.FoldedTo(payload.DenseFromBytes(t, strings.Repeat(dense.Bytes(), 2)))
	}
	if !from.IsInt() || !to.IsInt() || to.Width() <= from.Width() || to.Width()%from.Width() != 0 || to.Width() > 64 {
		return nil
	}
	part := dense.At(0).(payload.IntAttr).Value & (1<<from.Width() - 1)
	bits := int64(0)
	for range to.Width() / from.Width() {
		bits = bits<<from.Width() | part
	}
	return payload.FoldedTo(payload.Dense(t, payload.Int(to, bits)))
}

func rowCount(t *payload.Type) int64 { return shaped.Product(t.Shape()[:min(t.Rank(), 1)]) }

func verifyShuffle(op *payload.Op) error {
	first := op.Operand(0).Type()
	second := op.Operand(1).Type()
	rows := op.Ints("mask")
	if first.Rank() != second.Rank() || shuffleType(first, 1) != shuffleType(second, 1) {
		return op.Errorf("%v and %v may differ only in their first dimension", first, second)
	}
	if len(rows) == 0 {
		return op.Errorf("it picks no rows")
	}
	for i, row := range rows {
		if count := rowCount(first) + rowCount(second); row < PoisonIndex || row >= count {
			return op.Errorf("entry %d picks row %d, but must be from 0 to %d, or -1 for poison", i, row, count-1)
		}
	}
	return verifyResultType(op, shuffleType(first, len(rows)))
}

func foldShuffle(op *payload.Op, consts []payload.Attr) []payload.Folded {
	t := op.Operand(0).Type()
	rows := op.Ints("mask")
	split := rowCount(t)
	switch {
	case t.Rank() == 0:
		return nil
	case slices.Equal(rows, lists.Iota(0, split)):
		return op.Operand(0).Folded()
	case slices.Equal(rows, lists.Iota(split, split+rowCount(op.Operand(1).Type()))):
		return op.Operand(1).Folded()
	case arith.IsPoison(consts[0]) && arith.IsPoison(consts[1]):
		return foldedToPoison()
	}
	first, hasFirst := consts[0].(payload.DenseAttr)
	second, hasSecond := consts[1].(payload.DenseAttr)
	if t.Rank() != 1 || !hasFirst && !arith.IsPoison(consts[0]) || !hasSecond && !arith.IsPoison(consts[1]) {
		return nil
	}
	return payload.FoldedTo(denseOf(op.Result(0).Type(), func(lane int64) payload.Attr {
		switch row := rows[lane]; {
		case row >= split && hasSecond:
			return second.At(int(row - split))
		case row >= 0 && row < split && hasFirst:
			return first.At(int(row))
		case hasFirst: // Any value will do for poison.
			return first.At(0)
		}
		return second.At(0)
	}))
}
