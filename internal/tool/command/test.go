package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/coverage"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/library"
)

var testCommand = command{
	name:    "test",
	summary: "Runs .mlir regression tests, with no LLVM or Python.",
	raw:     runTests,
}

// suiteFlags are the flags of `test` that hold for every command of every test.
type suiteFlags struct {
	mlirOpt      string
	diagnostics  string // What --verify-diagnostics means without a value.
	libraries    []string
	coveragePath string
	coverage     *coverage.Counts
}

func (f *suiteFlags) declare(flags *pflag.FlagSet) func(*lit.Options) error {
	flags.StringVar(&f.mlirOpt, "mlir-opt", "", "give every command --mlir-opt=`PATH`, and find LLVM's other tools beside it")
	flags.StringVar(&f.diagnostics, "diagnostics", verifyAll,
		"the `MODE` of --verify-diagnostics: all, only-expected, or lines for tests that expect upstream's wording")
	flags.StringArrayVarP(&f.libraries, "library", "L", nil,
		"give every command the file or folder of named sequences at `PATH`; repeatable")
	flags.StringVar(&f.coveragePath, "coverage", "",
		"say which sequences, steps and matchers never ran, and write the counts as LCOV to `FILE`")
	return func(options *lit.Options) error {
		if err := checkReportPaths(flags); err != nil {
			return err
		}
		if flags.Changed("coverage") {
			if f.coveragePath == "" {
				return errors.New("--coverage names the file to write, as in --coverage=lcov.info")
			}
			f.coverage = coverage.New()
		}
		if !isVerifyMode(f.diagnostics) {
			return fmt.Errorf("--diagnostics is all, only-expected or lines, not %q", f.diagnostics)
		}
		path, err := findMLIROpt(f.mlirOpt)
		if path == "" || err != nil {
			return err
		}
		return options.UseLLVM(path)
	}
}

// reportCoverage also counts the libraries among the tests and those of -L, which no test may have loaded.
func (f *suiteFlags) reportCoverage(s *session, libraries []string) error {
	if f.coverage == nil {
		return nil
	}
	modules, err := (&library.Loader{Context: s.ir}).Load(slices.Concat(libraries, f.libraries)...)
	if err != nil {
		return fmt.Errorf("cannot measure the coverage: %w", err)
	}
	for _, module := range modules {
		f.coverage.AddLibrary(module)
	}
	fmt.Fprint(s.stdout, f.coverage.Summary())
	return s.writeText(f.coveragePath, f.coverage.LCOV())
}

func runTests(s *session, args []string) error {
	tool := s.tool
	options := lit.Options{
		ToolName: tool.Name,
		Flags:    tool.suite.declare,
		Finish:   func(libraries []string) error { return tool.suite.reportCoverage(s, libraries) },
		Tool: func(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
			return s.rerun(tool, ctx, args, stdin, stdout, stderr)
		},
	}
	if status := lit.Main(s.ctx, args, s.stdout, s.stderr, options); status != 0 {
		return reported(status)
	}
	return nil
}
