package command

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// scheduleFlags choose the schedule, for every command that applies one.
type scheduleFlags struct {
	load        interp.LoadOptions
	schedule    string
	allowUnsafe bool
	strict      bool
	mlirOpt     string
	settings    []string
	target      targetFlags
	// pinned is the choices that --set selected, once the program is read.
	pinned []choice.Choice
}

func (f *scheduleFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.load.Entry, "entry", "",
		"the named sequence to run (default __transform_main, else the only top-level transform.sequence)")
	flags.StringVar(&f.schedule, "schedule", "", "take the schedule from `FILE`, or run a library or stock sequence by name, such as cpu")
	flags.StringArrayVarP(&f.load.Libraries, "library", "L", nil, "load named sequences from the file or folder `PATH`; repeatable")
	flags.StringArrayVar(&f.settings, "set", nil,
		"set a knob, an alternative or a parameter of the entry: `NAME=VALUE`; repeatable")
	flags.BoolVar(&f.load.NoSchedule, "no-schedule", false, "use the payload as it stands")
	flags.BoolVar(&f.allowUnsafe, "allow-unsafe", false, "warn, instead of failing, on a step that changes the result")
	flags.BoolVar(&f.strict, "strict", false, "treat warnings as errors, including that a kernel was not checked")
	flags.StringVar(&f.mlirOpt, "mlir-opt", "", "run the mlir-opt at `PATH` for what is not built in (default $"+mlirOptVariable+")")
	flags.BoolVar(&f.load.AllowUnregistered, "allow-unregistered-dialect", false, "accept unknown ops in generic form")
	f.target.declare(flags)
}

// program reads the one input file and its schedule.
func (f *scheduleFlags) program(s *session, args []string) (*interp.Program, error) {
	s.strict.enabled = f.strict
	path, err := s.oneFile(args)
	if err != nil {
		return nil, err
	}
	forTarget, err := f.target.extensions(s.ir)
	if err != nil {
		return nil, err
	}
	if err := s.extend(f.mlirOpt, forTarget...); err != nil {
		return nil, err
	}
	options := f.load
	options.Libraries = slices.Concat(options.Libraries, s.tool.suite.libraries)
	if options.NoSchedule && (f.schedule != "" || options.Entry != "") {
		return nil, usagef("--no-schedule cannot go with --schedule or --entry")
	}
	source, err := s.readSource(path)
	if err != nil {
		return nil, err
	}
	if info, missing := os.Stat(f.schedule); missing == nil && !info.IsDir() || strings.ContainsAny(f.schedule, `./\-`) {
		options.Schedule, err = s.readSource(f.schedule)
	} else {
		options.Stock = f.schedule
	}
	if err != nil {
		return nil, err
	}
	loaded, err := s.load(source, options)
	if err != nil {
		return nil, err
	}
	if err := s.protectLibraries(loaded); err != nil {
		return nil, err
	}
	return loaded, f.selectChoices(loaded)
}

func (f *scheduleFlags) selectChoices(p *interp.Program) error {
	// A call site's own setting wins over one for the knob at every site, in whichever order they are given.
	siteDepth := func(setting string) int {
		name, _, _ := strings.Cut(setting, "=")
		return strings.Count(name, ".")
	}
	ordered := slices.SortedStableFunc(slices.Values(f.settings), func(a, b string) int { return siteDepth(a) - siteDepth(b) })
	for _, setting := range ordered {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return usagef("--set takes NAME=VALUE, not %q", setting)
		}
		if p.Entry == nil {
			return usagef("--set=%s selects in a schedule, and there is none", setting)
		}
		chosen, err := choice.Set(payload.NewRewriter(p.Context), p.Entry, name, value)
		if err != nil {
			return err
		}
		f.pinned = append(f.pinned, chosen...)
	}
	return nil
}

// apply runs a program's schedule and verifies what it leaves. transform.print writes to printed.
func (f *scheduleFlags) apply(s *session, p *interp.Program, printed io.Writer, observers ...interp.Observer) error {
	if p.Entry == nil {
		return nil
	}
	options := interp.Options{AllowUnsafe: f.allowUnsafe, Output: printed, Observers: append(observers, s.interruption())}
	if err := p.Apply(options); err != nil {
		return err
	}
	if err := payload.Verify(p.Payload); err != nil {
		return fmt.Errorf("the schedule leaves a payload that is not valid: %w", err)
	}
	return s.strict.failure()
}

// interruption stops a schedule at the next step, once the session is cancelled. Under `test --coverage` it also counts the steps.
func (s *session) interruption() interp.Observer {
	if s.tool.suite.coverage == nil {
		return interp.Observer{Before: func(*interp.Step) error { return s.ctx.Err() }}
	}
	counting := s.tool.suite.coverage.Observer()
	count := counting.Before
	counting.Before = func(step *interp.Step) error { return cmp.Or(s.ctx.Err(), count(step)) }
	return counting
}
