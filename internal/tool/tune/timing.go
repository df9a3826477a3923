package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/internal/tool/check"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/payload"
)

// Workload is a function of the payload, and what to call it with.
type Workload struct {
	Function *payload.Op
	Args     []*array.Array
	// Given counts the first arguments that are the user's own. The others are random, and may be adjusted.
	Given int
	// expected is what reference gave: the function without a schedule, or else the first candidate.
	expected  []*array.Array
	reference *payload.Op
}

// Timer scores a candidate by the sum of its workloads' shortest times, once their results are found right.
type Timer struct {
	Subject
	Workloads []*Workload
	Native    backend.Options
	// Time is how long to go on repeating a kernel.
	Time time.Duration
}

// Method describes what the scores depend on, for the log.
func (t *Timer) Method() string {
	method := "timing"
	for _, w := range t.Workloads {
		method += " @" + w.Function.SymbolName()
		for i, param := range w.Function.Body().Args() {
			if i < w.Given {
				method += " " + digest(w.Args[i].Type(), string(w.Args[i].Data))
			} else if param.Type().NumDynamic() > 0 {
				method += " " + w.Args[i].Type()
			}
		}
	}
	if t.Native.Threads > 0 {
		method += fmt.Sprint(" threads=", t.Native.Threads)
	}
	if name := t.Native.Target.Name; name != "" && name != target.HostName {
		method += " target=" + name
	}
	return method
}

// RunUnscheduled finds the results that every candidate must give, and says how long that took.
func (t *Timer) RunUnscheduled(ctx context.Context) (took time.Duration, err error) {
	err = withMachine(ctx, shared, func() error {
		start := time.Now()
		for _, w := range t.Workloads {
			kernel, err := backend.Compile(ctx, t.Program.Context, w.Function, t.Native)
			if err != nil {
				return err
			}
			if err := w.takeAsReference(ctx, w.Function, kernel); err != nil {
				return fmt.Errorf("without a schedule, %w", err)
			}
		}
		took = time.Since(start)
		return nil
	})
	return took, err
}

// takeAsReference settles the random inputs, and keeps a kernel's results for them. Floats of few bits keep long sums exact
// in any order. A NaN would hide a fault, and mostly comes from a negative input.
func (w *Workload) takeAsReference(ctx context.Context, function *payload.Op, kernel *backend.Kernel) (err error) {
	const steps = 16
	fewBits := func(x float64) float64 { return math.Copysign(math.Ceil(math.Abs(x)*steps)/steps, x) }
	w.reference = function
	for _, adjust := range []func(float64) float64{fewBits, math.Abs} {
		w.adjustFloats(adjust)
		w.expected, err = kernel.Run(ctx, w.argsFor(function), nil)
		if err != nil || !slices.ContainsFunc(w.expected, hasNaN) {
			break
		}
	}
	return err
}

// argsFor adds room for the results that a schedule has made arguments.
func (w *Workload) argsFor(function *payload.Op) []*array.Array {
	args := slices.Clone(w.Args)
	for _, added := range function.Body().Args()[min(len(args), function.Body().NumArgs()):] {
		if added.Type().NumDynamic() == 0 {
			args = append(args, array.New(added.Type().Elem(), added.Type().Shape()))
		}
	}
	return args
}

func (w *Workload) adjustFloats(adjust func(float64) float64) {
	for _, arg := range w.Args[w.Given:] {
		for i := 0; arg.Elem.IsFloat() && i < arg.Len(); i++ {
			arg.SetFloat(i, adjust(arg.Float(i)))
		}
	}
}

func hasNaN(a *array.Array) bool {
	for i := 0; a.Elem.IsFloat() && i < a.Len(); i++ {
		if math.IsNaN(a.Float(i)) {
			return true
		}
	}
	return false
}

// Candidate is a Scorer. The code is the C text.
func (t *Timer) Candidate(ctx context.Context, p space.Point, limit time.Duration) (*Candidate, error) {
	program := t.program(p)
	functions := make([]*payload.Op, len(t.Workloads))
	sources := make([]string, len(t.Workloads))
	if err := withMachine(ctx, shared, func() error {
		if err := t.apply(ctx, program, limit); err != nil {
			return err
		}
		return stage(ctx, limit, "writing C", triallog.CompileFailed, func(context.Context) (err error) {
			for i := 0; i < len(functions) && err == nil; i++ {
				functions[i] = check.Counterpart(t.Workloads[i].Function, program.Payload)
				if functions[i] == nil {
					return fmt.Errorf("the schedule removes @%s", t.Workloads[i].Function.SymbolName())
				}
				sources[i], err = backend.Digest(program.Context, functions[i], t.Native)
			}
			return err
		})
	}); err != nil {
		return nil, err
	}
	kernels := make([]*backend.Kernel, len(functions))
	return &Candidate{Code: digest(sources...), Measure: func(ctx context.Context) (total float64, err error) {
		for i, w := range t.Workloads {
			if kernels[i] == nil {
				if kernels[i], err = t.compile(ctx, program.Context, functions[i], limit); err != nil {
					return 0, err
				}
			}
			shortest, err := t.time(ctx, w, functions[i], kernels[i], limit)
			if err != nil {
				return 0, err
			}
			total += max(shortest, time.Nanosecond).Seconds()
		}
		return total, nil
	}}, nil
}

func (t *Timer) compile(
	ctx context.Context,
	ir *payload.Context,
	function *payload.Op,
	limit time.Duration,
) (kernel *backend.Kernel, err error) {
	err = withMachine(ctx, shared, func() error {
		return stage(ctx, limit, "compiling", triallog.CompileFailed, func(ctx context.Context) (err error) {
			kernel, err = backend.Compile(ctx, ir, function, t.Native)
			return err
		})
	})
	return kernel, err
}

func (t *Timer) time(
	ctx context.Context,
	w *Workload,
	function *payload.Op,
	kernel *backend.Kernel,
	limit time.Duration,
) (time.Duration, error) {
	if w.reference == nil {
		if err := w.takeAsReference(ctx, function, kernel); err != nil {
			return 0, err
		}
	}
	args := w.argsFor(function)
	if limit > 0 {
		limit += t.Time
	}
	var outputs []*array.Array
	var times []time.Duration
	if err := withMachine(ctx, alone, func() error {
		return stage(ctx, limit, "running", triallog.Crashed, func(ctx context.Context) (err error) {
			if outputs, times, err = kernel.Time(ctx, args, nil, backend.Timing{Least: 1, Most: 10_000, Budget: t.Time}); err == nil &&
				len(times) == 0 {
				err = fmt.Errorf("@%s ended the process", function.SymbolName())
			}
			return err
		})
	}); err != nil {
		return 0, err
	}
	if err := check.SameOutputs(w.reference, function, w.expected, outputs); err != nil {
		return 0, &Failure{triallog.WrongResult, err}
	}
	return times[0], nil
}
