// Package upstream hands what is not built in to LLVM's mlir-opt: passes, the syntax of other dialects, and bytecode.
package upstream

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// Variable is the environment variable that holds the default for --mlir-opt.
const Variable = "TINYTILE_MLIR_OPT"

// Tool is an installed mlir-opt.
type Tool struct {
	ctx  context.Context
	path string
	// stdout and stderr get what its passes print beside the module and their diagnostics.
	stdout, stderr io.Writer
	anchors        sync.Map // From a pipeline to the op that it turned out to need.
}

// New returns the program at path, which is stopped when ctx ends.
func New(ctx context.Context, path string, stdout, stderr io.Writer) *Tool {
	return &Tool{ctx: ctx, path: path, stdout: stdout, stderr: stderr}
}

// Run runs the program with these arguments. A failure of its own is an *exec.ExitError.
func (t *Tool) Run(args []string, input string, stdout, stderr io.Writer) error {
	cmd := exec.CommandContext(t.ctx, t.path, args...)
	// Looking up the names for a backtrace takes seconds, and it is not shown. A wrapper of this program must not hand over again.
	cmd.Env = append(cmd.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", Variable+"=")
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	err := cmd.Run()
	if t.ctx.Err() != nil {
		return t.ctx.Err()
	}
	return err
}

// filter runs the program on IR that may hold ops of any dialect.
func (t *Tool) filter(input string, args ...string) (output, messages string, err error) {
	var stdout, stderr bytes.Buffer
	err = t.Run(append([]string{"--allow-unregistered-dialect", "--mlir-print-op-on-diagnostic=false"}, args...), input, &stdout, &stderr)
	return stdout.String(), stderr.String(), err
}
