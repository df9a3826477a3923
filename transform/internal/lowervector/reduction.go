package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/dialect/shaped"
	"github.com/tinytile/tinytile/internal/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// MultiReduction lowers vector.multi_reduction: to one vector.reduction per result if
// innerReduction is set, and otherwise to elementwise ops on rows.
func MultiReduction(innerReduction bool) []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-multi-reduction", vector.MultiReductionOp,
		func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
			return lowerMultiReduction(b, op, mask, innerReduction)
		})}
}

// Scan lowers vector.scan to elementwise ops on slices.
func Scan() []*payload.Pattern {
	return []*payload.Pattern{{Name: "lower-scan", Root: vector.ScanOp, Rewrite: lowerScan}}
}

func lowerMultiReduction(b *payload.Builder, op *payload.Op, mask *payload.Value, innerReduction bool) (*payload.Value, error) {
	source, acc, kind, t := op.Operand(0), op.Operand(1), vector.KindOf(op), op.Result(0).Type()
	dims := vector.DimsOf(source.Type())
	kept, reduced := shaped.Kept(vector.Iota(0, len(dims)), vector.ReducedDims(op)), op.Ints("reduction_dims")
	outer, inner := reduced, kept
	if innerReduction {
		outer, inner = kept, reduced
	}
	matrix := []vector.Dim{vector.Merged(vector.Permute(dims, outer)...), vector.Merged(vector.Permute(dims, inner)...)}
	if kind.OpName(t.Elem()) == "" || matrix[0].Scalable || len(outer)+len(inner) != len(dims) ||
		len(slices.DeleteFunc(source.Type().Scalable(), func(scalable bool) bool { return !scalable })) > 1 {
		return nil, payload.NoMatch("the kind does not fit the elements, or a scalable dimension would be unrolled")
	}
	if len(reduced) == 0 {
		return kind.Combine(b, source, acc, mask), nil
	}
	if len(kept) == 0 {
		source, mask, acc = asOneRow(b, source, mask, acc, !innerReduction)
	} else {
		order := slices.Concat(outer, inner)
		source, mask = reshaped(b, transposed(b, source, order), matrix), reshaped(b, transposed(b, mask, order), matrix)
		acc = reshaped(b, acc, []vector.Dim{vector.Merged(vector.DimsOf(t)...)})
	}
	if start := acc; innerReduction {
		acc = fillRows(b, vector.Zero(b, acc.Type()), 1, func(i ...int64) *payload.Value {
			lanes := row(b, mask, i...)
			return vector.MaskedValue(b, vector.Reduce(b, kind, row(b, source, i...), row(b, start, i...)), lanes)
		})
	} else {
		for i := range matrix[0].Size {
			acc = kind.Combine(b, row(b, source, i), acc, row(b, mask, i))
		}
	}
	if len(kept) == 0 {
		return row(b, acc, 0), nil
	}
	return vector.ShapeCast(b, acc, t), nil
}

// asOneRow turns a reduction to a scalar into one of a matrix with a single row, or a single column.
func asOneRow(b *payload.Builder, source, mask, acc *payload.Value, asColumn bool) (_, _, _ *payload.Value) {
	lanes := vector.Merged(vector.DimsOf(source.Type())...)
	source = reshaped(b, source, []vector.Dim{vector.Unit, lanes})
	if mask != nil {
		mask = withLeadingUnits(b, reshaped(b, mask, []vector.Dim{lanes}), 1)
	}
	if asColumn {
		source, mask = transposed(b, source, []int64{1, 0}), transposed(b, mask, []int64{1, 0})
	}
	return source, mask, withLeadingUnits(b, acc, 1)
}

func lowerScan(rw *payload.Rewriter, op *payload.Op) error {
	b, source, initial, dim := rw.Builder, op.Operand(0), op.Operand(1), int(op.Int("reduction_dim"))
	t := source.Type()
	if t.Scalable()[dim] {
		return payload.NoMatch("a scalable dimension cannot be unrolled")
	}
	if err := checkUnrollable(op); err != nil {
		return err
	}
	part, offsets, result := vector.WithDim(t, dim, 1), make([]int64, t.Rank()), vector.Zero(b, t)
	var running, previous *payload.Value
	for i := range t.Dim(dim) {
		offsets[dim] = i
		input := vector.ExtractSlice(b, source, offsets, part.Shape())
		switch inclusive := op.Flag("inclusive"); {
		case i == 0 && inclusive:
			running = input
		case i == 0 && t.Rank() == 1:
			running = vector.Broadcast(b, initial, part)
		case i == 0:
			running = vector.ShapeCast(b, initial, part)
		case inclusive:
			running = vector.KindOf(op).Combine(b, running, input, nil)
		default:
			running = vector.KindOf(op).Combine(b, running, previous, nil)
		}
		result, previous = vector.InsertSlice(b, running, result, offsets), input
	}
	if t.Rank() == 1 {
		rw.Replace(op, result, vector.Broadcast(b, row(b, running, 0), initial.Type()))
	} else {
		rw.Replace(op, result, vector.ShapeCast(b, running, initial.Type()))
	}
	return nil
}
