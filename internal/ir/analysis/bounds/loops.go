package bounds

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// Limits says that an induction variable goes from the greatest of Lower to below the least of Upper.
type Limits struct {
	Lower, Upper []Form
	// Step is 0 unless it is a positive constant.
	Step int64
}

// Limits returns the limits of one induction variable of a loop of any kind.
func (s *Solver) Limits(loop scf.Loop, dim int) Limits {
	if loop.Dialect() == "affine" {
		bounds := affine.LoopBounds(loop.Op)[dim]
		return Limits{s.Results(bounds.Lower), s.Results(bounds.Upper), bounds.Step}
	}
	r := loop.Ranges()[dim]
	step, _ := r.Step.Known()
	return Limits{[]Form{s.Index(r.Lower)}, []Form{s.Index(r.Upper)}, max(step, 0)}
}

func isUnsigned(loop scf.Loop) bool { return loop.Is(scf.ForName) && scf.For(loop).IsUnsigned() }

// Span is the upper bound of one induction variable less its lower bound. The loop runs if all its spans are positive.
func (s *Solver) Span(loop scf.Loop, dim int) Form {
	limits := s.Limits(loop, dim)
	lower := s.Max(limits.Lower...)
	upper := s.Min(limits.Upper...)
	if !isUnsigned(loop) || s.AtMost(Const(0), lower) && s.AtMost(Const(0), upper) {
		return upper.Minus(lower)
	}
	span := s.Unknown()
	if count, counted := scf.For(loop).TripCount(); counted && count > 0 {
		s.AssumeAtMost(Const(1), span)
	} else if s.Equal(lower, Const(0)) {
		s.AssumeAtMost(Const(0), span)
	}
	return span
}

// Runs reports whether a loop is shown to have an iteration.
func Runs(loop scf.Loop) bool {
	var s Solver
	for dim := range loop.Rank() {
		if !s.AtMost(Const(1), s.Span(loop, dim)) {
			return false
		}
	}
	return true
}

// AssumeRuns adds the fact that a loop has an iteration. It reports false if that is shown to be impossible.
func (s *Solver) AssumeRuns(loop scf.Loop) bool {
	for dim := range loop.Rank() {
		span := s.Span(loop, dim)
		if s.AtMost(span, Const(0)) {
			return false
		}
		s.steps = 0
		s.assumeWithConsequences(span.Minus(Const(1)))
	}
	return true
}

// assumeWithConsequences adds the fact slack >= 0, and what follows from it for older unknowns:
//
//	min(n - i, 4) >= 1  =>  n - i >= 1
func (s *Solver) assumeWithConsequences(slack Form) {
	s.steps++
	if len(slack.Terms()) == 0 || slack.Overflowed() || s.steps > maxConsequences {
		return
	}
	newest, rest := slack.SplitLast()
	opposite := s.unknowns[newest.Unknown].atMost
	if newest.Factor < 0 {
		opposite = s.unknowns[newest.Unknown].atLeast
	}
	s.AssumeAtMost(Const(0), slack)
	for _, bound := range opposite {
		s.assumeWithConsequences(rest.Times(bound.by).PlusTimes(bound.over, newest.Factor))
	}
}

const maxConsequences = 32

func (s *Solver) inductionVar(v *payload.Value) (Form, bool) {
	loop, ok := scf.LoopOfIV(v)
	if !ok || isUnsigned(loop) {
		return Form{}, false
	}
	limits := s.Limits(loop, v.Index())
	first := s.Max(limits.Lower...)
	trip := s.Unknown()
	iv := first.PlusTimes(trip, max(limits.Step, 1))
	s.AssumeAtMost(Const(0), trip)
	for _, bound := range limits.Upper {
		s.AssumeAtMost(iv, bound.Minus(Const(1)))
	}
	return iv, true
}
