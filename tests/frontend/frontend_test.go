// Package frontend tests the values of what comes from front ends: TOSA and loop nests.
package frontend

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/array"
	"github.com/tinytile/tinytile/internal/command"
	"github.com/tinytile/tinytile/payload"
)

// tool runs the product in process, and returns what it prints.
func tool(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, command.Tool{}.Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr), "%v\n%s\n%s", args, &stderr, stdin)
	return stdout.String()
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func readArray(t *testing.T, path string) *array.Array {
	t.Helper()
	a, err := array.ParseNPY([]byte(readText(t, path)))
	require.NoError(t, err)
	return a
}

// requireClose compares two .npy files: integers exactly, and floats up to rounding.
func requireClose(t *testing.T, wantPath, gotPath, how string) {
	t.Helper()
	want, got := readArray(t, wantPath), readArray(t, gotPath)
	require.Equal(t, want.Type(), got.Type(), how)
	tolerance := 1e-4
	if want.Elem == payload.F16 {
		tolerance = 2e-3
	}
	for i := range want.Len() {
		if want.Elem.IsFloat() && !math.IsNaN(want.Float(i)) {
			require.InDelta(t, want.Float(i), got.Float(i), tolerance*(1+math.Abs(want.Float(i))), "%s: element %d", how, i)
		} else if want.Elem.IsFloat() {
			require.True(t, math.IsNaN(got.Float(i)), "%s: element %d is %v, not NaN", how, i, got.Float(i))
		} else {
			require.Equal(t, want.Int(i), got.Int(i), "%s: element %d", how, i)
		}
	}
}
