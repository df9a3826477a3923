// Package released holds the product to what users wrote and stored with its first release.
// The files in Inputs are theirs: a change that needs one of them edited breaks a promise.
package released

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/command"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/internal/tool/lit/littest"
)

const (
	stored = "Inputs/stored/"
	kernel = stored + "kernel.mlir"
)

// tool runs the product in process, and returns what it prints on each stream.
func tool(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, messages bytes.Buffer
	status := command.Tool{}.Run(t.Context(), args, strings.NewReader(""), &out, &messages)
	require.Zero(t, status, messages.String())
	return out.String(), messages.String()
}

func TestEveryNameRemains(t *testing.T) {
	names := map[string]bool{}
	collect := func(kind, pattern, text string) {
		for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
			names[kind+" "+match[1]] = true
		}
	}
	const flag = `^  (?:-\w, )?(--[\w-]+)`
	help, _ := tool(t, "--help")
	collect("flag main", flag, help)
	for _, name := range []string{"opt", "run", "bench", "build", "tune", "test", "ops", "schedules"} {
		help, _ = tool(t, name, "--help")
		collect("flag "+name, flag, help)
	}
	ops, _ := tool(t, "ops")
	collect("op", `^  (--[\w-]+|\w+\.[\w.]+)`, ops)
	sequences, _ := tool(t, "schedules")
	collect("sequence", `^  (@\w+)`, sequences)
	collect("go", `^(.+)$`, testenv.ReadFile(t, "../api.txt"))

	var lost []string
	for name := range strings.SplitSeq(strings.TrimSpace(testenv.ReadFile(t, "Inputs/names.txt")), "\n") {
		if !names[name] {
			lost = append(lost, name)
		}
	}
	assert.Empty(t, lost)
}

func TestLibraryPassesItsSuite(t *testing.T) {
	littest.Run(t, "Inputs/blas/tests", lit.Options{Tool: command.Tool{}.Run})
}

func TestExtensionBuildsAndRuns(t *testing.T) {
	var stdout, stderr bytes.Buffer
	extension := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "run", ".", "--check", "kernel.mlir")
	extension.Dir = "Inputs/extension"
	extension.Stdout = &stdout
	extension.Stderr = &stderr
	require.NoError(t, extension.Run(), stderr.String())
	assert.Contains(t, stderr.String(), "checked:")
	assert.Contains(t, stdout.String(), "vector<")
}

func TestStoredSchedulesReplay(t *testing.T) {
	everyKnob := strings.Fields(`--schedule=cpu --set=query_block=96 --set=key_block=128 --set=streamed_rows=8 --set=streams=8
		--set=panel_rows=256 --set=panel_vectors=4 --set=panels_per_l2=4 --set=blocks_per_l1=4 --set=blocks_per_l2=2`)
	for name, flags := range map[string][]string{
		"a tuned schedule":             {"--schedule=" + stored + "choices.tuned.mlir"},
		"the tuned stock schedule":     {"--schedule=" + stored + "cpu.tuned.mlir"},
		"a copy of the stock schedule": {"--schedule=" + stored + "cpu.copy.mlir", "--entry=cpu"},
		"the stock schedule's knobs":   everyKnob,
	} {
		t.Run(name, func(t *testing.T) {
			_, messages := tool(t, append(flags, "--check", kernel)...)
			assert.Contains(t, messages, "checked:")
		})
	}
}

func TestLogsResume(t *testing.T) {
	testenv.CC(t)
	for name, flags := range map[string][]string{
		"choices.jsonl": {"--schedule=" + stored + "choices.mlir"},
		"cpu.jsonl":     {"--schedule=cpu", "--retune"},
	} {
		t.Run(name, func(t *testing.T) {
			fourTrials := testenv.ReadFile(t, stored+name)
			log := filepath.Join(t.TempDir(), name)
			require.NoError(t, os.WriteFile(log, []byte(fourTrials), 0o600))
			_, messages := tool(t, append([]string{"tune", "--threads=1", "--log=" + log, "--trials=5", kernel}, flags...)...)
			assert.Equal(t, name == "cpu.jsonl", strings.Contains(messages, "the search goes on with that release's stock sequences"),
				"only a log of the stock schedule needs the frozen sequences")
			added, kept := strings.CutPrefix(testenv.ReadFile(t, log), fourTrials)
			assert.True(t, kept)
			assert.Equal(t, 1, strings.Count(added, "\n"), "the four stored trials count towards the five")
		})
	}
}

func TestCSignaturesStay(t *testing.T) {
	testenv.CC(t)
	folder := t.TempDir()
	tool(t, "build", "--schedule=cpu", "-o", filepath.Join(folder, "k.so"), kernel)
	assert.Contains(t, testenv.ReadFile(t, filepath.Join(folder, "k.h")),
		"void dense(const float* arg0, const float* arg1, const float* arg2, float* result0, int64_t arg0_size0, int64_t arg2_size0);")
}
