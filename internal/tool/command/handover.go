package command

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/internal/tool/upstream"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// mlirOptVariable holds the default for --mlir-opt.
const mlirOptVariable = upstream.Variable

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
	return inputfile.Same(self, path)
}

// extend gives the session's context more extensions and, if there is an mlir-opt to use, upstream's passes.
func (s *session) extend(mlirOpt string, extensions ...payload.Extension) error {
	path, err := findMLIROpt(cmp.Or(mlirOpt, s.tool.suite.mlirOpt))
	if err != nil {
		return err
	}
	if path != "" {
		s.upstream = upstream.New(s.ctx, path, s.stdout, s.stderr)
		extensions = append(extensions, s.upstream.Extension())
	}
	if extensions != nil {
		s.ir = interp.NewContext(slices.Concat(s.tool.Extensions, extensions)...).WithReporter(s.report)
	}
	return nil
}

// decode turns a file's bytes into a source. Bytecode needs upstream's tool.
func (s *session) decode(name, data string) (*payload.Source, error) {
	if s.upstream != nil && upstream.IsBytecode(data) {
		return s.upstream.Disassemble(name, data)
	}
	return grammar.Decode(name, data)
}

// load is interp.Load, with upstream's tool reading a payload that has other dialects' own syntax.
func (s *session) load(source *payload.Source, options interp.LoadOptions) (*interp.Program, error) {
	loaded, err := interp.Load(s.ir, source, options)
	if s.upstream == nil || !pipeline.IsGap(err) || payload.AsDiagnostic(err, payload.Loc{}).Loc.Source() != source {
		return loaded, err
	}
	kernel, schedule := upstream.Separate(source.Text())
	translation, theirs := s.upstream.Translate(source, kernel)
	if theirs != nil {
		return nil, clearerOf(err, theirs)
	}
	if schedule != "" && options.Schedule == nil && options.Stock == "" && !options.NoSchedule {
		options.Schedule = payload.NewSource(source.Name(), schedule)
	}
	loaded, theirs = interp.Load(s.ir, translation.Generic, options)
	if theirs == nil {
		translation.Relocate(s.ir, loaded.Payload)
		return loaded, nil
	}
	failure := payload.AsDiagnostic(theirs, payload.Loc{})
	if failure.Loc.Source() == translation.Generic && pipeline.IsGap(theirs) {
		return nil, err
	}
	return nil, theirs
}

// clearerOf chooses between two errors of reading. About an op that neither tool knows, ours has suggestions.
func clearerOf(ours, theirs error) error {
	sameLine := payload.AsDiagnostic(ours, payload.Loc{}).Loc.Line() == payload.AsDiagnostic(theirs, payload.Loc{}).Loc.Line()
	if sameLine && strings.Contains(theirs.Error(), "is unknown") {
		return ours
	}
	return theirs
}

func (s *session) bytecodeOf(module *payload.Op) (writer, error) {
	if s.upstream == nil {
		return nil, usagef("--emit=bytecode needs --mlir-opt=PATH, since upstream's tool writes it")
	}
	bytecode, err := s.upstream.Print(module, []string{"--emit-bytecode"})
	return func(w io.Writer) error { _, err := io.WriteString(w, bytecode); return err }, err
}
