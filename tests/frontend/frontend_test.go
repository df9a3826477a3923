// Package frontend tests the values of what comes from front ends: TOSA and loop nests.
package frontend

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/command"
	"github.com/tinytile/tinytile/payload"
)

// tool runs the product in process, and returns what it prints.
func tool(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, command.Tool{}.Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr), "%v\n%s\n%s", args, &stderr, stdin)
	return stdout.String()
}

func readArray(t *testing.T, path string) *array.Array {
	t.Helper()
	a, err := array.ParseNPY([]byte(testenv.ReadFile(t, path)))
	require.NoError(t, err)
	return a
}

// requireResult runs a module on the inputs STEM.in.*.npy, and holds the last of its outputs to STEM.want.npy.
func requireResult(t *testing.T, module, stem string, outputs int, flags ...string) {
	t.Helper()
	inputs, err := filepath.Glob(stem + ".in.*.npy")
	require.NoError(t, err)
	args := append([]string{"run", "-"}, flags...)
	for _, input := range inputs {
		args = append(args, "--input", input)
	}
	folder := t.TempDir()
	last := ""
	for i := range outputs {
		last = filepath.Join(folder, fmt.Sprint(i, ".npy"))
		args = append(args, "--output", last)
	}
	tool(t, module, args...)
	requireClose(t, stem+".want.npy", last, strings.Join(flags, " "))
}

// requireClose compares two .npy files: integers exactly, and floats up to rounding.
func requireClose(t *testing.T, wantPath, gotPath, how string) {
	t.Helper()
	want := readArray(t, wantPath)
	got := readArray(t, gotPath)
	require.Equal(t, want.Type(), got.Type(), how)
	tolerance := 1e-4
	if want.Elem == payload.F16 {
		tolerance = 2e-3
	}
	for i := range want.Len() {
		switch {
		case !want.Elem.IsFloat():
			require.Equal(t, want.Int(i), got.Int(i), "%s: element %d", how, i)
		case math.IsNaN(want.Float(i)):
			require.True(t, math.IsNaN(got.Float(i)), "%s: element %d is %v, not NaN", how, i, got.Float(i))
		default:
			require.InDelta(t, want.Float(i), got.Float(i), tolerance*(1+math.Abs(want.Float(i))), "%s: element %d", how, i)
		}
	}
}
