// Package cluster runs the tuner as a process: killed, and under the scripts in examples/cluster.
package cluster

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/interp/cli"
)

const program = "tinytile-interp"

// TestMain lets the test binary stand in for the product, which saves linking it.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == program {
		cli.Main()
	}
	os.Exit(m.Run())
}

// workplace puts the product on the PATH, and moves to a new folder that holds the example. It returns the examples' folder.
func workplace(t *testing.T) string {
	examples, err := filepath.Abs("../../examples")
	require.NoError(t, err)
	self, err := os.Executable()
	require.NoError(t, err)
	folder := t.TempDir()
	require.NoError(t, os.Symlink(self, filepath.Join(folder, program)))
	require.NoError(t, os.Symlink(filepath.Join(examples, "tune_matmul.mlir"), filepath.Join(folder, "my kernel.mlir")))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Chdir(folder)
	return examples
}

func optIn(t *testing.T) {
	if os.Getenv("TINYTILE_CLUSTER") == "" {
		t.Skip("skipped: set TINYTILE_CLUSTER=1 to run the cluster scripts, with Debian's slurm-wlm, munge and parallel")
	}
	testenv.CC(t)
}

// tried returns the choices on each line of a log, none of which may repeat.
func tried(t *testing.T, path string) map[string]bool {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	choices := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		var trial struct{ Choices json.RawMessage }
		require.NoError(t, json.Unmarshal([]byte(line), &trial))
		require.NotContains(t, choices, string(trial.Choices))
		choices[string(trial.Choices)] = true
	}
	return choices
}

func checkResults(t *testing.T, trials int) {
	assert.Len(t, tried(t, "results/all.jsonl"), trials)
	assert.FileExists(t, "results/report.html")
	assert.Contains(t, testenv.Output(t, "", program, "bench", "--time=1ms", "results/best.mlir"), "GFLOP/s")
}

func TestAKilledSearchLosesOneTrial(t *testing.T) {
	workplace(t)
	t.Setenv("TMPDIR", t.TempDir())
	args := []string{"tune", "my kernel.mlir", "--trials=6", "--log=log", "--no-check",
		`--measure-with=echo >>calls; if [ $(wc -l <calls) -eq 4 ]; then kill -9 $PPID; fi; cksum <$1`}
	require.ErrorContains(t, exec.Command(program, args...).Run(), "killed")
	before := tried(t, "log")
	require.Len(t, before, 3)
	assert.Contains(t, testenv.Output(t, "", program, args...), "// Tuned: ")
	assert.Len(t, tried(t, "log"), 6)
	assert.Subset(t, tried(t, "log"), before)
}

func TestGNUParallel(t *testing.T) {
	optIn(t)
	testenv.Program(t, "parallel")
	script := filepath.Join(workplace(t), "cluster/tune-parallel.sh")
	t.Setenv("PARALLEL", "--jobs 2")
	t.Setenv("PARALLEL_HOME", t.TempDir())
	testenv.Output(t, "", script, "3", "results", "--trials=2", "--time=1ms", "my kernel.mlir")
	checkResults(t, 6)
	testenv.Output(t, "", script, "3", "results", "--trials=3", "--time=1ms", "my kernel.mlir")
	checkResults(t, 9)
}
