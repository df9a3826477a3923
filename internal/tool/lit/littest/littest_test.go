package littest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/lit"
)

func TestEachFileRuns(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.mlir", "b.mlir"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("// RUN: not mlir-opt\n"), 0o644))
	}
	var calls atomic.Int32
	t.Run("suite", func(t *testing.T) {
		Run(t, dir, lit.Options{Tool: func(context.Context, []string, io.Reader, io.Writer, io.Writer) int {
			calls.Add(1)
			return 1
		}})
	})
	assert.EqualValues(t, 2, calls.Load())
}
