package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// MultiReduction lowers vector.multi_reduction: to one vector.reduction per result if
// innerReduction is set, and otherwise to elementwise ops on rows.
//
// The source is first transposed and reshaped to a matrix, with all the reduced dimensions in one of its two.
func MultiReduction(innerReduction bool) []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-multi-reduction", vector.MultiReductionName,
		func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
			return lowerMultiReduction(b, op, mask, innerReduction)
		})}
}

// Scan lowers vector.scan to elementwise ops on slices.
func Scan() []*payload.Pattern {
	return []*payload.Pattern{{Name: "lower-scan", Root: vector.ScanName, Rewrite: lowerScan}}
}

func lowerMultiReduction(b *payload.Builder, op *payload.Op, mask *payload.Value, innerReduction bool) (*payload.Value, error) {
	source := op.Operand(0)
	acc := op.Operand(1)
	kind := vector.KindOf(op)
	t := op.Result(0).Type()
	dims := vector.DimsOf(source.Type())
	kept := shaped.Kept(lists.Iota(0, len(dims)), vector.ReducedDims(op))
	reduced := op.Ints("reduction_dims")
	outer := reduced
	inner := kept
	if innerReduction {
		outer = kept
		inner = reduced
	}
	matrix := []vector.Dim{vector.Merged(lists.Pick(dims, outer)...), vector.Merged(lists.Pick(dims, inner)...)}
	if kind.OpName(t.Elem()) == "" || matrix[0].Scalable || len(outer)+len(inner) != len(dims) ||
		len(slices.DeleteFunc(source.Type().Scalable(), func(scalable bool) bool { return !scalable })) > 1 {
		return nil, payload.NoMatch("the kind does not fit the elements, or a scalable dimension would be unrolled")
	}
	if len(reduced) == 0 {
		return kind.Combine(b, source, acc, mask), nil
	}
	if len(kept) == 0 && innerReduction {
		source = reshaped(b, source, matrix[1:])
		mask = reshaped(b, mask, matrix[1:])
		return vector.MaskedValue(b, vector.Reduce(b, kind, source, acc), mask), nil
	}
	if len(kept) == 0 {
		source, mask, acc = asOneColumn(b, source, mask, acc)
	} else {
		order := slices.Concat(outer, inner)
		mask = vector.InOrder(b, mask, order)
		source = vector.InOrder(b, source, order)
		mask = reshaped(b, mask, matrix)
		source = reshaped(b, source, matrix)
		acc = reshaped(b, acc, []vector.Dim{vector.Merged(vector.DimsOf(t)...)})
	}
	start := acc
	if innerReduction {
		acc = fillRows(b, vector.Zero(b, acc.Type()), 1, func(i ...int64) *payload.Value {
			terms := row(b, source, i...)
			first := row(b, start, i...)
			lanes := row(b, mask, i...)
			return vector.MaskedValue(b, vector.Reduce(b, kind, terms, first), lanes)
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

// asOneColumn turns a reduction to a scalar into one over the rows of a matrix with a single column.
func asOneColumn(b *payload.Builder, source, mask, acc *payload.Value) (_, _, _ *payload.Value) {
	lanes := vector.Merged(vector.DimsOf(source.Type())...)
	source = reshaped(b, source, []vector.Dim{vector.Unit, lanes})
	acc = withLeadingUnits(b, acc, 1)
	if mask != nil {
		mask = vector.InOrder(b, withLeadingUnits(b, reshaped(b, mask, []vector.Dim{lanes}), 1), []int64{1, 0})
	}
	return vector.InOrder(b, source, []int64{1, 0}), mask, acc
}

func lowerScan(rw *payload.Rewriter, op *payload.Op) error {
	b := rw.Builder
	source := op.Operand(0)
	initial := op.Operand(1)
	dim := int(op.Int("reduction_dim"))
	t := source.Type()
	if t.Scalable()[dim] {
		return payload.NoMatch("a scalable dimension cannot be unrolled")
	}
	if err := checkUnrollable(op); err != nil {
		return err
	}
	part := vector.WithDim(t, dim, 1)
	offsets := make([]int64, t.Rank())
	result := vector.Zero(b, t)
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
		result = vector.InsertSlice(b, running, result, offsets)
		previous = input
	}
	if t.Rank() == 1 {
		rw.Replace(op, result, vector.Broadcast(b, row(b, running, 0), initial.Type()))
	} else {
		rw.Replace(op, result, vector.ShapeCast(b, running, initial.Type()))
	}
	return nil
}
