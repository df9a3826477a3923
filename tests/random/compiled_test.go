package random

import (
	"context"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

// The C of a scheduled kernel makes no access out of bounds, leaks nothing, does nothing undefined, and gives the evaluator's values.
func TestCodeOfRandomKernelsPassesTheSanitizers(t *testing.T) {
	t.Setenv("CC", testenv.SanitizingCC(t))
	t.Setenv("TINYTILE_CACHE", t.TempDir())
	searchFamilies(t, *sanitized, true, func(t *testing.T, total tally) {
		assert.GreaterOrEqual(t, total.Compiled, (*sanitized+1)/2, "too few of the kernels were compiled")
	})
}

// wrongAsC compiles and runs a version, if the evaluator can say what it should give.
func (t *trial) wrongAsC(v version) *fault {
	expected, err := t.evaluate(v.module)
	isExternal := func(global *payload.Op) bool { return !global.HasAttr("initial_value") } // As alloca_to_global leaves one.
	if err != nil || slices.ContainsFunc(v.module.Find("memref.global"), isExternal) {
		t.NotCompiled++
		return nil
	}
	// The file of a fault is the kernel to compile.
	v = version{module: v.module, file: v.text}
	function := kernelIn(v.module)
	compiled, err := backend.Compile(context.Background(), t.context, function.Op, backend.Options{Threads: 2})
	if err != nil {
		return &fault{v, fmt.Errorf("it cannot be compiled: %w", err)}
	}
	t.Compiled++
	outputs, err := compiled.Run(context.Background(), t.args, io.Discard)
	if err != nil {
		return &fault{v, err}
	}
	if len(function.Type().Results()) > 0 { // A compiled kernel gives its arguments back only in place of results.
		expected = slices.DeleteFunc(expected, func(r *eval.Result) bool { return r.IsArgument })
	}
	results := make([]*eval.Result, len(outputs))
	for i, output := range outputs {
		results[i] = &eval.Result{Array: output, Name: expected[i].Name}
	}
	if err := compare(expected, results); err != nil {
		return &fault{v, fmt.Errorf("as C, %w", err)}
	}
	return nil
}
