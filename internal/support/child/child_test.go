package child

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKilledParentTakesItsGrandchildrenAndScratchAlong(t *testing.T) {
	if scratch := os.Getenv("CHILD_TEST_SCRATCH"); scratch != "" {
		command := exec.CommandContext(t.Context(), "/bin/sh", "-c", "sleep 3600 & echo started; wait")
		command.Stdout = os.Stdout
		t.Fatal("the parent was not killed:", Run(command, scratch))
	}
	scratch := filepath.Join(t.TempDir(), "scratch")
	require.NoError(t, os.Mkdir(scratch, 0o700))
	parent := exec.Command(os.Args[0], "-test.run="+t.Name())
	parent.Env = append(os.Environ(), "CHILD_TEST_SCRATCH="+scratch)
	pipe, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	output := bufio.NewReader(pipe)
	line, err := output.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "started\n", line)
	require.NoError(t, parent.Process.Kill())

	_, err = io.ReadAll(output) // It ends only once sleep, which holds the pipe too, has gone.
	require.NoError(t, err)
	require.Error(t, parent.Wait())
	assert.Eventually(t, func() bool {
		_, err := os.Stat(scratch)
		return os.IsNotExist(err)
	}, time.Minute, 10*time.Millisecond)
}

func TestScratchStaysAfterAnOrderlyEnd(t *testing.T) {
	scratch := t.TempDir()
	require.EqualError(t, Run(exec.CommandContext(t.Context(), "/bin/sh", "-c", "exit 7"), scratch), "exit status 7")
	assert.DirExists(t, scratch)
}
