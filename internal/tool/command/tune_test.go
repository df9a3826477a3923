package command

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var tiledRows = doubling + scheduleOf(`
  %rows = transform.tune.knob<"rows"> options = range<1, 6> -> !transform.param<i64>
  %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
  %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%rows] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)`)

// byRows is a shell command that runs cases on the value of the knob.
func byRows(cases string) string {
	return `--measure-with=case $(echo "$TINYTILE_CHOICES" | tr -cd 0-9) in ` + cases + ` esac # $1`
}

func loggedTrials(t *testing.T, path string) (trials []triallog.Trial) {
	for line := range strings.Lines(testenv.ReadFile(t, path)) {
		var trial triallog.Trial
		require.NoError(t, json.Unmarshal([]byte(line), &trial))
		trials = append(trials, trial)
	}
	return trials
}

func statuses(t *testing.T, path, knob string) map[string]triallog.Status {
	byValue := map[string]triallog.Status{}
	for _, trial := range loggedTrials(t, path) {
		byValue[trial.Choices[knob]] = trial.Status
	}
	return byValue
}

// saboteur is a tool with a transform op that gives a constant another value, as no sound step would.
var saboteur = Tool{Extensions: []payload.Extension{{Ops: []*payload.OpDef{{
	Name:     "transform.test.set_value",
	Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "value", Type: transform.Param}},
	Format:   "operands attr-dict `:` type(operands)",
	Impls: []any{&transform.Semantics{WritesPayload: true, Each: func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
		n := s.Params(op.Operand(1))[0].(payload.IntAttr).Value
		if n == 7 {
			panic("unlucky")
		}
		s.Rewriter().SetAttr(target, "value", payload.Int(payload.Index, n))
		return nil, nil
	}}},
}}}}}

// With a step of 1 the kernel is right; with 2 it is wrong; with 3 it stops; with 0 it never ends.
var sabotaged = `func.func @sum(%a: memref<8xf32>, %out: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %step = arith.constant {step} 1 : index
  %allowed = arith.cmpi ne, %step, %c3 : index
  cf.assert %allowed, "not three"
  %end = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi ult, %i, %c8 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %x = memref.load %a[%i] : memref<8xf32>
    memref.store %x, %out[] : memref<f32>
    %next = arith.addi %i, %step : index
    scf.yield %next : index
  }
  return
}
` + scheduleOf(`
  %n = transform.tune.knob<"step"> options = [0, 1, 2, 3, 7] -> !transform.param<i64>
  %op = transform.structured.match attributes {step} in %root : (!transform.any_op) -> !transform.any_op
  transform.test.set_value %op, %n : !transform.any_op, !transform.param<i64>`)

func TestTuneRecordsEachKindOfFailureAndGoesOn(t *testing.T) {
	testenv.CC(t)
	t.Setenv("TMPDIR", t.TempDir())
	log := filepath.Join(t.TempDir(), "log")
	page := filepath.Join(t.TempDir(), "page.html")
	got := invoke(t.Context(), saboteur, sabotaged, "tune", "-", "--search=exhaustive", "--timeout=5s", "--time=1ms", "--log="+log,
		"--report="+page)
	require.Zero(t, got.status, got.stderr)
	assert.Equal(t, map[string]triallog.Status{
		"0": triallog.TimedOut, "1": triallog.OK, "2": triallog.WrongResult, "3": triallog.Crashed, "7": triallog.ScheduleFailed,
	}, statuses(t, log, "step"))
	assert.Contains(t, got.stdout, "%step.tuned = transform.param.constant 1 :")
	for _, want := range []string{"Best so far", "The effect of each choice", "wrong-result", "not three", "running took more than", "&lt;stdin&gt;"} {
		assert.Contains(t, testenv.ReadFile(t, page), want)
	}
	assert.NotRegexp(t, `src=|href=|url\(|<script|<stdin>|NaN|Inf\b|%!`, testenv.ReadFile(t, page))

	got = invoke(t.Context(), saboteur, sabotaged, "tune", "-", "--set=step=2")
	assert.Equal(t, statusFault, got.status)
	assert.Empty(t, got.stdout)
	assert.Contains(t, got.stderr, "no candidate works")
}

func TestMeasureWithChecksResultsUnlessToldNotTo(t *testing.T) {
	args := []string{"tune", "-", "--set=step=2", "--measure-with=grep -c memref"}
	assert.Contains(t, invoke(t.Context(), saboteur, sabotaged, args...).stderr, "1 wrong-result")
	assert.Contains(t, invoke(t.Context(), saboteur, sabotaged, append(args, "--no-check")...).stderr, "best: 3\n")
}

func TestMeasureWithOutcomes(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	got := invoke(t.Context(), Tool{}, tiledRows, "tune", "-", "--log="+log, "--timeout=2s", "--no-check",
		byRows(`1) exit 3;; 2) sleep 60;; 3) echo fast;; 4) echo warming up; echo -2.5 ms;; 5) echo nan;; *) echo 0;;`))
	require.Zero(t, got.status, got.stderr)
	assert.Equal(t, map[string]triallog.Status{
		"1": triallog.CommandFailed,
		"2": triallog.TimedOut,
		"3": triallog.CommandFailed,
		"4": triallog.OK,
		"5": triallog.CommandFailed,
		"6": triallog.OK,
	}, statuses(t, log, "rows"))
	assert.Contains(t, got.stderr, "best: -2.5: rows=4")

	got = invoke(t.Context(), Tool{}, tiledRows, "tune", "-", "--measure-with=./no-such-program")
	assert.Equal(t, statusFault, got.status)
	assert.Contains(t, got.stderr, "--measure-with cannot be run")
}

func TestAnInterruptedSearchResumes(t *testing.T) {
	folder := t.TempDir()
	log := filepath.Join(folder, "log")
	stuck := filepath.Join(folder, "stuck")
	output := filepath.Join(folder, "best.mlir")
	args := []string{"tune", "-", "--search=exhaustive", "--log=" + log, "-o", output,
		byRows(fmt.Sprintf(`4) test -e %[1]s || { touch %[1]s; sleep 60; }; echo 1;; *) echo 2;;`, stuck))}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		for _, err := os.Stat(stuck); err != nil && ctx.Err() == nil; _, err = os.Stat(stuck) {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	got := invoke(ctx, Tool{}, tiledRows, args...)
	assert.Equal(t, statusInterrupted, got.status)
	assert.Contains(t, got.stderr, "best so far, at 2: --set=rows=1")
	assert.Len(t, loggedTrials(t, log), 3)
	assert.NoFileExists(t, output)

	assert.Contains(t, invoke(t.Context(), Tool{}, strings.Replace(tiledRows, "<1, 6>", "<1, 7>", 1), args...).stderr, "from another schedule")
	assert.Contains(t, invoke(t.Context(), Tool{}, tiledRows, args...).stderr, "best: 1: rows=4")
	assert.Len(t, loggedTrials(t, log), 6)
}

func TestShardsMerge(t *testing.T) {
	all := filepath.Join(t.TempDir(), "all")
	score := byRows(`5) echo 1;; *) echo 2;;`)
	merge := []string{"tune", "-", score, "--trials=0", "--log=" + all}
	for k := 1; k <= 3; k++ {
		log := filepath.Join(t.TempDir(), "log")
		require.Zero(t, invoke(t.Context(), Tool{}, tiledRows, "tune", "-", score, fmt.Sprintf("--shard=%d/3", k), "--log="+log).status)
		assert.Len(t, loggedTrials(t, log), 2)
		merge = append(merge, "--log="+log)
	}
	assert.Contains(t, invoke(t.Context(), Tool{}, tiledRows, merge...).stdout, "// Tuned: rows=5\n")
	assert.Len(t, statuses(t, all, "rows"), 6)
}

func TestRetuneStartsFromTheDefaultAndReplays(t *testing.T) {
	testenv.CC(t)
	kernels := doubling + strings.ReplaceAll(strings.ReplaceAll(doubling, "?", "33"), "@double", "@other")
	log := filepath.Join(t.TempDir(), "log")
	best := filepath.Join(t.TempDir(), "best.mlir")
	got := invoke(t.Context(), Tool{}, kernels, "tune", "-", "--schedule=cpu", "--retune", "--trials=3", "--time=1ms", "--log="+log, "-o",
		best)
	require.Zero(t, got.status, got.stderr)
	assert.Contains(t, got.stderr, "the default")
	assert.NotContains(t, testenv.ReadFile(t, best), "transform.tune")

	scheduled := func(args ...string) string {
		got := invoke(t.Context(), Tool{}, kernels, append(args, "-")...)
		require.Zero(t, got.status, got.stderr)
		return got.stdout
	}
	first := []string{"--schedule=cpu"}
	chosen := []string{"--schedule=cpu"}
	for name, value := range loggedTrials(t, log)[0].Choices {
		first = append(first, "--set="+name+"="+value)
	}
	assert.Equal(t, scheduled("--schedule=cpu"), scheduled(first...))
	heading, _, _ := strings.Cut(testenv.ReadFile(t, best), "\n")
	for _, setting := range strings.Fields(heading)[2:] {
		chosen = append(chosen, "--set="+setting)
	}
	assert.Equal(t, scheduled(chosen...), scheduled("--schedule="+best))
}

func TestTuneRefusesWrongFlagsBeforeSearching(t *testing.T) {
	for flags, want := range map[string]string{
		"--count --list":           "--count cannot go with --list",
		"--count --log=x":          "--log is for a search",
		"--shard=5/4":              "--shard is K/N",
		"--search=genetic":         "--search is model, random or exhaustive",
		"--solver=yices":           "--solver is builtin, z3 or cvc5",
		"--budget=0s":              "must be positive",
		"--log=x -o ./x":           "would be overwritten",
		"-o no/such/folder/x.mlir": "there is no folder no/such/folder",
		"--no-check":               "--no-check goes with --measure-with",
	} {
		got := invoke(t.Context(), Tool{}, tiledRows, append([]string{"tune", "-"}, strings.Fields(flags)...)...)
		assert.NotZero(t, got.status, flags)
		assert.Contains(t, got.stderr, want)
	}
}

func TestProgressBar(t *testing.T) {
	bar := progressBar{tuning: &tuning{flags: &tuneFlags{}}}
	bar.results.Timed = true
	bar.results.Flops = 2e8
	progress := tune.Progress{Done: 25, Total: 100, Failed: 2, Best: &tune.Trial{Trial: triallog.Trial{Score: 0.004}}}
	assert.Equal(t, "[####------------] 9s, 25/100 trials, best 4 ms (50.0 GFLOP/s), 2 failed", bar.line(progress, 9*time.Second))
	bar.flags.budget = 12 * time.Second
	assert.Contains(t, bar.line(progress, 9*time.Second), "[############----] 9s, 25 trials")
}
