// Package check tests that a schedule leaves the results of kernels alone, by running them before
// and after on seeded inputs. Where they differ, it finds the first step that made them differ.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Checker holds a payload as it was before its schedule.
type Checker struct {
	ctx      context.Context
	program  *interp.Program
	original *payload.Op
	options  interp.Options
	steps    int
	versions versions
	compiled map[*payload.Op]*backend.Kernel

	// Settings may be changed until Finish is called.
	Settings
}

// Settings replace the choices that a check would make by itself.
type Settings struct {
	// Kernel names the only function to check.
	Kernel string
	// Inputs are the first arguments of that function.
	Inputs []*array.Array
	// DynamicSize, if not nil, is the size of every dynamic dimension that no input gives.
	DynamicSize *int64
	Engine      Engine
	// Native says how to compile.
	Native backend.Options
}

// New remembers a program's payload. options are those that the schedule will run with.
func New(ctx context.Context, program *interp.Program, options interp.Options) *Checker {
	original := payload.NewRewriter(program.Context).Clone(program.Payload, nil)
	return &Checker{ctx: ctx, program: program, original: original, options: options, compiled: map[*payload.Op]*backend.Kernel{}}
}

// Observer must watch the schedule, so that a difference can be traced to a step.
func (c *Checker) Observer() interp.Observer {
	return interp.Observer{After: func(*interp.Step, error) error {
		c.steps++
		return nil
	}}
}

// Report is what a check that found no difference covered.
type Report struct {
	// Passed has a line for each kernel whose results stayed the same.
	Passed []string
	// Unchecked has a warning for each kernel, or part of one, that could not be compared.
	Unchecked []*payload.Diagnostic
	// Inconclusive is set if no kernel was compared, or if one that the schedule changed was not.
	Inconclusive bool
}

// unchecked is the reason why a kernel could not be compared.
type unchecked struct{ error }

func uncheckedf(format string, args ...any) error { return unchecked{fmt.Errorf(format, args...)} }

// difference is how a scheduled kernel went wrong.
type difference struct{ *payload.Diagnostic }

// Finish compares the kernels once the schedule has run. A difference is its error.
func (c *Checker) Finish() (Report, error) {
	var report Report
	kernels := Kernels(c.original)
	if c.Kernel != "" {
		kernels = slices.DeleteFunc(backend.Functions(c.original, false), func(f *payload.Op) bool { return f.SymbolName() != c.Kernel })
	}
	if len(kernels) == 0 {
		report.Unchecked = append(report.Unchecked,
			payload.Warningf(c.original.Loc(), "nothing was checked: there is no function with a body"))
	}
	for _, kernel := range kernels {
		summary, err := c.checkKernel(kernel, &report)
		if reason := (unchecked{}); errors.As(err, &reason) {
			report.Unchecked = append(report.Unchecked, uncheckedWarning(kernel, reason.error))
			report.Inconclusive = report.Inconclusive || c.wasChanged(kernel)
		} else if err != nil {
			return report, err
		} else {
			report.Passed = append(report.Passed, summary)
		}
	}
	report.Inconclusive = report.Inconclusive || len(report.Passed) == 0
	return report, nil
}

func (c *Checker) wasChanged(kernel *payload.Op) bool {
	scheduled := c.versions.counterpart(kernel, c.program.Payload)
	generic := grammar.PrintOptions{Generic: true, LocalScope: true}
	return scheduled == nil || grammar.Text(scheduled, generic) != grammar.Text(kernel, generic)
}

func uncheckedWarning(kernel *payload.Op, reason error) *payload.Diagnostic {
	cause := payload.AsDiagnostic(reason, kernel.Loc())
	warning := payload.Warningf(kernel.Loc(), "@%s was not checked: %s", kernel.SymbolName(), cause.Message)
	if cause.Loc != kernel.Loc() {
		warning.Note(cause.Loc, "the cause is here")
	}
	warning.Notes = append(warning.Notes, cause.Notes...)
	warning.Help = cause.Help
	return warning
}

// Kernels lists the functions that have a body, except private ones that another refers to.
func Kernels(module *payload.Op) []*payload.Op {
	called := map[*payload.Op]bool{}
	var symbols payload.Symbols
	for _, call := range module.Find("func.call") {
		if callee := symbols.Resolve(call, call.Attr("callee")); callee != nil && !callee.Contains(call) {
			called[callee] = true
		}
	}
	return slices.DeleteFunc(module.Find("func.func"), func(f *payload.Op) bool {
		return f.Body() == nil || called[f] && !fn.Func{Op: f}.IsPublic()
	})
}

func (c *Checker) checkKernel(kernel *payload.Op, report *Report) (summary string, err error) {
	trials, err := c.plan(kernel)
	if err != nil {
		return "", err
	}
	compared := 0
	for _, t := range trials {
		err := c.compare(t, c.program.Payload)
		if found := (difference{}); errors.As(err, &found) {
			return "", c.blame(t, found)
		}
		if err != nil {
			return "", err
		}
		compared += t.evidence()
	}
	if compared == 0 {
		return "", uncheckedf("on the test inputs it gives back no numbers")
	}
	engine := "the evaluator"
	scheduled := c.versions.counterpart(kernel, c.program.Payload)
	if scheduled != nil && c.usesDevice(kernel, scheduled) {
		engine += " and on the " + c.Native.Target.Name + " device"
	}
	if slices.ContainsFunc(trials, func(t *trial) bool { return t.native }) {
		engine = "native code"
		if hidesArguments(kernel) {
			report.Unchecked = append(report.Unchecked,
				payload.Warningf(kernel.Loc(),
					"what @%s leaves in its memref arguments was not checked: native code gives back only its results", kernel.SymbolName()))
		}
	}
	return fmt.Sprintf("@%s gives the same results: %d elements compared by %s; sets of inputs: %d", kernel.SymbolName(), compared, engine,
		len(trials)), nil
}

var errReached = errors.New("the step was reached")

// replay applies the first steps of the schedule to a copy of the original. It returns nil if that is not valid.
func (c *Checker) replay(steps int) (version *payload.Op, last *interp.Step, err error) {
	quiet := c.program.Context.WithReporter(nil)
	program := *c.program
	program.Context = quiet
	program.Payload = payload.NewRewriter(quiet).Clone(c.original, nil)
	options := c.options
	options.Output = nil
	options.Observers = []interp.Observer{{After: func(step *interp.Step, _ error) error {
		last = step
		steps--
		if steps == 0 {
			return errReached
		}
		return c.ctx.Err()
	}}}
	if err := program.Apply(options); !errors.Is(err, errReached) || payload.Verify(program.Payload) != nil {
		return nil, last, c.ctx.Err()
	}
	return program.Payload, last, nil
}

// blame bisects the schedule for the first step after which a trial goes wrong.
// It passes over states that cannot be run, such as those in the middle of a lowering.
func (c *Checker) blame(t *trial, found difference) error {
	if c.steps == 0 {
		return found.Diagnostic
	}
	good := 0
	open := make([]int, c.steps-1)
	for i := range open {
		open[i] = i + 1
	}
	bad := c.steps
	skipped := []int(nil)
	for len(open) > 0 {
		middle := len(open) / 2
		version, _, err := c.replay(open[middle])
		if version != nil {
			err = c.compare(t, version)
		}
		switch {
		case c.ctx.Err() != nil:
			return c.ctx.Err()
		case errors.As(err, &found):
			bad = open[middle]
			open = open[:middle]
		case err != nil || version == nil:
			skipped = append(skipped, open[middle])
			open = slices.Delete(open, middle, middle+1)
		default:
			good = open[middle]
			open = open[middle+1:]
		}
	}
	_, step, err := c.replay(bad)
	if err != nil {
		return err
	}
	d := explain(t, found, step)
	if slices.ContainsFunc(skipped, func(n int) bool { return n > good && n < bad }) {
		if _, earliest, _ := c.replay(good + 1); earliest != nil {
			d.Note(earliest.Op.Loc(), "the payload could not be run from this step on, so the cause may be as early as here")
		}
	}
	return d
}

func explain(t *trial, found difference, step *interp.Step) *payload.Diagnostic {
	d := payload.Errorf(step.Op.Loc(), "this step changes the result of @%s: %s", t.kernel.SymbolName(), found.Message)
	if found.Loc != t.kernel.Loc() {
		d.Note(found.Loc, "in code that was made from this op")
	}
	d.Notes = append(d.Notes, found.Notes...)
	for outer := step.Parent; outer != nil; outer = outer.Parent {
		d.Note(outer.Op.Loc(), "run by this %s", outer.Op.Name())
	}
	return d.Note(t.kernel.Loc(), "on seeded inputs (%s)", t.describeInputs())
}
