package legality

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// access is one op's use of the memory of one memref.
type access struct {
	op     *payload.Op
	memref *payload.Value
	writes bool
}

// accessesIn lists the accesses in an op to memory from outside it. unknown is an op whose effects are not known.
func accessesIn(root *payload.Op) (found []access, unknown *payload.Op) {
	root.WalkDown(func(op *payload.Op) bool {
		if op.Def().Effects == payload.NestedEffects && !slices.ContainsFunc(op.Def().Operands, func(slot payload.Slot) bool { return slot.Access != 0 }) {
			return true
		}
		known := op.Accesses(func(kind payload.Access, v *payload.Value) {
			if base := memref.Base(v); kind != payload.Allocates && (!base.IsInside(root) || !base.Op().Is("memref.alloc", "memref.alloca")) {
				found = append(found, access{op, v, kind&(payload.Writes|payload.Frees) != 0})
			}
		})
		if !known && unknown == nil {
			unknown = op
		}
		return false
	})
	return found, unknown
}

// interval is the indices from first to last, both included.
type interval struct{ first, last bounds.Form }

// footprint bounds the elements that an access touches, as indices of the memref that it returns.
func (a access) footprint(s *bounds.Solver) (*payload.Value, []interval) {
	v, box := a.memref, a.ownFootprint(s)
	for {
		view, ok := payload.As[memref.SubViewOp](v.Op())
		if v.Op().Is("memref.cast") && v.Op().Operand(0).Type().IsRanked() && v.Type().IsRanked() {
			v = v.Op().Operand(0)
			continue
		}
		if !ok || !view.Slice().HasUnitStrides() {
			return v, box
		}
		outer := make([]interval, view.Source().Type().Rank())
		dropped := view.Dropped()
		for dim, offset := range view.Slice().Offsets {
			outer[dim] = (interval{s.Index(offset), s.Index(offset)})
			if !dropped[dim] {
				outer[dim], box = interval{outer[dim].first.Plus(box[0].first), outer[dim].last.Plus(box[0].last)}, box[1:]
			}
		}
		v = view.Source()
		box = outer
	}
}

func (a access) ownFootprint(s *bounds.Solver) []interval {
	box := make([]interval, a.memref.Type().Rank())
	transfer, isTransfer := vector.AsTransfer(a.op)
	for dim := range box {
		switch {
		case a.op.Is("memref.load", "memref.store"):
			box[dim].first = s.Value(a.op.Group("indices")[dim])
			box[dim].last = box[dim].first
		case a.op.Is(affine.LoadName, affine.StoreName):
			box[dim].first = s.Results(affine.Subscripts(a.op).Only(dim))[0]
			box[dim].last = box[dim].first
		case isTransfer && !transfer.Vector().Type().IsScalable() && !a.memref.Type().Elem().IsVector():
			box[dim].first = s.Value(transfer.Indices()[dim])
			box[dim].last = box[dim].first
			if transfer.PermutationMap().UsesDim(dim) {
				box[dim].last = box[dim].last.Plus(bounds.Const(transfer.Vector().Type().Dim(transfer.PermutationMap().ResultOfDim(dim)) - 1))
			}
		default:
			box[dim].last = s.Dim(a.memref, dim).Minus(bounds.Const(1))
		}
	}
	return box
}

// relation says how the induction variables of an earlier and a later access compare: sign is that
// of later - earlier. If within is not 0, they differ by less than that.
type relation struct {
	earlier, later *payload.Value
	sign           int64
	within         int64
}

// reversal is two accesses, and the iterations at which a rewrite makes the later run first.
type reversal struct {
	earlier, later access
	// scopes holds each access. It is one loop twice where both are in it.
	scopes [2]*payload.Op
	when   []relation
}

// judge looks for an element that both accesses touch, at such iterations.
func (r reversal) judge() Verdict {
	if !r.earlier.writes && !r.later.writes || !MayAlias(r.earlier.memref, r.later.memref) || r.isIndependent() {
		return Verdict{}
	}
	what := fmt.Sprintf("the %s on line %d would overtake the %s on line %d", r.later.op.Name(), r.later.op.Loc().Line(), r.earlier.op.Name(), r.earlier.op.Loc().Line())
	if element := r.witness(); element != nil {
		return Unsafe("%s, and both access element %v", what, element)
	}
	return Doubt("%s, and they may access the same element", what)
}

func (r reversal) isIndependent() bool {
	var s bounds.Solver
	one := bounds.Const(1)
	before := make([]bounds.Form, len(r.when))
	for i, rel := range r.when {
		before[i] = s.Value(rel.earlier)
	}
	baseA, boxA := r.earlier.footprint(&s)
	s.NextIteration(r.scopes[1])
	for i, rel := range r.when {
		difference := s.Value(rel.later).Minus(before[i])
		if rel.sign == 0 {
			s.AssumeAtMost(difference, bounds.Const(0))
			s.AssumeAtMost(bounds.Const(0), difference)
			continue
		}
		s.AssumeAtMost(one, difference.Times(rel.sign))
		if rel.within > 0 {
			s.AssumeAtMost(difference.Times(rel.sign), bounds.Const(rel.within-1))
		}
	}
	baseB, boxB := r.later.footprint(&s)
	for dim := 0; dim < len(boxA) && baseA == baseB && !baseA.IsInside(r.scopes[0]); dim++ {
		if s.AtMost(boxA[dim].last.Plus(one), boxB[dim].first) || s.AtMost(boxB[dim].last.Plus(one), boxA[dim].first) {
			return true
		}
	}
	return false
}

// visit is one run of an access to a single element.
type visit struct {
	ivs     map[*payload.Value]int64
	base    *payload.Value
	element []int64
}

const maxVisits = 128

// visits runs through the first iterations of the loops around an access, if they have constant bounds.
func (a access) visits(scope *payload.Op) (found []visit) {
	var ivs []*payload.Value
	var ranges []scf.Range
	for op := a.op.Parent(); op != scope.Parent(); op = op.Parent() {
		loop, ok := scf.AsLoop(op)
		if !ok || loop.Ranges() == nil {
			return nil
		}
		ivs = append(ivs, loop.IVs()...)
		ranges = append(ranges, loop.Ranges()...)
	}
	for n := range int64(maxVisits) {
		var s bounds.Solver
		at := visit{ivs: map[*payload.Value]int64{}}
		for i, r := range ranges {
			count, counted := r.TripCount()
			lower, known := r.Lower.Known()
			if !counted || !known || count == 0 {
				return nil
			}
			step, _ := r.Step.Known()
			count = min(count, max(int64(maxVisits)>>(3*len(ranges)), 4))
			at.ivs[ivs[i]] = lower + n%count*step
			n = n / count
			s.Assign(ivs[i], bounds.Const(at.ivs[ivs[i]]))
		}
		if n > 0 {
			break
		}
		base, box := a.footprint(&s)
		for _, span := range box {
			index, known := span.first.Known()
			if !known || !s.Equal(span.first, span.last) {
				return nil
			}
			at.element = append(at.element, index)
		}
		at.base = base
		found = append(found, at)
	}
	return found
}

// witness returns an element that is known to be accessed in the wrong order, or nil.
func (r reversal) witness() []int64 {
	seconds := r.later.visits(r.scopes[1])
	for _, first := range r.earlier.visits(r.scopes[0]) {
		for _, second := range seconds {
			breaks := func(rel relation) bool {
				difference := second.ivs[rel.later] - first.ivs[rel.earlier]
				return min(max(difference, -1), 1) != rel.sign || rel.within > 0 && difference*rel.sign >= rel.within
			}
			if first.base == second.base && slices.Equal(first.element, second.element) && !slices.ContainsFunc(r.when, breaks) {
				return append([]int64{}, first.element...)
			}
		}
	}
	return nil
}

// maxPairs keeps the cost of comparing all accesses with each other in bounds.
const maxPairs = 1 << 12

// judgeReversals judges each pair of an access in one scope and an access in another, or in the
// same. reversed lists the cases in which the second would overtake the first.
func judgeReversals(first, second *payload.Op, reversed func(earlier, later *payload.Op) [][]relation) Verdict {
	earlier, unknownFirst := accessesIn(first)
	later, unknownSecond := accessesIn(second)
	var verdict Verdict
	if unknownFirst != nil && (unknownSecond != nil || len(later) > 0) {
		verdict = Doubt("%s has effects that are not known, and their order would change", unknownFirst.Name())
	} else if unknownSecond != nil && len(earlier) > 0 {
		verdict = Doubt("%s has effects that are not known, and their order would change", unknownSecond.Name())
	}
	pairs := 0
	for _, a := range earlier {
		for _, b := range later {
			if !a.writes && !b.writes {
				continue
			}
			pairs++
			if pairs > maxPairs {
				return verdict.And(Doubt("there are too many memory accesses to compare"))
			}
			for _, when := range reversed(a.op, b.op) {
				if verdict = verdict.And(reversal{a, b, [2]*payload.Op{first, second}, when}.judge()); verdict.Answer == Changes {
					return verdict
				}
			}
		}
	}
	return verdict
}
