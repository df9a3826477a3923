package legality

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Partition says how the slices that the iterations of a loop nest take lie in their tensor.
type Partition struct {
	// Once judges the claim that no element is in two of the slices.
	Once Verdict
	// Whole judges the claim that every element is in one of them.
	Whole Verdict
}

// PartitionOf examines a slice of whole, taken inside a nest of loops, outermost first.
//
// It takes one dimension at a time. One whose offset does not move must be spanned by each slice. One that moves with a
// single loop must do so linearly, by a pitch per iteration: the slices are then apart if none is longer than the pitch, and
// cover the dimension if none is shorter, the first starts at 0 and the last reaches the end. No element is in two slices
// if every loop keeps them apart in some dimension.
func PartitionOf(nest []scf.Loop, slice shaped.Slice, whole *payload.Value) Partition {
	a := axes{nest: nest[0].Op}
	for _, loop := range nest {
		a.ivs = append(a.ivs, loop.IVs()...)
		a.ranges = append(a.ranges, loop.Ranges()...)
	}
	if len(a.ranges) != len(a.ivs) {
		doubt := Doubt("the bounds of the loops are too involved to follow")
		return Partition{doubt, doubt}
	}
	a.Opaque = func(v *payload.Value) bool { return slices.Contains(a.ivs, v) }
	var p Partition
	separates := make([]bool, len(a.ivs))
	used := make([]bool, len(a.ivs))
	for dim, offset := range slice.Offsets {
		moving, plain := a.inputsOf(offset)
		extent := a.Dim(whole, dim)
		stride := slice.Strides[dim]
		switch {
		case plain && len(moving) == 0 && stride.Is(1):
			p.Whole = p.Whole.And(a.spans(a.Index(offset), a.Index(slice.Sizes[dim]), extent, dim))
		case plain && len(moving) == 1 && stride.Is(1) && !used[moving[0]]:
			once, covers := a.sweep(moving[0], offset, slice.Sizes[dim], extent, dim)
			separates[moving[0]] = once
			p.Whole = p.Whole.And(covers)
		default:
			p.Whole = p.Whole.And(Doubt("the slices may not cover dimension %d", dim))
		}
		for i := range used {
			used[i] = used[i] || !plain || slices.Contains(moving, i)
		}
	}
	for i, r := range a.ranges {
		switch count, known := r.TripCount(); {
		case separates[i] || known && count == 1:
		case known && count == 0:
			p.Whole = p.Whole.And(Unsafe("loop %d has no iterations, so it takes no slice", i))
		case !used[i]:
			p.Once = p.Once.And(Unsafe("every iteration of loop %d takes the same slice", i))
		default:
			p.Once = p.Once.And(Doubt("the slices of different iterations of loop %d may overlap", i))
		}
	}
	return p
}

// axes is the induction variables of a nest, in a solver that knows nothing about them.
type axes struct {
	bounds.Solver
	nest   *payload.Op
	ivs    []*payload.Value
	ranges []scf.Range
}

// inputsOf lists the induction variables that an index depends on. It reports false if the index
// depends on the nest in another way too.
func (a *axes) inputsOf(m payload.Mixed) (moving []int, plain bool) {
	plain = true
	seen := map[*payload.Value]bool{}
	var visit func(v *payload.Value)
	visit = func(v *payload.Value) {
		switch iv := slices.Index(a.ivs, v); {
		case v == nil || seen[v] || !v.IsInside(a.nest):
		case iv >= 0:
			moving = append(moving, iv)
		case trait.Has[trait.GivesDim](v.Op()) && bounds.SameShapeAs(v.Op().Operand(0)) != nil:
			for source := v.Op().Operand(0); plain && source.IsInside(a.nest); {
				source = bounds.SameShapeAs(source)
				plain = source != nil
			}
		case v.Op() != nil && v.Op().IsSpeculatable() && len(v.Op().Regions()) == 0:
			for _, operand := range v.Op().Operands() {
				visit(operand)
			}
		default:
			plain = false
		}
		seen[v] = true
	}
	visit(m.Value)
	return moving, plain
}

func (a *axes) spans(offset, size, extent bounds.Form, dim int) Verdict {
	switch one := bounds.Const(1); {
	case a.AtMost(offset, bounds.Const(0)) && a.AtMost(extent, size):
		return Verdict{}
	case a.AtMost(one, offset) || a.AtMost(size.Plus(one), extent):
		return Unsafe("the slices leave out part of dimension %d", dim)
	}
	return Doubt("the slices may not cover dimension %d", dim)
}

// at is the value of an index when one induction variable has a given value.
func (a *axes) at(m payload.Mixed, iv *payload.Value, value bounds.Form) bounds.Form {
	if m.Value == iv {
		return value
	}
	if m.Value == nil || !m.Value.IsInside(a.nest) {
		return a.Index(m)
	}
	op := m.Value.Op()
	if arithmetic := trait.Of[trait.Arithmetic](op); arithmetic != nil && arithmetic.IsPolynomial() {
		return a.Operate(arithmetic.Operator, a.at(op.Operand(0).Mixed(), iv, value), a.at(op.Operand(1).Mixed(), iv, value))
	}
	if !op.Is(affine.ApplyName) {
		return a.Index(m)
	}
	applied := affine.AppliedBy(op).Composed()
	return a.Expr(applied.Map.Result(0), func(leaf *payload.AffineExpr) bounds.Form {
		return a.at(applied.Operand(leaf).Mixed(), iv, value)
	})
}

// sweep examines a dimension along which the slice moves with one loop.
func (a *axes) sweep(loop int, offset, size payload.Mixed, extent bounds.Form, dim int) (once bool, whole Verdict) {
	iv := a.ivs[loop]
	r := a.ranges[loop]
	times := func(x, y bounds.Form) bounds.Form { return a.Combine(payload.AffineMul, x, y) }
	ceilDiv := func(x, y bounds.Form) bounds.Form { return a.Combine(payload.AffineCeilDiv, x, y) }
	start := a.at(offset, iv, bounds.Const(0))
	here := a.at(offset, iv, a.Value(iv))
	scale := a.at(offset, iv, bounds.Const(1)).Minus(start)
	whole = Doubt("the slices may not cover dimension %d", dim)
	if !a.Equal(here, start.Plus(times(a.Value(iv), scale))) {
		return false, whole
	}
	pitch := times(scale, a.Index(r.Step))
	upper := a.Index(r.Upper)
	needed := a.Min(pitch, extent.Minus(here))
	length := a.Index(size)
	once = a.AtMost(length, pitch) || a.AtMost(length, a.Max(bounds.Const(0), pitch)) || a.Equal(length, a.Max(bounds.Const(0), needed))
	first := start.Plus(times(scale, a.Index(r.Lower)))
	reach := times(upper, scale)
	if count, known := r.TripCount(); known {
		reach = first.Plus(pitch.Times(count))
	}
	reaches := a.AtMost(extent, reach) || a.Equal(upper, ceilDiv(extent, scale)) || a.Equal(scale, ceilDiv(extent, upper))
	_, static := reach.Minus(extent).Known()
	gapless := a.AtMost(needed, length)
	startsLate := a.AtMost(bounds.Const(1), first)
	switch {
	case reaches && gapless && a.AtMost(first, bounds.Const(0)):
		whole = Verdict{}
	case startsLate, once && static && (!reaches || a.AtMost(length.Plus(bounds.Const(1)), pitch)):
		whole = Unsafe("the slices leave out part of dimension %d", dim)
	}
	return once, whole
}
