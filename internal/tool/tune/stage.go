package tune

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Subject is what is tuned. Its payload stays as it is; its schedule's selections change with each candidate.
type Subject struct {
	Program     *interp.Program
	Space       *space.Space
	AllowUnsafe bool
}

// stage does one part of a trial, and makes a Failure of whatever goes wrong in it, unless the search is being stopped.
func stage(ctx context.Context, limit time.Duration, name string, status triallog.Status, work func(context.Context) error) (err error) {
	limited := ctx
	if limit > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error while %s: %v", name, value)
		}
		if err == nil {
			return
		}
		timedOut := limited.Err() != nil
		if status != triallog.ScheduleFailed && status != triallog.WrongResult {
			// An interrupt from the terminal or a batch system may reach the child first, and is not its fault.
			time.Sleep(20 * time.Millisecond)
		}
		if timedOut {
			status = triallog.TimedOut
			err = fmt.Errorf("%s took more than %v", name, limit)
		}
		err = cmp.Or(ctx.Err(), error(&Failure{status, err}))
	}()
	return work(limited)
}

// program selects a point, and returns the schedule with a copy of the payload. Its warnings are dropped.
func (s Subject) program(p space.Point) *interp.Program {
	quiet := s.Program.Context.WithReporter(nil)
	rw := payload.NewRewriter(quiet)
	s.Space.Select(rw, p)
	return &interp.Program{Context: quiet, Payload: rw.Clone(s.Program.Payload, nil), Entry: s.Program.Entry}
}

func (s Subject) apply(ctx context.Context, program *interp.Program, limit time.Duration, observers ...interp.Observer) error {
	return stage(ctx, limit, "applying the schedule", triallog.ScheduleFailed, func(ctx context.Context) error {
		observers = append(observers, interp.Observer{Before: func(*interp.Step) error { return ctx.Err() }})
		if err := program.Apply(interp.Options{AllowUnsafe: s.AllowUnsafe, Observers: observers}); err != nil {
			return err
		}
		if err := payload.Verify(program.Payload); err != nil {
			return fmt.Errorf("the schedule leaves a payload that is not valid: %w", err)
		}
		return nil
	})
}
