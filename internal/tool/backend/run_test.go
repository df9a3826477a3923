package backend

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func TestKernelEndsOnceNobodyListens(t *testing.T) {
	testenv.CC(t)
	const waitsForever = `func.func private @pause()
		func.func @f() { call @pause() : () -> ()
		return }`
	p, err := interp.Load(interp.NewContext(), payload.NewSource("kernel.mlir", waitsForever), interp.LoadOptions{Optional: true})
	require.NoError(t, err)
	kernel, err := Compile(t.Context(), p.Context, Functions(p.Payload, true)[0], Options{})
	require.NoError(t, err)

	answers, childEnd, err := os.Pipe()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	child := exec.CommandContext(ctx, kernel.program)
	const headerWords = 7
	child.Stdin = bytes.NewReader(make([]byte, 8*headerWords))
	child.ExtraFiles = []*os.File{childEnd}
	require.NoError(t, child.Start())
	require.NoError(t, childEnd.Close())
	require.NoError(t, answers.Close())
	require.EqualError(t, child.Wait(), "exit status 1")
}
