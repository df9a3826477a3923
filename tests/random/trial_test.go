package random

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

const (
	mostSteps = 10
	// A payload with more text, or more work, would take most of the time of a run.
	mostBytes = 24 << 10
	mostWork  = 3_000_000
	// tolerance allows for reassociated sums of f32, and for the approximations of tinytile-expand-math.
	tolerance = 2e-3
)

// tally counts what became of the cases of a run, and of their steps.
type tally struct {
	Cases, Undefined, Compared              int
	Applied, Refused, Warned, WithoutEffect int
	Compiled, NotCompiled                   int
}

// trial is one case.
type trial struct {
	drawer
	*tally
	context *payload.Context
	steps   []stepFamily
	kernel  kernel
	// compiles makes the case run its last version as C too.
	compiles bool

	args     []*array.Array
	expected []*eval.Result
}

// version is the payload after a step.
type version struct {
	module *payload.Op
	text   string
	// step made it, when file was run.
	step, file string
}

// fault is a step that broke a rule.
type fault struct {
	version
	cause error
}

var digits = regexp.MustCompile(`[-0-9]+`)

// kind is the same for the faults that probably have one cause, so that a long run shows each once.
func (f *fault) kind() string {
	const telling = 40
	cause := digits.ReplaceAllString(f.cause.Error(), "")
	return digits.ReplaceAllString(f.step, "") + cause[:min(len(cause), telling)]
}

func (t *trial) search() *fault {
	t.Cases++
	module, err := grammar.Parse(t.context, payload.NewSource("random.mlir", t.kernel.text), grammar.ParseOptions{})
	if err == nil {
		err = payload.Verify(module)
	}
	if err != nil {
		return &fault{version{file: t.kernel.text}, fmt.Errorf("the kernel that was drawn is not valid: %w", err)}
	}
	t.drawArguments(kernelIn(module))
	t.expected, err = t.evaluate(module)
	if err != nil {
		t.Undefined++
		return nil
	}
	history := []version{{module: module, text: grammar.Text(module, grammar.PrintOptions{})}}
	for range t.number(2, mostSteps) {
		next, err := t.apply(history[len(history)-1])
		if err != nil {
			return &fault{next, err}
		}
		if next.module != nil {
			history = append(history, next)
		}
	}
	if found := t.firstWrong(history[1:]); found != nil || !t.compiles {
		return found
	}
	return t.wrongAsC(history[len(history)-1])
}

// firstWrong compares the last version that can be run. Only if that is wrong does it look for the step to blame.
func (t *trial) firstWrong(history []version) (found *fault) {
	for _, v := range slices.Backward(history) {
		results, err := t.evaluate(v.module)
		var stopped *eval.Error
		if errors.As(err, &stopped) && stopped.Cause != eval.Fault {
			continue
		}
		if err == nil {
			err = compare(t.expected, results)
		}
		if err == nil {
			t.Compared++
			break
		}
		found = &fault{v, err}
	}
	return found
}

func kernelIn(module *payload.Op) fn.Func {
	return fn.Func{Op: new(payload.Symbols).In(module, "kernel")}
}

// drawArguments gives floats few bits, so that most sums are exact. In some cases a few are special.
func (t *trial) drawArguments(kernel fn.Func) {
	special := t.oneIn(4)
	for i, param := range kernel.Type().Inputs() {
		var shape []int64
		for _, size := range t.kernel.shapes[i] {
			shape = append(shape, int64(size))
		}
		arg := array.New(param.Elem(), shape)
		for j := range arg.Len() {
			switch {
			case !param.Elem().IsFloat():
				arg.SetInt(j, int64(t.number(-9, 9)))
			case special && t.oneIn(24):
				arg.SetFloat(j, pick(t.drawer, []float64{math.Inf(1), math.Inf(-1), math.NaN(), 0, math.Copysign(0, -1)}))
			default:
				arg.SetFloat(j, float64(t.number(1, 12)*(2*t.IntN(2)-1))/8)
			}
		}
		t.args = append(t.args, arg)
	}
}

func (t *trial) evaluate(module *payload.Op) ([]*eval.Result, error) {
	return eval.Evaluate(context.Background(), t.context, kernelIn(module).Op, t.args, eval.Options{MostWork: mostWork, Lenient: true})
}

func compare(expected, results []*eval.Result) error {
	for _, want := range expected {
		at := slices.IndexFunc(results, func(got *eval.Result) bool { return got.Name == want.Name })
		if at < 0 || !slices.Equal(want.Shape, results[at].Shape) {
			return fmt.Errorf("%s is gone, or has another shape", want.Name)
		}
		got := results[at]
		scale := 1.0
		for i := range want.Len() {
			if x := math.Abs(want.Float(i)); want.IsDefined(i) && x > scale && !math.IsInf(x, 0) {
				scale = x
			}
		}
		for i := range want.Len() {
			if want.IsDefined(i) && !got.IsDefined(i) {
				return fmt.Errorf("element %d of %s has no value, and was %s", i, want.Name, want.Text(i))
			}
			if want.IsDefined(i) && want.Bits(i) != got.Bits(i) && !(want.Elem.IsFloat() && isClose(want.Float(i), got.Float(i), scale)) {
				return fmt.Errorf("element %d of %s is %s, and was %s", i, want.Name, got.Text(i), want.Text(i))
			}
		}
	}
	return nil
}

// isClose lets an infinity become NaN: a padding of 0 cancels only the finite data beside it.
func isClose(want, got, scale float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return math.IsNaN(got)
	}
	return math.Abs(want-got) <= tolerance*scale
}

// apply draws a step and takes it. The version has no module unless the step changed the payload and promises the same values.
func (t *trial) apply(before version) (after version, err error) {
	after.step, after.file = t.drawStep(before.module)
	warned := false
	context := t.context.WithReporter(func(d *payload.Diagnostic) { warned = warned || d.Severity == payload.SeverityWarning })
	program, err := interp.Load(context, payload.NewSource("random.mlir", after.file), interp.LoadOptions{})
	if err != nil {
		return after, fmt.Errorf("the file cannot be read: %w", err)
	}
	err = program.Apply(interp.Options{Observers: []interp.Observer{invariants(program)}})
	switch {
	case errors.As(err, new(broken)) || errors.As(err, new(*interp.Panic)):
		return after, err
	case err != nil:
		t.Refused++
		return after, nil
	case warned:
		t.Warned++
		return after, nil
	}
	unmark(t.context, program.Payload)
	after.text = grammar.Text(program.Payload, grammar.PrintOptions{})
	if after.text == before.text || len(after.text) > mostBytes || !takesSameArguments(before.module, program.Payload) {
		t.WithoutEffect++
		return after, nil
	}
	t.Applied++
	after.module = program.Payload
	return after, nil
}

func takesSameArguments(before, after *payload.Op) bool {
	x := kernelIn(before)
	y := kernelIn(after)
	return y.Is("func.func") && len(x.Type().Inputs()) == len(y.Type().Inputs()) && len(x.Type().Results()) == len(y.Type().Results())
}

type broken struct{ error }

// invariants checks that each step leaves valid IR, and that one that is refused changes nothing.
func invariants(program *interp.Program) interp.Observer {
	var before string
	text := func() string { return grammar.Text(program.Payload, grammar.PrintOptions{Generic: true}) }
	isOwnRewrite := func(step *interp.Step) bool {
		return step.Parent == nil && payload.Impl[transform.Semantics](step.Op.Def()).WritesPayload
	}
	return interp.Observer{
		Before: func(step *interp.Step) error {
			before = ""
			// A step is undone neither for its earlier targets nor for the earlier parts of a pass.
			isAtomic := isOwnRewrite(step) && step.Op.NumOperands() > 0 && step.Handles.Get(step.Op.Operand(0)).Len() == 1 &&
				len(step.Op.Regions()) == 0 && !step.Op.Is("transform.apply_registered_pass", "transform.include")
			if isAtomic {
				before = text()
			}
			return nil
		},
		After: func(step *interp.Step, failure error) error {
			if !isOwnRewrite(step) && !step.Op.Is("transform.include") || failure != nil && !transform.IsSilenceable(failure) {
				return nil
			}
			if err := payload.Verify(program.Payload); err != nil {
				return broken{fmt.Errorf("%s left invalid IR: %w", step.Op.Name(), err)}
			}
			if before != "" && failure != nil && before != text() {
				return broken{fmt.Errorf("%s was refused, but changed the payload: %w", step.Op.Name(), failure)}
			}
			return nil
		},
	}
}
