package cli

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test binary is the product too, so that the tests can send it signals.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_PRODUCT") != "" {
		Main()
	}
	os.Exit(m.Run())
}

func product(t *testing.T, path, stdin string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), path, args...)
	command.Env = append(os.Environ(), "BE_THE_PRODUCT=1", "XDG_CACHE_HOME="+t.TempDir())
	command.Stdin = strings.NewReader(stdin)
	return command
}

func interrupt(t *testing.T, command *exec.Cmd) {
	require.NoError(t, command.Process.Signal(os.Interrupt))
	require.Error(t, command.Wait())
	assert.Equal(t, 130, command.ProcessState.ExitCode())
}

func TestCalledAsMLIROptItIsOpt(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	link := filepath.Join(t.TempDir(), "mlir-opt")
	require.NoError(t, os.Symlink(self, link))
	output, err := product(t, link, "%unused = arith.constant 1", "-canonicalize").Output()
	require.NoError(t, err)
	assert.Equal(t, "module {\n}\n\n", string(output))
}

func TestAnInterruptStopsAnEndlessKernel(t *testing.T) {
	const endless = "func.func @f(%x: i32) {\ncf.br ^again\n^again:\nvector.print %x : i32\ncf.br ^again\n}"
	command := product(t, os.Args[0], endless, "run", "--engine=eval", "-")
	printed, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	_, err = bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	interrupt(t, command)
}

func TestAnInterruptLeavesNoCompilerAndNoOutput(t *testing.T) {
	folder := t.TempDir()
	compiler := filepath.Join(folder, "cc")
	started := filepath.Join(folder, "pid")
	output := filepath.Join(t.TempDir(), "kernel.so")
	require.NoError(t, os.WriteFile(compiler, []byte("#!/bin/sh\necho $$ > '"+started+"'\nexec sleep 600\n"), 0o700))
	command := product(t, os.Args[0], "func.func @f() { return }", "build", "-o", output, "-")
	command.Env = append(command.Env, "CC="+compiler)
	require.NoError(t, command.Start())
	var pid int
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(started)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	}, time.Minute, 10*time.Millisecond)

	interrupt(t, command)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
	left, err := os.ReadDir(filepath.Dir(output))
	require.NoError(t, err)
	assert.Empty(t, left)
}
