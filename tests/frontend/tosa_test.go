package frontend

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// eachTosaOp runs a test for each line of the table. Its files all start with stem.
func eachTosaOp(t *testing.T, test func(t *testing.T, stem string)) {
	const table = "Inputs/tosa_ops.txt"
	folder := t.TempDir()
	testenv.Output(t, "", testenv.NumPy(t), "Inputs/tosa_reference.py", table, folder)
	for i, line := range strings.Split(testenv.ReadFile(t, table), "\n") {
		if line != "" && line[0] != '#' {
			t.Run(fmt.Sprintf("%s_line_%d", strings.Fields(line)[0], i+1), func(t *testing.T) {
				t.Parallel()
				test(t, filepath.Join(folder, fmt.Sprint(i+1)))
			})
		}
	}
}

func TestTosaOpsComputeWhatNumPyDoes(t *testing.T) {
	testenv.CC(t)
	eachTosaOp(t, func(t *testing.T, stem string) {
		module := testenv.ReadFile(t, stem+".mlir")
		requireResult(t, module, stem, 1, "--engine=eval")
		requireResult(t, tool(t, module, "opt", "-", "--tosa-to-linalg-pipeline"), stem, 1, "--engine=eval")
		requireResult(t, module, stem, 1, "--schedule=cpu")
	})
}

func TestTosaOpsPrintAsUpstreamDoes(t *testing.T) {
	mlirOpt := testenv.MLIROpt(t)
	eachTosaOp(t, func(t *testing.T, stem string) {
		generic := testenv.Output(t, "", mlirOpt, stem+".mlir", "--mlir-print-op-generic")
		require.Equal(t, generic, tool(t, "", "opt", stem+".mlir", "--mlir-print-op-generic"))
		require.Equal(t, testenv.Output(t, generic, mlirOpt), tool(t, generic, "opt", "-"))
	})
}
