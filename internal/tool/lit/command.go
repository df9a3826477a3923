package lit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/support/atomicfile"
	"github.com/tinytile/tinytile/internal/support/helptext"
	"github.com/tinytile/tinytile/internal/support/spell"
)

// DefaultTimeout is the test command's limit for one test.
const DefaultTimeout = 5 * time.Minute

const usage = `Usage: tinytile-interp test [flags] PATH...

Runs regression tests: .mlir files, or folders of them, with lines such as

  // RUN: mlir-opt %%s --transform-interpreter | FileCheck %%s
  // RUN: tinytile-interp %%s | golden

Flags:
%s
Examples:
  tinytile-interp test tests
  tinytile-interp test tests --filter 'tiling|fusion' --junit results.xml
  tinytile-interp test --coverage=lcov.info examples/blas
  tinytile-interp test --update tests/conv.mlir
`

// commandLine holds the flags that are not Options.
type commandLine struct {
	filter, filterOut string
	substitutions     []string
	junit             string
	list, verbose     bool

	configureTool    func(*Options) error
	wanted, unwanted *regexp.Regexp
}

func (c *commandLine) declare(opts *Options) *pflag.FlagSet {
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.StringVar(&c.filter, "filter", "", "run only the tests whose path matches `REGEX`")
	flags.StringVar(&c.filterOut, "filter-out", "", "leave out the tests whose path matches `REGEX`")
	flags.BoolVar(&opts.Update, "update", false, "write the golden files that differ or are missing")
	flags.IntVarP(&opts.Jobs, "jobs", "j", 0, "run `N` tests at once (default: one per core)")
	flags.DurationVar(&opts.Timeout, "timeout", DefaultTimeout, "fail a test that runs longer than `TIME`; 0 is no limit")
	flags.StringSliceVar(&opts.Features, "feature", opts.Features, "make `NAME` hold in REQUIRES, UNSUPPORTED and XFAIL")
	flags.BoolVar(&opts.RequireChecks, "require-checks", false, "fail a test that relies on exit statuses alone")
	flags.StringArrayVar(&c.substitutions, "substitute", nil, "give RUN lines one more substitution, as `%NAME=TEXT`; repeatable")
	c.configureTool = func(*Options) error { return nil }
	if opts.Flags != nil {
		c.configureTool = opts.Flags(flags)
	}
	flags.StringVar(&opts.KeepIn, "keep", "", "keep the tests' %t files in `FOLDER`")
	flags.StringVar(&c.junit, "junit", "", "write the results as JUnit XML to `FILE`")
	flags.BoolVar(&c.list, "list", false, "print the tests' paths and run nothing")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "also name the tests that pass")
	return flags
}

// configure checks the flags once they are read, and completes opts.
func (c *commandLine) configure(opts *Options) (err error) {
	for _, given := range slices.Backward(c.substitutions) {
		name, text, ok := strings.Cut(given, "=")
		if !ok || len(name) < len("%x") || name[0] != '%' {
			return fmt.Errorf("--substitute takes %%NAME=TEXT, not %q", given)
		}
		opts.substitute(name, text)
	}
	if err := c.configureTool(opts); err != nil {
		return err
	}
	c.wanted, err = regexp.Compile(c.filter)
	if err != nil {
		return fmt.Errorf("--filter: %w", err)
	}
	c.unwanted, err = regexp.Compile(c.filterOut)
	if err != nil {
		return fmt.Errorf("--filter-out: %w", err)
	}
	return nil
}

// selectTests finds the tests that the filters leave, and the libraries among all.
func (c *commandLine) selectTests(roots []string) (paths, libraries []string, err error) {
	paths, libraries, err = discover(roots)
	if err != nil {
		return nil, nil, err
	}
	found := len(paths)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		path = filepath.ToSlash(path)
		return !c.wanted.MatchString(path) || c.filterOut != "" && c.unwanted.MatchString(path)
	})
	switch {
	case found == 0:
		return nil, nil, fmt.Errorf("there is no .mlir test in %s", strings.Join(roots, " or "))
	case len(paths) == 0:
		return nil, nil, fmt.Errorf("the filter leaves none of the %d tests; --list without it shows their paths", found)
	}
	return paths, libraries, nil
}

// Main is the test command: args are what follows "test". It sets the rest of opts
// from the flags, so only Tool, ToolName and Flags need be given, and returns the exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer, opts Options) int {
	var request commandLine
	flags := request.declare(&opts)
	fail := func(status int, err error) int {
		fmt.Fprintf(stderr, "tinytile-interp test: error: %v\n", err)
		return status
	}
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Fprintf(stdout, usage, helptext.Flags(flags))
		return 0
	case err != nil:
		return fail(2, withSuggestion(err, flags))
	case opts.Jobs < 0 || opts.Timeout < 0:
		return fail(2, errors.New("--jobs and --timeout cannot be negative"))
	case flags.NArg() == 0:
		return fail(2, errors.New("name the tests to run: .mlir files, or folders of them"))
	}
	if err := request.configure(&opts); err != nil {
		return fail(2, err)
	}

	paths, libraries, err := request.selectTests(flags.Args())
	if err != nil {
		return fail(1, err)
	}
	if request.list {
		fmt.Fprintln(stdout, strings.Join(paths, "\n"))
		return 0
	}

	results := RunAll(ctx, paths, opts, func(r Result) {
		if ctx.Err() == nil {
			printResult(stdout, r, request.verbose)
		}
	})
	if ctx.Err() != nil {
		return fail(1, errors.New("interrupted"))
	}
	printSummary(stdout, results)
	if request.junit != "" {
		if err := atomicfile.WriteFunc(request.junit, func(w io.Writer) error { return writeJUnit(w, results) }); err != nil {
			return fail(1, err)
		}
	}
	if opts.Finish != nil {
		if err := opts.Finish(libraries); err != nil {
			return fail(1, err)
		}
	}
	if slices.ContainsFunc(results, func(r Result) bool { return r.Status.Bad() }) {
		return 1
	}
	return 0
}

func withSuggestion(err error, flags *pflag.FlagSet) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near := spell.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w; --help lists the flags", err)
}
