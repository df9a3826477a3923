package command

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

func TestAGPUTargetSaysWhatIsMissing(t *testing.T) {
	testenv.OpenCL(t)
	empty := t.TempDir()
	for _, c := range []struct{ variable, value, command, want string }{
		{"OCL_ICD_VENDORS", empty, "run --target=opencl", "error: there is no OpenCL device"},
		{"OCL_ICD_VENDORS", empty, "--check --target=opencl", "error: there is no OpenCL device"},
		{"TINYTILE_OPENCL_DEVICE", "abacus", "bench --target=opencl", `error: no OpenCL device has "abacus" in its name`},
		{"NVCC", filepath.Join(empty, "nvcc"), "run --target=cuda", "error: --target=cuda needs the CUDA toolkit"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			var out, messages strings.Builder
			args := append(strings.Fields(c.command), "../../../examples/gpu_matmul.mlir")
			assert.Equal(t, 1, Tool{}.Run(t.Context(), args, strings.NewReader(""), &out, &messages))
			assert.Contains(t, messages.String(), c.want)
		})
	}
}
