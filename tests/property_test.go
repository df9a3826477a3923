package tests

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/tool/check"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// stepInvariants checks that each step leaves valid IR, and that one that is refused changes nothing.
func stepInvariants(program *interp.Program) interp.Observer {
	var before string
	var atomic bool
	return interp.Observer{
		Before: func(step *interp.Step) error {
			// A step is undone neither for its earlier targets nor for the earlier parts of a pass.
			atomic = step.Op.NumOperands() > 0 && step.Handles.Get(step.Op.Operand(0)).Len() == 1 && !step.Op.Is("transform.apply_registered_pass")
			before = grammar.Text(program.Payload, grammar.PrintOptions{Generic: true})
			return nil
		},
		After: func(step *interp.Step, failure error) error {
			if err := payload.Verify(program.Payload); err != nil {
				return broken{fmt.Errorf("%s left invalid IR: %w", step.Op.Name(), err)}
			}
			if atomic && transform.IsSilenceable(failure) && len(step.Op.Regions()) == 0 &&
				before != grammar.Text(program.Payload, grammar.PrintOptions{Generic: true}) {
				return broken{fmt.Errorf("%s was refused, but changed the payload: %w", step.Op.Name(), failure)}
			}
			return nil
		},
	}
}

type broken struct{ error }

// To explore further: go test ./tests -run RandomSchedules -rapid.checks=20000 -rapid.seed=2
func TestRandomSchedulesKeepTheValuesOfRandomKernels(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "600", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, f.Value.Set(value))
		}
	}
	builtins := interp.NewContext()
	runs := 0
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		w := &kernelWriter{drawer: drawer{t}}
		kernel, rank := w.kernel()
		runs++
		if keepsValues(t, builtins, kernel+scheduleWriter{w.drawer, rank, w.elem}.schedule()) {
			compared++
		}
	})
	require.Greater(t, compared, runs/4, "too few of the %d schedules changed a kernel that could be checked", runs)
}

// keepsValues applies the schedule in text, and reports whether there was a changed kernel to compare.
func keepsValues(t require.TestingT, builtins *payload.Context, text string) (compared bool) {
	doubted := false
	ctx := builtins.WithReporter(func(d *payload.Diagnostic) { doubted = doubted || d.Severity == payload.SeverityWarning })
	program, err := interp.Load(ctx, payload.NewSource("random.mlir", text), interp.LoadOptions{})
	require.NoError(t, err, text)
	original := grammar.Text(program.Payload, grammar.PrintOptions{})
	checker := check.New(context.Background(), program, interp.Options{})
	err = program.Apply(interp.Options{Observers: []interp.Observer{checker.Observer(), stepInvariants(program)}})
	require.False(t, errors.As(err, new(broken)) || errors.As(err, new(*interp.Panic)), "%v\n%s", err, text)
	if err != nil || doubted || original == grammar.Text(program.Payload, grammar.PrintOptions{}) {
		return false // The user was told, or nothing happened.
	}
	report, err := checker.Finish()
	require.NoError(t, err, text)
	return len(report.Passed) > 0
}
