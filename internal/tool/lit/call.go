package lit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/internal/tool/lit/filecheck"
)

// A call is one command, ready to run.
type call struct {
	*shell
	ctx            context.Context
	args           []string
	env            []string
	stdin          io.Reader
	stdout, stderr io.Writer
	crashed        bool
}

// statusBug is the tool's exit status for an internal error.
const statusBug = 3

func (sh *shell) isTool(name string) bool {
	return name == "tinytile-interp" || name == "mlir-opt" || name != "" && name == sh.opts.ToolName
}

// isCheck reports whether a command judges something. A program from PATH does if it ends
// its pipeline, where its status is all that it can be there for.
func (sh *shell) isCheck(words []word, endsPipeline bool) bool {
	name := words[0].text
	if sh.isTool(name) {
		return hasFlag(words, "verify-diagnostics") || hasFlag(words, "check")
	}
	switch name {
	case "FileCheck", "filecheck", "golden", "diff", "grep", "count", "not", "test":
		return true
	case "sed", "sort", "head", "tail", "tee", "wc", "tr", "cut", "printf", "mv", "ln", "ls", "chmod", "cd", "export":
		return false
	}
	return endsPipeline && builtin(name) == nil
}

func hasFlag(words []word, name string) bool {
	return slices.ContainsFunc(words, func(w word) bool {
		flag, value, _ := strings.Cut(strings.TrimLeft(w.text, "-"), "=")
		return strings.HasPrefix(w.text, "-") && flag == name && value != "false"
	})
}

func (c *call) run() (status int, err error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	switch name := c.args[0]; {
	case name == "cd" || name == "export":
		return 0, fmt.Errorf("error: %s is not supported, since tests share one process; name files with %%S and %%t", name)
	case name == "not":
		return c.not()
	case name == "env" && len(c.args) > 1 && !strings.HasPrefix(c.args[1], "-"):
		for c.args = c.args[1:]; len(c.args) > 1 && strings.Contains(c.args[0], "="); c.args = c.args[1:] {
			c.env = append(c.env, c.args[0])
		}
		return c.run()
	case name == "FileCheck" || name == "filecheck":
		return c.fileCheck()
	case c.isTool(name):
		return c.tool()
	}
	if run := builtin(c.args[0]); run != nil {
		if status, err := run(c); !errors.Is(err, errNotBuiltIn) {
			return status, err
		}
	}
	return c.program()
}

// not succeeds if its command fails in an orderly way, or with --crash if it crashes.
func (c *call) not() (int, error) {
	c.args = c.args[1:]
	wantCrash := len(c.args) > 0 && c.args[0] == "--crash"
	if wantCrash {
		c.args = c.args[1:]
	}
	if len(c.args) == 0 {
		return 0, errors.New("error: not needs a command")
	}
	name := c.args[0]
	update := c.update
	c.update = false
	status, err := c.run()
	c.update = update
	switch {
	case err != nil:
		return 0, err
	case status == 0:
		fmt.Fprintf(c.stderr, "error: %s should fail here, but succeeded\n", name)
	case c.crashed && !wantCrash:
		fmt.Fprintf(c.stderr, "error: %s should fail here with an error, but crashed\n", name)
	case !c.crashed && wantCrash:
		fmt.Fprintf(c.stderr, "error: %s should crash here, but ended with status %d\n", name, status)
	default:
		return 0, nil
	}
	return 1, nil
}

func (c *call) fileCheck() (int, error) {
	err := filecheck.Run(c.args[1:], c.stdin)
	if mismatch, ok := errors.AsType[*filecheck.Mismatch](err); ok {
		fmt.Fprintln(c.stderr, mismatch)
		return 1, nil
	}
	return 0, err
}

func (c *call) tool() (int, error) {
	if len(c.env) > 0 {
		return 0, fmt.Errorf("error: env cannot set %s for %s, which runs in the test runner's process", c.env[0], c.args[0])
	}
	args := c.args[1:]
	if c.args[0] == "mlir-opt" {
		args = append([]string{"opt"}, args...)
	}
	done := make(chan int, 1)
	go func() {
		defer func() {
			if failure := recover(); failure != nil {
				fmt.Fprintf(c.stderr, "internal error: %v\n%s", failure, debug.Stack())
				done <- statusBug
			}
		}()
		done <- c.opts.Tool(c.ctx, args, c.stdin, c.stdout, c.stderr)
	}()
	select {
	case status := <-done:
		c.crashed = status == statusBug
		return status, c.ctx.Err()
	case <-c.ctx.Done(): // A goroutine cannot be killed, so one that ignores ctx is left behind.
		return 0, c.ctx.Err()
	}
}

func (c *call) program() (int, error) {
	cmd := exec.CommandContext(c.ctx, c.opts.findProgram(c.args[0]), c.args[1:]...)
	cmd.Stdin = c.stdin
	cmd.Stdout = c.stdout
	cmd.Stderr = c.stderr
	cmd.Env = append(os.Environ(), c.env...)
	cmd.WaitDelay = time.Second // For a child of the program that holds its output open.
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || c.ctx.Err() != nil:
		return 0, c.ctx.Err()
	case exited:
		c.crashed = exit.ExitCode() < 0
		if c.crashed {
			fmt.Fprintf(c.stderr, "%s: %v\n", c.args[0], exit)
		}
		return exit.ExitCode(), nil
	case errors.Is(err, exec.ErrNotFound):
		advice := "install it, or add the line REQUIRES: " + c.args[0]
		if near := spell.Nearest(c.args[0], []string{"FileCheck", "mlir-opt", "tinytile-interp", "golden"}); near != "" {
			advice = "did you mean " + near + "?"
		}
		return 0, fmt.Errorf("error: there is no program %s on PATH; %s", c.args[0], advice)
	}
	return 0, fmt.Errorf("error: cannot run %s: %w", c.args[0], err)
}
