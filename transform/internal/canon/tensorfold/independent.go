package tensorfold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// UpperBound builds an upper bound of an index that does not depend on the iterations of a loop
// or of those in it. It reports false if it finds none.
func UpperBound(b *payload.Builder, m payload.Mixed, loop *payload.Op) (payload.Mixed, bool) {
	return extreme(b, m, loop, true)
}

func extreme(b *payload.Builder, m payload.Mixed, loop *payload.Op, upper bool) (payload.Mixed, bool) {
	m = m.Folded()
	if m.Value == nil || !m.Value.IsInside(loop) {
		return m, true
	}
	if owner, ok := scf.LoopOfIV(m.Value); ok && owner.Ranges() != nil {
		r := owner.Ranges()[m.Value.Index()]
		if !upper {
			return extreme(b, r.Lower, loop, false)
		}
		end, ok := extreme(b, r.Upper, loop, true)
		if !ok {
			return m, false
		}
		return affine.Add(b, end, payload.Static(-1)), true
	}
	op := m.Value.Op()
	if op.Is("affine.apply") || op.Is("affine.min") && upper || op.Is("affine.max") && !upper {
		applied := affine.AppliedBy(op)
		results := slices.Clone(applied.Map.Results())
		// Any one result bounds the op. A constant is preferred.
		slices.SortStableFunc(results, func(x, y *payload.AffineExpr) int {
			return cmp.Compare(distanceFromConstant(x), distanceFromConstant(y))
		})
		for _, e := range results {
			if bound, ok := extremeOf(b, e, applied, loop, upper); ok {
				return bound, true
			}
		}
	}
	find := bounds.Lower
	if upper {
		find = bounds.Upper
	}
	n, ok := find(m)
	return payload.Static(n), ok
}

func distanceFromConstant(e *payload.AffineExpr) (leaves int) {
	e.Walk(func(part *payload.AffineExpr) {
		if part.Kind() > payload.AffineConst {
			leaves++
		}
	})
	return leaves
}

func extremeOf(b *payload.Builder, e *payload.AffineExpr, applied affine.Applied, loop *payload.Op, upper bool) (payload.Mixed, bool) {
	if n, ok := e.Const(); ok {
		return payload.Static(n), true
	}
	if dim, ok := e.Dim(); ok {
		return extreme(b, applied.Operands[dim].Mixed(), loop, upper)
	}
	if symbol, ok := e.Symbol(); ok {
		return extreme(b, applied.Operands[applied.Map.NumDims()+symbol].Mixed(), loop, upper)
	}
	factor, isConstant := e.RHS().Const()
	switch {
	case e.Kind() == payload.AffineAdd:
		x, okX := extremeOf(b, e.LHS(), applied, loop, upper)
		y, okY := extremeOf(b, e.RHS(), applied, loop, upper)
		if okX && okY {
			return affine.Apply(b, affine.S(0).Add(affine.S(1)), y, x), true
		}
	case isConstant && e.Kind() == payload.AffineMod && upper:
		return payload.Static(factor - 1), true
	case isConstant && e.Kind() == payload.AffineMod:
		return payload.Static(0), true
	case isConstant:
		if x, ok := extremeOf(b, e.LHS(), applied, loop, upper == (factor > 0)); ok {
			return affine.Apply(b, affine.S(0).Combine(e.Kind(), e.RHS()), x), true
		}
	}
	return payload.Mixed{}, false
}

// UpperBounds applies UpperBound to each entry of a list.
func UpperBounds(b *payload.Builder, list []payload.Mixed, loop *payload.Op) ([]payload.Mixed, error) {
	largest := make([]payload.Mixed, len(list))
	for i, m := range list {
		var ok bool
		largest[i], ok = UpperBound(b, m, loop)
		if !ok {
			return nil, fmt.Errorf("the amount in dimension %d has no upper bound that holds for every iteration", i)
		}
	}
	return largest, nil
}

// MakeIndependent replaces a tensor.empty or tensor.pad by a slice of one whose sizes, or
// amounts of padding, are the same in every iteration of a loop around it. It returns the slice.
func MakeIndependent(rw *payload.Rewriter, op, loop *payload.Op) (*payload.Op, error) {
	var part *payload.Value
	b := rw.Builder
	t := op.Result(0).Type()
	err := rw.Try(func() error {
		p, isPad := payload.As[tensor.PadOp](op)
		if !isPad {
			sizes, _ := shaped.ResultSizes(b, op.Result(0))
			largest, err := UpperBounds(b, sizes, loop)
			if err == nil && !shaped.Equal(largest, sizes) {
				part = tensor.ExtractSliceAs(b, tensor.Empty(b, largest, t.Elem()), shaped.Whole(sizes), t)
			}
			return err
		}
		if p.ConstantValue() == nil {
			return errors.New("the value that it pads with depends on the position")
		}
		low, errLow := UpperBounds(b, p.Low(), loop)
		high, errHigh := UpperBounds(b, p.High(), loop)
		if err := cmp.Or(errLow, errHigh); err != nil || shaped.Equal(low, p.Low()) && shaped.Equal(high, p.High()) {
			return err
		}
		larger := tensor.Pad(b, p.Source(), nil, tensor.Padding{Low: low, High: high, NoFold: p.NoFold()}, p.OuterValue(b))
		slice := shaped.Whole(shaped.Statics(t.Shape()))
		for dim, amount := range p.Low() {
			if t.Dim(dim) == payload.Dynamic {
				size := affine.Apply(b, affine.D(0).Add(affine.D(1)).Add(affine.D(2)), amount, p.High()[dim], shaped.Dim(b, p.Source(), dim))
				slice.Sizes[dim] = b.IndexValue(size).Mixed() // The type says dynamic, even if it folds.
			}
			slice.Offsets[dim] = affine.Sub(b, low[dim], amount)
		}
		part = tensor.ExtractSliceAs(b, larger, slice, t)
		return nil
	})
	if part == nil {
		return op, err
	}
	rw.Replace(op, part)
	return part.Op(), nil
}
