package tiling

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

// accessedPart builds the box of v in which the same map, applied to a tile's own indices,
// finds the elements that the tile accesses. It fails if there is no such box.
func accessedPart(b *payload.Builder, m *payload.AffineMap, iterations payload.Box, v *payload.Value) (payload.Box, error) {
	part := payload.Box{Offsets: make([]payload.Mixed, m.NumResults()), Sizes: make([]payload.Mixed, m.NumResults())}
	zeros := slices.Repeat([]*payload.AffineExpr{payload.ConstExpr(0)}, m.NumDims())
	apply := func(e *payload.AffineExpr, at []payload.Mixed) payload.Mixed {
		return affine.ApplyMap(b, m.WithResults(e), at...)[0]
	}
	for dim, e := range m.Results() {
		if loop, direct := e.Dim(); direct {
			part.Offsets[dim] = iterations.Offsets[loop]
			part.Sizes[dim] = iterations.Sizes[loop]
			continue
		}
		if !shiftsForward(e, iterations.Offsets) {
			return payload.Box{}, fmt.Errorf("dimension %d is indexed by %v, which no slice can follow from tile to tile; "+
				"leave those loops whole, or use sizes that its divisors divide", dim, e)
		}
		part.Offsets[dim] = apply(e.Sub(e.Replace(zeros, nil)), iterations.Offsets)
		if last := lastIndex(e, true); last != nil && !e.IsSymbolic() {
			part.Sizes[dim] = apply(last.Plus(1), iterations.Sizes)
			if size, known := part.Sizes[dim].Known(); known && (size < 0 || v.Type().Dim(dim) == 0) { // A loop has no iterations.
				part.Sizes[dim] = payload.Static(0)
			}
		} else {
			part.Sizes[dim] = affine.Sub(b, shaped.Dim(b, v, dim), part.Offsets[dim])
		}
		if overruns(e, iterations, part, v, dim) {
			room := affine.Sub(b, shaped.Dim(b, v, dim), part.Offsets[dim])
			part.Sizes[dim] = affine.Max(b, payload.Static(0), affine.Min(b, part.Sizes[dim], room))
		}
	}
	return part, nil
}

// mayBeIdle reports whether a size is that of a thread that may have got no iterations.
func mayBeIdle(size payload.Mixed) bool { return size.Value.Op().Is(affine.MaxName) }

// overruns reports whether the window of an idle thread would reach beyond a static dimension.
func overruns(e *payload.AffineExpr, iterations, part payload.Box, v *payload.Value, dim int) bool {
	for loop, size := range iterations.Sizes {
		if extent := v.Type().Dim(dim); extent != payload.Dynamic && mayBeIdle(size) && e.Uses(affine.D(loop)) {
			var s bounds.Solver
			length := s.Index(part.Sizes[dim])
			end, bounded := s.Greatest(s.Index(part.Offsets[dim]).Plus(length))
			return bounded && (end > extent || !s.AtMost(bounds.Const(0), length))
		}
	}
	return false
}

// lastIndex is the greatest (or else the least) value of e over a tile, in terms of the tile's sizes.
// It is nil if a corner of the tile need not give that.
func lastIndex(e *payload.AffineExpr, greatest bool) *payload.AffineExpr {
	switch {
	case e.IsSymbolic():
		return e
	case e.Kind() == payload.AffineDim && greatest:
		return e.Plus(-1)
	case e.Kind() == payload.AffineDim:
		return payload.ConstExpr(0)
	}
	n, constant := e.RHS().Const()
	if e.Kind() == payload.AffineMod || e.Kind() != payload.AffineAdd && !constant {
		return nil
	}
	lhs := lastIndex(e.LHS(), greatest != (e.Kind() != payload.AffineAdd && n < 0))
	rhs := lastIndex(e.RHS(), greatest)
	if lhs == nil || rhs == nil {
		return nil
	}
	return lhs.Combine(e.Kind(), rhs)
}

// shiftsForward reports whether moving a tile to its offsets adds the same amount, which is not
// negative, to e at every iteration.
func shiftsForward(e *payload.AffineExpr, offsets []payload.Mixed) bool {
	var s bounds.Solver
	moved := make([]*payload.AffineExpr, len(offsets))
	for loop, offset := range offsets {
		if !e.Uses(affine.D(loop)) {
			continue
		}
		if n, known := offset.Known(); known {
			moved[loop] = affine.D(loop).Plus(n)
		} else if isLinear(e) {
			moved[loop] = affine.D(loop).Add(affine.S(loop))
		} else {
			moved[loop] = affine.D(loop).Add(affine.S(loop).Times(s.Index(offset).Divisor()))
		}
	}
	shift, ok := affine.Flatten(e.Replace(moved, nil).Sub(e))
	return ok && shift.Constant() >= 0 && !slices.ContainsFunc(shift.Terms(), func(t linear.Term) bool {
		return t.Factor < 0 || shift.Atom(t).Kind() != payload.AffineSymbol
	})
}

// isLinear reports whether e has no quotient or product of unknowns, once like terms have cancelled.
func isLinear(e *payload.AffineExpr) bool {
	sum, ok := affine.Flatten(e)
	return ok && !slices.ContainsFunc(sum.Terms(), func(t linear.Term) bool { return sum.Atom(t).LHS() != nil })
}

// canGather reports whether the body of a tile could read an operand by itself.
func (x indexed) canGather(op *payload.Op, operand int) bool {
	if !op.Is("linalg.generic") || trait.IsInit(op.Use(operand)) {
		return false
	}
	for loop := range x.maps[operand].NumDims() {
		if other, _ := x.extentSource(op, loop, operand); other < 0 {
			return false
		}
	}
	return true
}

// gather makes the body of a new tile read the listed inputs element by element.
func (x indexed) gather(b *payload.Builder, op Op, tiled *payload.Op, inputs []int) {
	if len(inputs) == 0 {
		return
	}
	rw := b.Rewriter()
	body := tiled.Body()
	inside := b.At(payload.AtStart(body))
	indices := make([]payload.Mixed, len(op.Kinds))
	for loop := range indices {
		indices[loop] = linalg.Index(inside, loop).Mixed()
	}
	for _, i := range slices.Backward(inputs) {
		read := tensor.Extract
		if op.operands[i].Type().IsMemRef() {
			read = memref.Load
		}
		rw.ReplaceUses(body.Arg(i), read(inside, op.operands[i], inside.IndexValues(affine.ApplyMap(inside, x.maps[i], indices...))...))
		rw.EraseArg(body, i)
		rw.SetGroup(tiled, "inputs", slices.Delete(tiled.Group("inputs"), i, i+1)...)
		rw.SetAttr(tiled, "indexing_maps", payload.Array(slices.Delete(slices.Clone(tiled.Elems("indexing_maps")), i, i+1)...))
	}
}
