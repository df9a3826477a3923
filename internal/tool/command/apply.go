package command

import (
	"io"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/interp"
)

var applyCommand = command{
	operands: "[flags] FILE",
	summary:  "Applies a Transform-dialect schedule to a kernel, and prints the kernel.",
	examples: []string{
		"--entry=__transform_main examples/conv_relu.mlir",
		"--schedule=cpu kernel.mlir -o fast.mlir",
		"--schedule=mine.mlir -L steps/ kernel.mlir",
		"--check --trace=steps.html kernel.mlir",
	},
	declare: declareApply,
}

// A watcher is a group of flags that look on while the main command applies a schedule.
// Given the loaded program, it returns its observers, and what to do once the schedule has
// ended. That is given the schedule's failure, or nil, and returns the command's. Both may be nil.
type watcher func(p *interp.Program) (observers []interp.Observer, done func(failure error) error, err error)

func declareWatchers(s *session, flags *pflag.FlagSet, schedule *scheduleFlags) []watcher {
	return []watcher{
		// One line per group of flags.
		declareCheck(s, flags, schedule),
		declareTrace(s, flags),
	}
}

func declareApply(s *session, flags *pflag.FlagSet) func([]string) error {
	var schedule scheduleFlags
	schedule.declare(flags)
	output := flags.StringP("output", "o", "", "write to `FILE`, which a failure leaves as it was")
	keep := flags.Bool("keep-schedule", false, "keep the schedule in the output, with every sequence that it reaches")
	emit := flags.String("emit", "mlir", "the output's `FORM`: mlir, generic or c")
	watchers := declareWatchers(s, flags, &schedule)
	return func(args []string) error {
		if *emit != "mlir" && *emit != "generic" && *emit != "c" {
			return usagef("--emit is mlir, generic or c, not %q", *emit)
		}
		p, err := schedule.program(s, args)
		if err != nil {
			return err
		}
		var native backend.Options
		if *emit == "c" {
			native = schedule.target.backendOptions(s.ir, p.Payload)
		}
		if err := s.applyWatched(&schedule, p, watchers); err != nil {
			return err
		}
		if *emit == "c" {
			source, _, err := backend.Library(s.ir, backend.Functions(p.Payload, true), native)
			if err != nil {
				return err
			}
			return s.writeOutput(*output, func(w io.Writer) error { _, err := io.WriteString(w, source); return err })
		}
		if *keep && p.Entry != nil {
			keepSchedule(p)
		}
		return s.writeOutput(*output, func(w io.Writer) error {
			return grammar.Print(w, p.Payload, grammar.PrintOptions{Generic: *emit == "generic"})
		})
	}
}

func (s *session) applyWatched(schedule *scheduleFlags, p *interp.Program, watchers []watcher) error {
	var all []interp.Observer
	var endings []func(error) error
	for _, watch := range watchers {
		observers, done, err := watch(p)
		if err != nil {
			return err
		}
		all = append(all, observers...)
		if done != nil {
			endings = append(endings, done)
		}
	}
	err := schedule.apply(s, p, s.stdout, all...)
	for _, done := range endings {
		err = done(err)
	}
	return err
}
