// Package command is the command line. Run holds no global state, so tests call it in process.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/support/helptext"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/internal/tool/upstream"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const program = "tinytile-interp"

// The exit statuses.
const (
	statusFault       = 1
	statusUsage       = 2
	statusBug         = 3
	statusInterrupted = 130
)

// A command declares its flags, and returns what to run with the remaining arguments.
type command struct {
	name, operands, summary string
	details                 string // Follows the summary in the command's own help.
	examples                []string
	declare                 func(s *session, flags *pflag.FlagSet) func(args []string) error
	// raw, in place of declare, is for a command that reads its own flags.
	raw func(s *session, args []string) error
}

func subcommands() []*command {
	return []*command{
		&optCommand,
		&runCommand,
		&benchCommand,
		&buildCommand,
		&tuneCommand,
		&lintCommand,
		&lspCommand,
		&testCommand,
		&opsCommand,
		&schedulesCommand,
		&versionCommand,
	}
}

// Tool is the product with its extensions.
type Tool struct {
	Extensions []payload.Extension
	// Name is what the binary is called, which RUN lines may use for it.
	Name string
	// suite is set for the commands of a test.
	suite suiteFlags
}

// session is one run of the tool.
type session struct {
	tool           Tool
	command        *command
	subcommands    []*command
	ctx            context.Context
	ir             *payload.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	sources        map[string]*payload.Source // By path, since a pipe can be read only once.
	// rerun is Tool.Run, which a command cannot name without an initialization cycle.
	rerun func(t Tool, ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int
	// outputs are the files that the command line names for writing.
	outputs []namedFile
	strict  strictness
	// intercept, if set, takes the diagnostics in place of standard error.
	intercept func(*payload.Diagnostic)
	// upstream is the mlir-opt that takes what is not built in, or nil.
	upstream *upstream.Tool
}

// Run runs a command line, without the program's name, and returns the exit status.
func (t Tool) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	s := &session{tool: t, rerun: Tool.Run, subcommands: subcommands(), ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr}
	defer func() {
		if value := recover(); value != nil {
			status = s.finish(&interp.Panic{Value: value, Stack: string(debug.Stack())})
		}
	}()
	s.ir = interp.NewContext(t.Extensions...).WithReporter(s.report)
	chosen := &applyCommand
	args = spelledOut(args)
	for _, c := range s.subcommands {
		if len(args) > 0 && args[0] == c.name {
			chosen = c
			args = args[1:]
			break
		}
	}
	s.command = chosen
	return s.finish(s.dispatch(chosen, args))
}

func (s *session) dispatch(c *command, args []string) error {
	if c.raw != nil {
		return c.raw(s, args)
	}
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	run := c.declare(s, flags)
	help := flags.BoolP("help", "h", false, "show this text")
	if err := flags.Parse(args); err != nil {
		return usagef("%v%s", err, nearestFlag(err, flags))
	}
	if *help {
		return s.printHelp(c, helptext.Flags(flags))
	}
	if err := s.protectFiles(c.name, flags); err != nil {
		return err
	}
	if err := run(flags.Args()); err != nil {
		return err
	}
	return s.strict.failure()
}

func nearestFlag(err error, flags *pflag.FlagSet) string {
	given, unknown := strings.CutPrefix(err.Error(), "unknown flag: --")
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if nearest := spell.Nearest(given, names); unknown && nearest != "" {
		return fmt.Sprintf("; did you mean --%s?", nearest)
	}
	return ""
}

// usageError is a wrong command line.
type usageError struct{ message string }

func (e usageError) Error() string { return e.message }

func usagef(format string, args ...any) error {
	return usageError{message: fmt.Sprintf(format, args...)}
}

// reported is the exit status of a command whose messages are already out.
type reported int

func (r reported) Error() string { return fmt.Sprintf("exit status %d", int(r)) }

func (s *session) finish(err error) int {
	var usage usageError
	var status reported
	var crash *interp.Panic
	switch {
	case err == nil:
		return 0
	case s.ctx.Err() != nil:
		fmt.Fprintln(s.stderr, "interrupted")
		return statusInterrupted
	case errors.As(err, &usage):
		s.report(payload.Errorf(payload.Loc{}, "%s", usage.message).Helpf("see `%s --help`", s.command.invocation()))
		return statusUsage
	case errors.As(err, &crash):
		fmt.Fprintf(s.stderr, "%v\nThis is a bug in %s or an extension, not in your input. TINYTILE_STACK=1 shows where.\n", crash, program)
		if os.Getenv("TINYTILE_STACK") != "" {
			fmt.Fprint(s.stderr, crash.Stack)
		}
		return statusBug
	case errors.As(err, &status):
		return int(status)
	}
	s.report(payload.AsDiagnostic(err, payload.Loc{}))
	return statusFault
}

func (s *session) report(d *payload.Diagnostic) {
	if s.intercept != nil {
		s.intercept(s.strict.judge(d))
		return
	}
	fmt.Fprint(s.stderr, s.strict.judge(d).Render(s.hasColour()))
}

// hasColour reports whether standard error takes colours.
func (s *session) hasColour() bool {
	return isTerminal(s.stderr) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
