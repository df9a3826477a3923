package command

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/lit"
)

var testCommand = command{
	name:    "test",
	summary: "Runs .mlir regression tests, with no LLVM or Python.",
	raw:     runTests,
}

// suiteFlags are the flags of `test` that hold for every command of every test.
type suiteFlags struct {
	mlirOpt     string
	diagnostics string // What --verify-diagnostics means without a value.
}

func (f *suiteFlags) declare(flags *pflag.FlagSet) func(*lit.Options) error {
	flags.StringVar(&f.mlirOpt, "mlir-opt", "", "give every command --mlir-opt=`PATH`, and find LLVM's other tools beside it")
	flags.StringVar(&f.diagnostics, "diagnostics", verifyAll,
		"the `MODE` of --verify-diagnostics: all, only-expected, or lines for tests that expect upstream's wording")
	return func(options *lit.Options) error {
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

func runTests(s *session, args []string) error {
	tool := s.tool
	options := lit.Options{
		ToolName: tool.Name,
		Flags:    tool.suite.declare,
		Tool: func(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
			return s.rerun(tool, ctx, args, stdin, stdout, stderr)
		},
	}
	if status := lit.Main(s.ctx, args, s.stdout, s.stderr, options); status != 0 {
		return reported(status)
	}
	return nil
}
