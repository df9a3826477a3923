package command

import (
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/target"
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
		"--check --sweep=20 --schedule=cpu kernel.mlir -o /dev/null",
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

// applyFlags are those of the main command.
type applyFlags struct {
	schedule             scheduleFlags
	sweep                sweepFlags
	watchers             []watcher
	output, emit, verify string
	keep                 bool
}

// A writer gives a command's output, and an applier that for one program.
type (
	writer  = func(io.Writer) error
	applier = func(*interp.Program) (writer, error)
)

func declareApply(s *session, flags *pflag.FlagSet) func([]string) error {
	var f applyFlags
	f.schedule.declare(flags)
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`, which a failure leaves as it was")
	flags.BoolVar(&f.keep, "keep-schedule", false, "keep the schedule in the output, with every sequence that it reaches")
	flags.StringVar(&f.emit, "emit", "mlir", "the output's `FORM`: mlir, generic, c, opencl, cuda, or with --mlir-opt bytecode")
	f.watchers = declareWatchers(s, flags, &f.schedule)
	f.sweep.declare(flags)
	flags.StringVar(&f.verify, "verify-diagnostics", "",
		"check the messages against the expected-... comments; `MODE` is all, only-expected or lines")
	flags.Lookup("verify-diagnostics").NoOptDefVal = verifyAll
	return func(args []string) error {
		if !slices.Contains([]string{"mlir", "generic", "c", target.OpenCL, target.CUDA, "bytecode"}, f.emit) {
			return usagef("--emit is mlir, generic, c, opencl, cuda or bytecode, not %q", f.emit)
		}
		f.schedule.load.Optional = f.emitsKernels() // The payload may have its kernels already.
		if f.emitsKernels() && flags.Changed("target") && f.schedule.target.name != f.emit {
			return usagef("--emit=%s cannot go with --target=%s", f.emit, f.schedule.target.name)
		}
		if flags.Changed("seed") && f.sweep.extent == "" {
			return usagef("--seed goes with --sweep")
		}
		if f.verify != "" && f.sweep.extent != "" {
			return usagef("--verify-diagnostics cannot go with --sweep, where one expected error would hide the other points")
		}
		if f.verify != "" {
			return s.verifyDiagnostics(f.verify, func() error { return f.run(s, args) })
		}
		return f.run(s, args)
	}
}

func (f *applyFlags) run(s *session, args []string) error {
	p, err := f.schedule.program(s, args)
	if err != nil {
		return err
	}
	var write writer
	if f.sweep.extent == "" {
		write, err = f.apply(s, p)
	} else {
		write, err = f.sweep.run(s, &f.schedule, p, func(at *interp.Program) (writer, error) { return f.apply(s, at) })
	}
	if err != nil {
		return err
	}
	return s.writeOutput(f.output, write)
}

func (f *applyFlags) emitsKernels() bool { return f.emit == target.OpenCL || f.emit == target.CUDA }

func (f *applyFlags) apply(s *session, p *interp.Program) (writer, error) {
	var native backend.Options
	emitsCode := f.emit == "c" || f.emitsKernels()
	if emitsCode {
		native = f.schedule.target.backendOptions(s.ir, p.Payload)
	}
	if f.emitsKernels() { // A GPU's target is the host's but for its name. This one does not make --check need the device.
		native.Target.Name = f.emit
	}
	if err := s.applyWatched(&f.schedule, p, f.watchers); err != nil {
		return nil, err
	}
	if emitsCode {
		s.warnIfAllOnHost(p.Payload, native.Target)
		source, _, err := backend.Library(s.ir, backend.Functions(p.Payload, true), native)
		return func(w io.Writer) error { _, err := io.WriteString(w, source); return err }, err
	}
	if f.keep && p.Entry != nil {
		if err := keepSchedule(p); err != nil {
			return nil, err
		}
	}
	if f.emit == "bytecode" {
		return s.bytecodeOf(p.Payload)
	}
	return func(w io.Writer) error {
		return grammar.Print(w, p.Payload, grammar.PrintOptions{Generic: f.emit == "generic"})
	}, nil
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
