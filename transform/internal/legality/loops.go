package legality

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/analysis/dependence"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// RunsAtLeast judges the claim that a range's upper bound is at least margin above its lower one.
// Code that counts iterations as (upper - lower) / step needs that for 0.
func RunsAtLeast(r scf.Range, margin int64) Verdict {
	var s bounds.Solver
	span := s.Index(r.Upper).Minus(s.Index(r.Lower))
	switch {
	case s.AtMost(bounds.Const(margin), span):
		return Verdict{}
	case s.AtMost(span, bounds.Const(margin-1)):
		return Unsafe("the loop never runs, but the new loops would")
	case margin > 0:
		return Doubt("if the loop has no iteration, the new loops will run one all the same")
	}
	return Doubt("if the loop's upper bound is below its lower bound, the new loops may run where it does not")
}

// Jamming judges running factor iterations of a loop side by side, through the loops inside it.
func Jamming(loop scf.Loop, factor int64) Verdict {
	step, _ := loop.Ranges()[0].Step.Known()
	iv := loop.IVs()[0]
	return judgeReversals(loop.Op, loop.Op, func(earlier, later *payload.Op) (cases []dependence.Vector) {
		same := dependence.Vector{dependence.Forward.Within(factor*step).Of(iv, iv)}
		for block := loop.Body(); ; {
			a := block.AncestorOf(earlier)
			b := block.AncestorOf(later)
			if a == b && a.Is(loop.Name()) {
				inner := a.Body().Arg(0)
				cases = append(cases, append(slices.Clone(same), dependence.Backward.Of(inner, inner)))
				same = append(same, dependence.Equal.Of(inner, inner))
				block = a.Body()
				continue
			}
			// The copies of a run of ops between two loops stay in order.
			for between := b; b.Before(a) && between != a.Next(); between = between.Next() {
				if between.Is(loop.Name()) {
					return append(cases, same)
				}
			}
			return cases
		}
	})
}

// FusingSiblings judges merging two loops of one block, of which first runs first, at the place
// of one of them. If swapped, the body of the second comes first in the merged loop.
func FusingSiblings(first, second scf.Loop, moved *payload.Op, swapped bool) Verdict {
	verdict := judgeReversals(first.Op, second.Op, func(_, _ *payload.Op) (cases []dependence.Vector) {
		var same dependence.Vector
		for i, iv := range first.IVs() {
			other := second.IVs()[i]
			cases = append(cases, append(slices.Clone(same), dependence.Backward.Of(iv, other)))
			if first.IsParallel() {
				cases = append(cases, append(slices.Clone(same), dependence.Forward.Of(iv, other)))
			}
			same = append(same, dependence.Equal.Of(iv, other))
		}
		if swapped {
			cases = append(cases, same)
		}
		return cases
	})
	for between := first.Next(); between != second.Op; between = between.Next() {
		if !commute(moved, between) {
			return verdict.And(Doubt("a loop would move past the %s on line %d, which may use the same memory",
				between.Name(), between.Loc().Line()))
		}
	}
	return verdict
}

// commute reports whether two ops are shown to have the same effects in either order.
func commute(a, b *payload.Op) bool {
	if a.Access()&^payload.Allocates == 0 || b.Access()&^payload.Allocates == 0 {
		return true
	}
	used := func(op *payload.Op) (memrefs []*payload.Value) {
		op.Accesses(func(_ payload.Access, v *payload.Value) { memrefs = append(memrefs, v) })
		return memrefs
	}
	return !MayWrite(a, used(b)...) && !MayWrite(b, used(a)...)
}

// Coalescing judges merging a perfect nest of sequential loops into one.
func Coalescing(band []scf.Loop) Verdict {
	var verdict Verdict
	doubtful := 0
	for i, loop := range band {
		for _, arg := range loop.IterArgs() {
			if i < len(band)-1 && arg.OnlyUse() == nil {
				return Unsafe("the inner loop reads iter_arg %d of an outer one, which would then change at every iteration",
					loop.CarriedBy(arg))
			}
		}
		// One negative count makes the product negative, and so the loop empty; two do not.
		if ranges := loop.Ranges(); ranges != nil && !RunsAtLeast(ranges[0], 0).IsSafe() {
			doubtful++
			if doubtful > 1 {
				verdict = Doubt("if two of the loops have upper bounds below their lower bounds, " +
					"the merged loop will run where they do not")
			}
		}
	}
	return verdict
}

// Pipelining judges running the ops of a loop in stages, each one iteration behind the one before.
// position orders the ops within an iteration of the new loop.
func Pipelining(loop scf.For, stage, position map[*payload.Op]int) Verdict {
	step, _ := loop.Range().Step.Known()
	return judgeReversals(loop.Op, loop.Op, func(earlier, later *payload.Op) (cases []dependence.Vector) {
		a := loop.Body().AncestorOf(earlier)
		b := loop.Body().AncestorOf(later)
		lead := int64(stage[a] - stage[b]) // b of iteration i + lead runs alongside a of iteration i.
		if position[b] >= position[a] {
			lead--
		}
		if lead >= 0 && a.Before(b) {
			cases = append(cases, dependence.Vector{dependence.Equal.Of(loop.IV(), loop.IV())})
		}
		if lead > 0 {
			cases = append(cases, dependence.Vector{dependence.Forward.Within(lead*step+1).Of(loop.IV(), loop.IV())})
		}
		return cases
	})
}
