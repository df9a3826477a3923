package tests

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/command"
)

const convExample = "../examples/conv_relu.mlir"

// tool runs the product in process, and returns what it prints.
func tool(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, command.Tool{}.Run(t.Context(), args, strings.NewReader(""), &stdout, &stderr), stderr.String())
	return stdout.String()
}

func TestConvolutionExampleGivesUpstreamsProgram(t *testing.T) {
	mlirOpt := testenv.MLIROpt(t)
	canonical := func(module string) string {
		text := testenv.Output(t, module, mlirOpt, "--canonicalize", "--cse", "--mlir-print-local-scope")
		return text[strings.Index(text, "func.func"):]
	}
	theirs := testenv.Output(t, "", mlirOpt, convExample, "--transform-interpreter", "--test-transform-dialect-erase-schedule")
	assert.Equal(t, canonical(theirs), canonical(tool(t, "--entry=__transform_main", convExample)))
}

const convInNumPy = `
import sys, numpy as np
mode, folder = sys.argv[1:]
rng = np.random.default_rng(0)
x, w, b = (rng.standard_normal(s, dtype=np.float32) for s in [(2, 5, 12, 8), (8, 3, 3, 32), (32,)])
if mode == "write":
    np.save(folder + "/x.npy", np.asfortranarray(x))
    np.save(folder + "/w.npy", w.astype(">f4"))
    np.save(folder + "/b.npy", b)
else:
    windows = np.lib.stride_tricks.sliding_window_view(x, (3, 3), (1, 2))
    want = np.maximum(np.einsum("nhwcij,cijf->nhwf", windows, w) + b, 0)
    np.testing.assert_allclose(np.load(folder + "/y.npy"), want, rtol=1e-4, atol=1e-4)
    print("equal")
`

func TestConvolutionExampleComputesWhatNumPyDoes(t *testing.T) {
	python := testenv.NumPy(t)
	folder := t.TempDir()
	testenv.CC(t)
	text, err := os.ReadFile(convExample)
	require.NoError(t, err)
	small := strings.NewReplacer("5x82x102x128", "2x5x12x8", "128x3x3x128", "8x3x3x32", "5x80x100x128", "2x3x10x32", "128xf32>", "32xf32>").
		Replace(string(text))
	in := func(name string) string { return filepath.Join(folder, name) }
	require.NoError(t, os.WriteFile(in("small.mlir"), []byte(small), 0o600))
	testenv.Output(t, convInNumPy, python, "-", "write", folder)
	for _, how := range []string{"--engine=native", "--engine=eval", "--no-schedule", "--schedule=cpu"} {
		tool(t, "run", how, in("small.mlir"), "--input", in("x.npy"), "--input", in("w.npy"), "--input", in("b.npy"), "--output", in("y.npy"))
		assert.Equal(t, "equal\n", testenv.Output(t, convInNumPy, python, "-", "compare", folder), how)
		require.NoError(t, os.Remove(in("y.npy")))
	}
}
