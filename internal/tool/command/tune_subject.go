package command

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/interp"
)

// loggedSubject is what to tune. If the logs were written with the stock library of the first
// release, and the current one differs, the search goes on with that release's sequences.
func (f *tuneFlags) loggedSubject(s *session, args []string) (tune.Subject, error) {
	current, err := f.subject(s, args)
	logged := triallog.ScheduleOf(f.logs)
	if logged == "" || err == nil && tune.ScheduleDigest(current.Program, current.Space) == logged {
		return current, err
	}
	released := *f
	released.kernel.schedule.load.StockVersion = 1
	released.kernel.schedule.pinned = nil
	frozen, frozenErr := released.subject(s, args)
	if frozenErr != nil || tune.ScheduleDigest(frozen.Program, frozen.Space) != logged {
		return current, err // Opening the log says that it is from another schedule.
	}
	*f = released
	fmt.Fprintln(s.stderr,
		"the log is from the first release, so the search goes on with that release's stock sequences, as in --schedule=cpu_v1")
	return frozen, nil
}

// subject reads the program and finds its open choices.
func (f *tuneFlags) subject(s *session, args []string) (tune.Subject, error) {
	program, err := f.kernel.load(s, args)
	if err != nil {
		return tune.Subject{}, err
	}
	return f.subjectOf(s, program)
}

func (f *tuneFlags) subjectOf(s *session, program *interp.Program) (subject tune.Subject, err error) {
	subject = tune.Subject{Program: program, AllowUnsafe: f.kernel.schedule.allowUnsafe}
	options := space.Options{Retune: f.retune, Pinned: f.kernel.schedule.pinned, AllowUnsafe: subject.AllowUnsafe}
	options.Logged = triallog.ChoicesOf(f.logs)
	subject.Space, err = space.Extract(s.ctx, program, options)
	return subject, err
}
