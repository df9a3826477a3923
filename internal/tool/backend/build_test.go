package backend_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/command"
)

// Both products accumulate into the argument, which bufferization therefore wants to write.
const cube = `!t = tensor<200x200xf32>
func.func @cube(%x: !t) -> !t {
  %square = linalg.matmul ins(%x, %x : !t, !t) outs(%x : !t) -> !t
  %cube = linalg.matmul ins(%square, %x : !t, !t) outs(%x : !t) -> !t
  return %cube : !t
}`

func TestBuiltKernelIsReentrantLeaksNothingAndKeepsItsInputs(t *testing.T) {
	compiler := testenv.CC(t)
	folder := t.TempDir()
	args := []string{"build", "--schedule=cpu", "--threads=2", "-o", filepath.Join(folder, "kernel.c"), "-"}
	require.Zero(t, command.Tool{}.Run(t.Context(), args, strings.NewReader(cube), os.Stdout, os.Stderr))
	caller := filepath.Join(folder, "caller")
	testenv.Output(t, "", compiler, "-O1", "-w", "-I", folder, "testdata/caller.c", "-o", caller, "-pthread", "-lm")
	assert.Equal(t, "allocates yes; 0 leaked, 0 wrong, 0 inputs overwritten\n", testenv.Output(t, "", caller))
}

const sums = `func.func @sums(%x: memref<2xf32>) -> memref<2xf32> {
  %last = affine.for %i = 0 to 100 iter_args(%old = %x) -> memref<2xf32> {
    %new = memref.alloc() : memref<2xf32>
    linalg.add ins(%old, %x : memref<2xf32>, memref<2xf32>) outs(%new : memref<2xf32>)
    affine.yield %new : memref<2xf32>
  }
  return %last : memref<2xf32>
}`

func TestLoopFreesTheBuffersOfEarlierIterations(t *testing.T) {
	compiler := testenv.CC(t)
	folder := t.TempDir()
	args := []string{"build", "-o", filepath.Join(folder, "kernel.c"), "-"}
	require.Zero(t, command.Tool{}.Run(t.Context(), args, strings.NewReader(sums), os.Stdout, os.Stderr))
	caller := filepath.Join(folder, "caller")
	testenv.Output(t, "", compiler, "-O1", "-w", "-I", folder, "testdata/peak_memory.c", "-o", caller, "-lm")
	assert.Equal(t, "101 202; at most 2 buffers, 0 leaked\n", testenv.Output(t, "", caller))
}
