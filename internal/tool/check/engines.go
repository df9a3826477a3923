package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

// Engine says what runs the kernels.
type Engine string

// The engines, as the command line names them.
const (
	// Cheaper is the evaluator for a small kernel, and native code for a large one.
	Cheaper   Engine = ""
	Evaluator Engine = "eval"
	Native    Engine = "native"
)

const (
	// cheapWork is the size of kernel, in the evaluator's steps, whose trials take as long as compiling it twice.
	cheapWork = 3_000_000
	// mostWork is what the evaluator does in about a second.
	mostWork = 40_000_000
	// scheduledWork leaves room for the index arithmetic and copies that a schedule adds.
	scheduledWork = 25 * mostWork
	anyWork       = 0
)

// expect runs the original kernel on a trial's inputs, and so settles the trial's engine. An *eval.Error is a fault.
//
// The evaluator goes first, since it soon finds out that a kernel is large. Native code does not check that dynamic
// sizes fit together, so a kernel that has some is evaluated for as long as that is bearable.
func (c *Checker) expect(t *trial) (err error) {
	limit := int64(cheapWork)
	if c.Engine == Evaluator {
		limit = anyWork
	}
	t.expected, err = c.evaluate(t.kernel, t.args, limit)
	stopped := causeOf(err)
	switch {
	case stopped == eval.Unsupported && c.Engine != Native:
		return unchecked{payload.AsDiagnostic(err, t.kernel.Loc())}
	case stopped == eval.Fault, stopped == notStopped && (err != nil || c.Engine != Native):
		return err
	case stopped == eval.TooLarge && c.Engine == Evaluator:
		return unchecked{payload.AsDiagnostic(err, t.kernel.Loc())}
	}
	prefersNative := c.Engine == Native || !hidesArguments(t.kernel) && c.compilesBothVersions(t.kernel)
	if stopped == eval.TooLarge && (!prefersNative || hasDynamicSizes(t.kernel)) {
		t.expected, err = c.evaluate(t.kernel, t.args, mostWork)
		stopped = causeOf(err)
		if stopped == eval.Fault || stopped == notStopped && (err != nil || !prefersNative) {
			return err
		}
	}
	t.sizesInDoubt = stopped != notStopped && hasDynamicSizes(t.kernel)
	t.native = true
	return nil
}

// notStopped stands for an error that is not the evaluator's, or for none.
const notStopped eval.Cause = 255

func causeOf(err error) eval.Cause {
	if stopped, ok := errors.AsType[*eval.Error](err); ok {
		return stopped.Cause
	}
	return notStopped
}

func hasDynamicSizes(kernel *payload.Op) bool {
	return slices.ContainsFunc(fn.Func{Op: kernel}.Type().Inputs(), func(t *payload.Type) bool { return t.NumDynamic() > 0 })
}

// hidesArguments reports whether a kernel may write to arguments that native code does not give back.
func hidesArguments(kernel *payload.Op) bool {
	t := fn.Func{Op: kernel}.Type()
	return len(t.Results()) > 0 && slices.ContainsFunc(t.Inputs(), (*payload.Type).IsMemRef)
}

func (c *Checker) evaluate(kernel *payload.Op, args []*array.Array, work int64) ([]*eval.Result, error) {
	const stepsPerElement = 8 // To make, convert and compare it.
	elements := 0
	for _, arg := range args {
		elements += arg.Len()
	}
	if work != anyWork && int64(elements) > work/stepsPerElement {
		tooLarge := payload.Errorf(kernel.Loc(), "its arguments are too large for the evaluator")
		return nil, &eval.Error{Diagnostic: tooLarge, Cause: eval.TooLarge}
	}
	return eval.Evaluate(c.ctx, c.program.Context, kernel, args, eval.Options{MostWork: work, Lenient: true})
}

func (c *Checker) compilesBothVersions(original *payload.Op) bool {
	scheduled := c.versions.counterpart(original, c.program.Payload)
	if scheduled == nil || scheduled.Body() == nil {
		return false
	}
	if _, err := c.compile(original, scheduled); err != nil {
		return false
	}
	_, err := c.compile(original, original)
	return err == nil
}

// compile builds a version of a kernel, once. If it cannot, the kernel is unchecked.
func (c *Checker) compile(original, version *payload.Op) (*backend.Kernel, error) {
	if kernel := c.compiled[version]; kernel != nil {
		return kernel, nil
	}
	options := c.Native
	options.Original = backend.Signatures(original.Parent())
	kernel, err := backend.Compile(c.ctx, c.program.Context.WithReporter(nil), version, options)
	switch {
	case err == nil:
		c.compiled[version] = kernel
		return kernel, nil
	case c.ctx.Err() != nil || isDeviceError(err):
		return nil, err
	case c.Engine == Native || c.usesDevice(original, version):
		return nil, uncheckedf("native code failed: %w", err)
	}
	return nil, uncheckedf("it is too large for the evaluator, and native code failed: %w", err)
}

// expectNatively takes a trial's expected results from native code.
func (c *Checker) expectNatively(t *trial) error {
	compiled, err := c.compile(t.kernel, t.kernel)
	if err != nil {
		return err
	}
	t.expected, err = c.runNative(compiled, t.kernel, t.args)
	if err != nil && c.ctx.Err() == nil {
		return uncheckedf("it fails on the test inputs even before the schedule: %w", err)
	}
	return err
}

func (c *Checker) runNative(compiled *backend.Kernel, kernel *payload.Op, args []*array.Array) ([]*eval.Result, error) {
	arrays, err := compiled.Run(c.ctx, args, nil)
	if err != nil {
		return nil, err
	}
	var results []*eval.Result
	t := fn.Func{Op: kernel}.Type()
	for i := range t.Results() {
		results = append(results, &eval.Result{Array: arrays[i], Name: fmt.Sprint("result ", i)})
	}
	for i, input := range t.Inputs() {
		if len(t.Results()) == 0 && input.IsMemRef() {
			results = append(results, &eval.Result{Array: arrays[len(results)], Name: fmt.Sprint("argument ", i), IsArgument: true})
		}
	}
	return results, nil
}

// usesDevice reports whether a GPU runs a kernel even if the evaluator has, which is the one to find its races.
func (c *Checker) usesDevice(original, version *payload.Op) bool {
	return c.Native.Target.IsGPU() && c.Engine != Evaluator && backend.Launches(version.Parent()) && !hidesArguments(original)
}

func isDeviceError(err error) bool { return errors.As(err, new(backend.DeviceError)) }

// runScheduled runs a version of a trial's kernel on the trial's engine. A fault or a crash is a difference.
func (c *Checker) runScheduled(t *trial, kernel *payload.Op) ([]*eval.Result, error) {
	if !t.native {
		limit := int64(scheduledWork)
		if c.Engine == Evaluator {
			limit = anyWork
		}
		results, err := c.evaluate(kernel, t.args, limit)
		switch causeOf(err) {
		case notStopped:
			if err != nil || !c.usesDevice(t.kernel, kernel) {
				return results, err
			}
		case eval.Fault:
			return nil, difference{payload.AsDiagnostic(err, kernel.Loc())}
		default:
			return nil, unchecked{payload.AsDiagnostic(err, kernel.Loc())}
		}
	}
	compiled, err := c.compile(t.kernel, kernel)
	if err != nil {
		return nil, err
	}
	results, err := c.runNative(compiled, kernel, t.args)
	if err != nil && c.ctx.Err() == nil && !isDeviceError(err) {
		return nil, difference{payload.AsDiagnostic(err, t.kernel.Loc())}
	}
	return results, err
}
