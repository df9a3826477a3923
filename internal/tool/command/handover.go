package command

import (
	"cmp"
	"os"
	"os/exec"
	"slices"

	"github.com/tinytile/tinytile/internal/tool/upstream"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// mlirOptVariable holds the default for --mlir-opt.
const mlirOptVariable = "TINYTILE_MLIR_OPT"

// findMLIROpt returns the program that a flag or else the environment names, or "".
func findMLIROpt(flag string) (string, error) {
	origin := "--mlir-opt"
	if flag == "" {
		origin = mlirOptVariable
	}
	name := cmp.Or(flag, os.Getenv(mlirOptVariable))
	if name == "" {
		return "", nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", usagef("%s=%s is not a program that can be run", origin, name)
	}
	if isThisProgram(path) {
		return "", usagef("%s=%s is this program under another name; it must be LLVM's mlir-opt", origin, name)
	}
	return name, nil
}

func isThisProgram(path string) bool {
	self, _ := os.Executable() // Without a path there is no file, and so no match.
	ours, _ := os.Stat(self)
	theirs, _ := os.Stat(path)
	return os.SameFile(ours, theirs)
}

// extend gives the session's context more extensions and, if there is an mlir-opt to use, upstream's passes.
func (s *session) extend(mlirOpt string, extensions ...payload.Extension) error {
	path, err := findMLIROpt(cmp.Or(mlirOpt, s.tool.suite.mlirOpt))
	if err != nil {
		return err
	}
	if path != "" {
		s.upstream = upstream.New(s.ctx, path)
		extensions = append(extensions, s.upstream.Extension())
	}
	if extensions != nil {
		s.ir = interp.NewContext(slices.Concat(s.tool.Extensions, extensions)...).WithReporter(s.report)
	}
	return nil
}
