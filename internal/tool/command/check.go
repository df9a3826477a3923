package command

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/check"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// checkFlags ask for a check, and say how to make it.
type checkFlags struct {
	enabled bool
	kernel  kernelFlags
	inputs  inputFlags
	engine  string
}

func declareCheck(s *session, flags *pflag.FlagSet, schedule *scheduleFlags) watcher {
	var f checkFlags
	flags.BoolVar(&f.enabled, "check", false, "run the kernels before and after; fail, naming the step, if the results differ")
	flags.StringVar(&f.kernel.function, "function", "", "with --check, check only the function `NAME`")
	flags.StringArrayVar(&f.inputs.files, "input", nil, "with --check, an .npy `FILE` for each argument in order, or a number for a scalar")
	flags.Int64Var(&f.inputs.size, "dynamic-size", 0, "with --check, the size `N` of each dynamic dimension (default: several)")
	flags.StringVar(&f.engine, "engine", "", "with --check, native or eval (default: the cheaper)")
	return func(p *interp.Program) ([]interp.Observer, func(error) error, error) {
		for _, name := range []string{"function", "input", "dynamic-size", "engine"} {
			if flags.Changed(name) && !f.enabled {
				return nil, nil, usagef("--%s goes with --check, or with the command run", name)
			}
		}
		if !f.enabled {
			return nil, nil, nil
		}
		settings, err := f.settings(p.Payload, flags.Changed("dynamic-size"))
		if err != nil {
			return nil, nil, err
		}
		checker := check.New(s.ctx, p, interp.Options{AllowUnsafe: schedule.allowUnsafe})
		checker.Settings = settings
		if native := schedule.target.backendOptions(s.ir, p.Payload); native.Target.RunsHere() {
			checker.Native = native
		}
		return []interp.Observer{checker.Observer()}, func(failure error) error {
			if failure != nil {
				return failure
			}
			return s.finishCheck(checker)
		}, nil
	}
}

func (f *checkFlags) settings(module *payload.Op, hasSize bool) (settings check.Settings, err error) {
	if err := checkEngineName(f.engine); err != nil {
		return settings, err
	}
	if f.inputs.size < 0 {
		return settings, usagef("--dynamic-size cannot be negative")
	}
	settings.Engine = check.Engine(f.engine)
	if hasSize {
		settings.DynamicSize = &f.inputs.size
	}
	if f.kernel.function == "" && f.inputs.files == nil {
		return settings, nil
	}
	function, err := f.kernel.chosen(module)
	if err != nil {
		return settings, err
	}
	settings.Kernel = function.SymbolName()
	settings.Inputs, err = f.inputs.given(function)
	return settings, err
}

func (s *session) finishCheck(checker *check.Checker) error {
	report, err := checker.Finish()
	lit.NoteCheck(s.ctx, !report.Inconclusive)
	for _, line := range report.Passed {
		fmt.Fprintln(s.stderr, "checked:", line)
	}
	for _, warning := range report.Unchecked {
		s.report(warning)
	}
	return err
}

func checkEngineName(name string) error {
	if !slices.Contains([]check.Engine{check.Cheaper, check.Evaluator, check.Native}, check.Engine(name)) {
		return usagef("--engine is native or eval, not %q", name)
	}
	return nil
}
