package tune

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/child"
	"github.com/tinytile/tinytile/internal/tool/check"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Command scores a candidate by what a shell command prints for it.
type Command struct {
	Subject
	Line string
	// Check has each candidate's results compared first, as by --check.
	Check bool
	// Warn is told, once, that a kernel could not be compared.
	Warn   func(*payload.Diagnostic)
	warned bool
}

// Method describes the scores for the log. It leaves the command out, whose paths and hosts may differ between shards.
func (c *Command) Method() string { return "command" }

// Candidate is a Scorer. The code is the scheduled payload.
func (c *Command) Candidate(ctx context.Context, p space.Point, limit time.Duration) (*Candidate, error) {
	program := c.program(p)
	var checker *check.Checker
	var observers []interp.Observer
	checking, stopChecking := context.WithCancel(context.WithoutCancel(ctx))
	if c.Check {
		checker = check.New(checking, program, interp.Options{AllowUnsafe: c.AllowUnsafe})
		observers = append(observers, checker.Observer())
	}
	if err := c.apply(ctx, program, limit, observers...); err != nil {
		stopChecking()
		return nil, err
	}
	scheduled := grammar.Text(program.Payload, grammar.PrintOptions{})
	return &Candidate{Code: digest(scheduled), Measure: func(ctx context.Context) (score float64, err error) {
		if checker != nil {
			if err := stage(ctx, limit, "checking", triallog.WrongResult, func(ctx context.Context) error {
				defer context.AfterFunc(ctx, stopChecking)()
				return c.check(checker, p)
			}); err != nil {
				return 0, err
			}
			checker = nil
		}
		return c.run(ctx, p, scheduled, limit)
	}}, nil
}

func (c *Command) check(checker *check.Checker, p space.Point) error {
	c.Space.Select(payload.NewRewriter(c.Program.Context), p) // On a difference, the checker runs the schedule again.
	report, err := checker.Finish()
	if len(report.Unchecked) > 0 && !c.warned && err == nil {
		c.Warn(report.Unchecked[0])
		c.warned = true
	}
	return err
}

func (c *Command) run(ctx context.Context, p space.Point, scheduled string, limit time.Duration) (score float64, err error) {
	folder, err := os.MkdirTemp("", "tinytile-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "candidate.mlir")
	choices, err := json.Marshal(triallog.Choices(c.Space.Labels(p)))
	if err = errors.Join(err, os.WriteFile(path, []byte(scheduled), 0o600)); err != nil {
		return 0, err
	}
	var output, messages bytes.Buffer
	var command *exec.Cmd
	err = stage(ctx, limit, "the command", triallog.CommandFailed, func(ctx context.Context) error {
		line := c.Line
		if !strings.Contains(line, "$1") && !strings.Contains(line, "${1") {
			line = strings.TrimSpace(line) + ` "$1"`
		}
		command = exec.CommandContext(ctx, "sh", "-c", line, "sh", path)
		command.Stdout = &output
		command.Stderr = &messages
		command.Env = append(os.Environ(), "TINYTILE_CHOICES="+string(choices))
		command.WaitDelay = time.Second
		if err := child.Run(command, folder); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return fmt.Errorf("the command failed (%w): %s", err, lastLine(messages.String()))
		}
		first, _, _ := strings.Cut(lastLine(output.String()), " ")
		if score, err = strconv.ParseFloat(first, 64); err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
			return fmt.Errorf("the last line that the command prints must start with a number, but is %q", lastLine(output.String()))
		}
		return nil
	})
	const cannotRun, notFound = 126, 127
	if err == nil {
		return score, nil
	} else if status := command.ProcessState.ExitCode(); status == cannotRun || status == notFound {
		return 0, fmt.Errorf("--measure-with cannot be run: %s", lastLine(messages.String()))
	}
	return 0, err
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.Join(strings.Fields(text[strings.LastIndexByte(text, '\n')+1:]), " ")
}
