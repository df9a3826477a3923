package frontend

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// exampleFiles has NumPy write the inputs and the result of an example.
func exampleFiles(t *testing.T, name string) (example, stem string) {
	t.Helper()
	stem = filepath.Join(t.TempDir(), name)
	testenv.Output(t, "", testenv.NumPy(t), "-B", "Inputs/examples_reference.py", name, stem)
	return "../../examples/" + name + ".mlir", stem
}

// requireOpenBLAS skips the test unless the C compiler finds the library.
func requireOpenBLAS(t *testing.T) {
	t.Helper()
	if path := testenv.Output(t, "", testenv.CC(t), "-print-file-name=libopenblas.so"); !filepath.IsAbs(path) {
		testenv.Missing(t, "OpenBLAS")
	}
}

func TestExamplesComputeWhatNumPyDoes(t *testing.T) {
	testenv.CC(t)
	for name, outputs := range map[string]int{"convnet": 1, "classifier_head": 1, "gemm_loops": 3} {
		t.Run(name, func(t *testing.T) {
			example, stem := exampleFiles(t, name)
			for _, how := range []string{"--engine=native", "--no-schedule", "--schedule=cpu"} {
				requireResult(t, testenv.ReadFile(t, example), stem, outputs, how)
			}
			scheduled := tool(t, "", example)
			assert.Contains(t, scheduled, "scf.forall")
			assert.Contains(t, scheduled, "vector.")
			assert.NotRegexp(t, `tosa\.|tensor<|affine\.for|linalg\.(conv|.*matmul)`, scheduled)
		})
	}
}

func TestGemmExampleCallsTheLibrary(t *testing.T) {
	requireOpenBLAS(t)
	example, stem := exampleFiles(t, "gemm_loops")
	assert.Contains(t, tool(t, "", example, "--entry=with_cblas"), "call @cblas_sgemm")
	requireResult(t, testenv.ReadFile(t, example), stem, 3, "--entry=with_cblas", "--link=openblas")
}

// runnerPrints runs @main in mlir-runner, and returns the numbers that it prints.
func runnerPrints(t *testing.T, module string, libraries ...string) (numbers []float64) {
	t.Helper()
	runner, err := filepath.EvalSymlinks(testenv.MLIRRunner(t))
	require.NoError(t, err)
	utilities, _ := filepath.Glob(filepath.Join(runner, "../../lib/libmlir_c_runner_utils.*"))
	if len(utilities) == 0 {
		testenv.Missing(t, "mlir-runner's library")
	}
	args := []string{"--entry-point-result=void"}
	for _, library := range append(libraries, utilities[0]) {
		args = append(args, "--shared-libs="+library)
	}
	for _, word := range regexp.MustCompile(`[^\s(),]+`).FindAllString(testenv.Output(t, module, runner, args...), -1) {
		number, err := strconv.ParseFloat(word, 64)
		require.NoError(t, err)
		numbers = append(numbers, number)
	}
	return numbers
}

func TestNetworkExampleRunsInMLIRRunner(t *testing.T) {
	example, stem := exampleFiles(t, "convnet")
	lowered := tool(t, "", example, "--entry=to_llvm")
	assert.Contains(t, lowered, "llvm.call @free")
	got := runnerPrints(t, lowered)
	want := readArray(t, stem+".waves.npy")
	require.Len(t, got, want.Len())
	for i := range got {
		assert.InDelta(t, want.Float(i), got[i], 1e-5, fmt.Sprint("score ", i))
	}
}
