package command

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func invoke(ctx context.Context, tool Tool, stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := tool.Run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

const doubling = `func.func @double(%a: tensor<?x4xf32>, %b: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %r = linalg.add ins(%a, %b : tensor<?x4xf32>, tensor<?x4xf32>) outs(%a : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
`

func scheduleOf(steps string) string {
	return "transform.sequence failures(propagate) {\n^bb0(%root: !transform.any_op):\n" + steps + "\n}\n"
}

func saveArray(t *testing.T, elem *payload.Type, shape ...int64) string {
	var file bytes.Buffer
	require.NoError(t, array.New(elem, shape).WriteNPY(&file))
	path := filepath.Join(t.TempDir(), "in.npy")
	require.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))
	return "--input=" + path
}

func TestFaultsAreExplained(t *testing.T) {
	huge := filepath.Join(t.TempDir(), "huge.mlir")
	require.NoError(t, os.WriteFile(huge, nil, 0o600))
	require.NoError(t, os.Truncate(huge, 1<<30))
	for _, c := range []struct {
		name, stdin string
		args        []string
		status      int
		says        string
	}{
		{"syntax", "func.func @f( {", []string{"-"}, statusFault, "<stdin>:1:15: error: "},
		{"source line", "func.func @f( {", []string{"-"}, statusFault, "    1 | func.func @f( {\n      |               ^"},
		{"unknown op", "linalg.matmull", []string{"-"}, statusFault, "did you mean linalg.matmul?"},
		{"no schedule", doubling, []string{"-"}, statusFault, "--schedule=cpu"},
		{"unknown stock", doubling, []string{"--schedule=cpy", "-"}, statusFault, "did you mean cpu?"},
		{"folder", "", []string{t.TempDir()}, statusFault, "is a folder"},
		{"too large", "", []string{huge}, statusFault, "the limit is 1 GB"},
		{"large library", doubling, []string{"-L", huge, "-"}, statusFault, "the limit is 1 GB"},
		{"empty", "\n", []string{"-"}, statusFault, "<stdin> is empty, so there is no schedule to run"},
		{"empty payload", "", []string{"--schedule=cpu", "-"}, statusFault,
			"<stdin> is empty, so there is nothing to apply the schedule to"},
		{"colours", "\x1B[1mmodule {}", []string{"-"}, statusFault, "a terminal's colour code"},
		{"pipeline anchor", "", []string{"opt", "--pass-pipeline=builtin.module(func.fun(cse))", "-"}, statusUsage,
			`did you mean "func.func"?`},
		{"no file", "", nil, statusUsage, "name an input file"},
		{"flag", "", []string{"--entri=x", "-"}, statusUsage, "did you mean --entry?"},
		{"command", "", []string{"bnech", "-"}, statusUsage, "did you mean bench?"},
		{"function", doubling, []string{"run", "--function=duoble", "-"}, statusFault, "did you mean @double?"},
		{"shape", doubling, []string{"run", saveArray(t, payload.F32, 3, 5), "-"}, statusFault,
			"its shape is [3 5], but tensor<?x4xf32> is needed"},
		{"dtype", doubling, []string{"run", saveArray(t, payload.F64, 3, 4), "-"}, statusFault, "its elements are f64"},
		{"sizes", doubling, []string{"run", saveArray(t, payload.F32, 3, 4), saveArray(t, payload.F32, 2, 4), "-"}, statusFault,
			"loop 0 has the extent 3"},
		{"output", doubling, []string{"build", "-o", "kernel.txt", "-"}, statusUsage, "ends in .so"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := invoke(t.Context(), Tool{}, c.stdin, c.args...)
			assert.Equal(t, c.status, got.status)
			assert.Contains(t, got.stderr, c.says)
		})
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for _, c := range append(subcommands(), &applyCommand) {
		got := invoke(t.Context(), Tool{}, "", strings.Fields(c.name+" --help")...)
		assert.Zero(t, got.status, c.name)
		assert.Contains(t, got.stdout, "Examples:\n  "+c.invocation(), c.name)
	}
}

func withStep(apply func()) Tool {
	return Tool{Extensions: []payload.Extension{{Ops: []*payload.OpDef{{
		Name: "transform.test.step", Format: "attr-dict",
		Impls: []any{&transform.Semantics{Apply: func(transform.State, *payload.Op) ([]handles.Binding, error) {
			apply()
			return nil, nil
		}}},
	}}}}}
}

func TestPanicNamesTheStep(t *testing.T) {
	got := invoke(t.Context(), withStep(func() { panic("boom") }), scheduleOf("transform.test.step"), "-")
	assert.Equal(t, statusBug, got.status)
	assert.Contains(t, got.stderr, "<stdin>:3:1: internal error in transform.test.step: boom")
	assert.NotContains(t, got.stderr, "goroutine")
}

func TestInterruptStopsAtTheNextStepAndKeepsTheOldOutput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	output := filepath.Join(t.TempDir(), "out.mlir")
	steps := 0
	require.NoError(t, os.WriteFile(output, []byte("old"), 0o600))
	got := invoke(ctx, withStep(func() { steps++; interrupt() }), scheduleOf("transform.test.step\ntransform.test.step"), "-", "-o", output)
	assert.Equal(t, statusInterrupted, got.status)
	assert.Equal(t, 1, steps)
	kept, _ := os.ReadFile(output)
	assert.Equal(t, "old", string(kept))
}

func TestBenchCountsTheUnscheduledWork(t *testing.T) {
	testenv.CC(t)
	got := invoke(t.Context(), Tool{}, strings.ReplaceAll(doubling, "?", "100"), "bench", "--schedule=cpu", "--json", "--time=0s",
		"--threads=1", "-")
	require.Zero(t, got.status, got.stderr)
	var result benchResult
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &result))
	assert.Equal(t, 3, result.Runs)
	assert.InDelta(t, 400, result.Flops, 0)
	assert.LessOrEqual(t, result.MinSeconds, result.MedianSeconds)
}

func TestRunWithoutACompiler(t *testing.T) {
	t.Setenv("CC", "no-such-compiler")
	const answer = "func.func @f(%x: i32) -> i32 {\n%y = arith.muli %x, %x : i32\nreturn %y : i32\n}"
	assert.Equal(t, "output 0: i32\n49\n", invoke(t.Context(), Tool{}, answer, "run", "--input=7", "-").stdout)
	assert.Contains(t, invoke(t.Context(), Tool{}, answer, "run", "--engine=native", "-").stderr,
		`CC names the C compiler "no-such-compiler", which was not found`)
}
