// Package lowervector holds the pattern sets that combine vector ops, and that lower them step by
// step to ops of rank 1, loads, stores and loops.
package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// MostUnrolledLanes bounds the vectors that a pattern will take apart lane by lane or row by row.
const MostUnrolledLanes = 1 << 20

// builder makes the value that replaces an op; nil for an op without results. mask is that of
// the vector.mask around the op, or nil. It creates nothing if it returns an error.
type builder func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error)

// replacing makes the pattern that replaces an op, with any vector.mask around it.
func replacing(name, root string, build builder) *payload.Pattern {
	return &payload.Pattern{Name: name, Root: root, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		outer, mask := vector.Masking(op)
		rw.SetPoint(payload.Before(outer))
		v, err := build(rw.Builder, op, mask)
		if err != nil {
			return err
		}
		rw.Replace(outer, []*payload.Value{v}[:outer.NumResults()]...)
		return nil
	}}
}

// unrolling is replacing, for a pattern whose output grows with the size of the op's vectors.
func unrolling(name, root string, build builder) *payload.Pattern {
	return replacing(name, root, func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
		if err := checkUnrollable(op); err != nil {
			return nil, err
		}
		return build(b, op, mask)
	})
}

func checkUnrollable(op *payload.Op) error {
	for _, v := range append(op.Operands(), op.Results()...) {
		if t := v.Type(); t.IsVector() && t.NumElements() > MostUnrolledLanes {
			return op.Errorf("%v has %d elements, and at most %d are unrolled", t, t.NumElements(), MostUnrolledLanes).
				Helpf("tile the op to a smaller size before it is vectorized")
		}
	}
	return nil
}

// resultOf is an op's only result, or nil if it has none.
func resultOf(op *payload.Op) *payload.Value {
	if op.NumResults() == 0 {
		return nil
	}
	return op.Result(0)
}

// row extracts from a value that may be nil.
func row(b *payload.Builder, v *payload.Value, position ...int64) *payload.Value {
	if v == nil {
		return nil
	}
	return vector.Extract(b, v, position...)
}

// reshaped gives a value that may be nil other dimensions.
func reshaped(b *payload.Builder, v *payload.Value, dims []vector.Dim) *payload.Value {
	if v == nil {
		return nil
	}
	return vector.ShapeCast(b, v, vector.TypeOf(dims, v.Type().Elem()))
}

// fillRows inserts into start one value for each position in its leading dimensions, as many as depth.
func fillRows(b *payload.Builder, start *payload.Value, depth int, build func(position ...int64) *payload.Value) *payload.Value {
	leading := start.Type().Shape()[:depth]
	for n := range shaped.Product(leading) {
		position := vector.Delinearize(n, leading)
		start = vector.Insert(b, build(position...), start, position...)
	}
	return start
}

// unrollableDepth counts the leading dimensions, short of the last, that are of fixed size.
func unrollableDepth(t *payload.Type) int {
	if first := slices.Index(t.Scalable(), true); first >= 0 {
		return first
	}
	return max(t.Rank()-1, 0)
}

// remake builds an op like this one, on other operands and with another result type.
func remake(b *payload.Builder, op *payload.Op, operands []*payload.Value, t *payload.Type) *payload.Value {
	return b.CreateFrom(op.Def(), payload.Spec{Args: operands, Results: []*payload.Type{t}, Attrs: op.Attrs()}).Result(0)
}

// isLanewise reports whether op, which may be nil, is elementwise and gives one vector.
func isLanewise(op *payload.Op) bool {
	return op != nil && op.Has(payload.Elementwise) && op.NumResults() == 1 && op.NumOperands() > 0 && op.Result(0).Type().IsVector()
}
