package tests

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/command"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/internal/tool/lit/littest"
)

var update = flag.Bool("update", false, "rewrite the golden files that differ")

func TestRegression(t *testing.T) {
	littest.Run(t, ".", lit.Options{Tool: command.Tool{}.Run, Update: *update})
}

// The suite of the example library passes, and leaves nothing of it untried.
func TestBLASLibrary(t *testing.T) {
	counts := filepath.Join(t.TempDir(), "blas.info")
	for _, args := range [][]string{
		{"lint", "../examples/blas/lib"},
		{"test", "--require-checks", "--coverage=" + counts, "../examples/blas"},
	} {
		var out, messages strings.Builder
		require.Zero(t, command.Tool{}.Run(t.Context(), args, strings.NewReader(""), &out, &messages), "%s%s", &out, &messages)
		assert.Empty(t, messages.String())
	}
	lcov, err := os.ReadFile(counts)
	require.NoError(t, err)
	assert.Contains(t, string(lcov), ",goto_gemm\n")
	assert.NotRegexp(t, `(?m)^(DA|BRDA):.*,0$`, string(lcov))
}
