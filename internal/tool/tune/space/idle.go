package space

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Whether a choice in a loop over the payload ever runs is beyond symbolic execution, so the schedule is tried at a few fixed
// points. A choice is idle if it ran at none, though at one of them the alternatives around it were taken and the schedule
// succeeded. It stays in the space with one value, its default. So if it does run at some other point, the
// schedule there is still a right one, and only the search was narrower than it might have been.

const (
	trialRuns = 16
	// drawsPerRun bounds the attempts to find a point that satisfies the constraints.
	drawsPerRun = 64
)

// idleChoices finds the choices of a space that never run on the program's payload.
func idleChoices(ctx context.Context, program *interp.Program, s *Space, options Options) map[*payload.Op]bool {
	suspects := map[*payload.Op]bool{}
	for _, c := range s.Choices {
		if !c.certain && !slices.Contains(options.Logged, c.Name) {
			suspects[c.Op] = true
		}
	}
	idle := map[*payload.Op]bool{}
	random := rand.New(rand.NewPCG(0, 0))
	tried := map[string]bool{}
	for run := 0; run < trialRuns && len(suspects) > 0 && ctx.Err() == nil; run++ {
		p := s.trialPoint(run, random)
		if p == nil || tried[p.Key()] {
			continue
		}
		tried[p.Key()] = true
		ran, err := s.runAt(ctx, program, p, options)
		for i, c := range s.Choices {
			if ran[c.Op] {
				delete(suspects, c.Op)
				delete(idle, c.Op)
			} else if suspects[c.Op] && err == nil && s.IsReached(p, i) {
				idle[c.Op] = true
			}
		}
		if err == nil && len(ran) == 0 {
			break // No choice had a say in this run, so every other point gives the same one.
		}
	}
	return idle
}

// trialPoint is the default, and then points that take each choice through its options in turn, as far as the constraints allow.
func (s *Space) trialPoint(run int, random *rand.Rand) Point {
	if run == 0 && s.Default() != nil {
		return s.Default()
	}
	p := make(Point, len(s.Choices))
	for draw := range drawsPerRun {
		for i, c := range s.Choices {
			size := c.Var.Len()
			position := int64(run+i) % size
			if draw > 0 || size >= trialRuns || int64(run) > size {
				position = random.Int64N(size)
			}
			p[i] = c.Var.At(position)
		}
		if s.Admit(p) {
			return p
		}
	}
	return nil
}

// runAt applies a copy of the schedule to a copy of the payload, and tells which of the choices ran.
func (s *Space) runAt(ctx context.Context, program *interp.Program, p Point, options Options) (map[*payload.Op]bool, error) {
	run, open := s.selectedCopy(program, p)
	ran := map[*payload.Op]bool{}
	watch := interp.Observer{Before: func(step *interp.Step) error {
		if op := open[step.Op]; op != nil {
			ran[op] = true
		}
		return ctx.Err()
	}}
	return ran, run.Apply(interp.Options{AllowUnsafe: options.AllowUnsafe, Observers: []interp.Observer{watch}})
}
