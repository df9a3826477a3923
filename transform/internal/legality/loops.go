package legality

import (
	"slices"

	"math"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/analysis/dependence"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// Counting judges code that counts a sequential loop's iterations from its bounds, and so needs the upper one to be at least
// margin above the lower. If clamp is set, the code must see to that itself. It may not where the output must be MLIR's.
func Counting(context *payload.Context, loop scf.Loop, margin int64) (clamp bool, verdict Verdict) {
	var s bounds.Solver
	span := s.Span(loop, 0)
	switch {
	case s.AtMost(bounds.Const(margin), span):
		return false, Verdict{}
	case !compat.FollowsMLIR(context):
		return true, Verdict{}
	case s.AtMost(span, bounds.Const(margin-1)):
		return false, Unsafe("the loop never runs, but the new loops would")
	case margin > 0:
		return false, Doubt("if the loop has no iteration, the new loops will run one all the same")
	}
	return false, Doubt("if the loop's upper bound is below its lower bound, the new loops may run where it does not")
}

// Jamming judges running factor iterations of a loop side by side, through the loops inside it.
func Jamming(loop scf.Loop, factor int64) Verdict {
	step := new(bounds.Solver).Limits(loop, 0).Step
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

// Coalescing judges merging a perfect nest of sequential loops into one. It marks the loops whose trip count
// must be clamped at 0: one negative count makes the product negative, and so the loop empty, but two do not.
func Coalescing(context *payload.Context, band []scf.Loop) (clamp []bool, verdict Verdict) {
	clamp = make([]bool, len(band))
	reversible := 0
	unclamped := 0
	for i, loop := range band {
		for _, arg := range loop.IterArgs() {
			if i < len(band)-1 && arg.OnlyUse() == nil {
				return clamp, Unsafe("the inner loop reads iter_arg %d of an outer one, which would then change at every iteration",
					loop.CarriedBy(arg))
			}
		}
		clamp[i], verdict = Counting(context, loop, 0)
		if !verdict.IsSafe() {
			unclamped++
		}
		if !verdict.IsSafe() || clamp[i] {
			reversible++
		}
	}
	if reversible < 2 {
		clear(clamp)
	}
	verdict = countFits(band)
	if unclamped > 1 {
		verdict = verdict.And(Doubt("if two of the loops have upper bounds below their lower bounds, " +
			"the merged loop will run where they do not"))
	}
	return clamp, verdict
}

// RoomyWidth is the width of a counter from which a trip count that is not known is taken to fit in it.
const RoomyWidth = 32

// countFits judges the claim that the type of a band's counters holds the number of all its iterations.
func countFits(band []scf.Loop) Verdict {
	t := band[0].IVs()[0].Type()
	if t.IsIndex() {
		return Verdict{}
	}
	limit := math.Ldexp(1, t.Width()-1)
	total := 1.0
	for _, loop := range band {
		var s bounds.Solver
		span, bounded := s.Greatest(s.Span(loop, 0))
		if !bounded && t.Width() < RoomyWidth {
			return Doubt("the number of iterations of the merged loop may not fit in %v", t)
		}
		if bounded {
			total *= math.Ceil(float64(span) / float64(max(s.Limits(loop, 0).Step, 1)))
		}
		if total >= limit || bounded && float64(span) >= limit {
			return Unsafe("the iterations of the merged loop cannot be counted in %v", t)
		}
	}
	return Verdict{}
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

// Carrying judges handing values that a loop makes on to its next iterations.
func Carrying(loop scf.For, values []*payload.Value) Verdict {
	for _, v := range values {
		for _, origin := range alias.Origins(v) {
			if stack := origin.DefinedBy("memref.alloca"); stack != nil && loop.Contains(stack) {
				return Unsafe("the buffer of the memref.alloca on line %d ends with its iteration, and a later stage would still use it",
					stack.Loc().Line())
			}
		}
	}
	return Verdict{}
}
