package backend

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/child"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
	"github.com/tinytile/tinytile/payload"
)

// Compiler returns the command that compiles C: $CC, else clang, else cc.
func Compiler() ([]string, error) {
	const help = "install clang or gcc, or set CC; `run --engine=eval` needs no compiler"
	if command := strings.Fields(os.Getenv("CC")); len(command) > 0 {
		path, err := exec.LookPath(command[0])
		if err != nil {
			return nil, payload.Errorf(payload.Loc{}, "CC names the C compiler %q, which was not found", command[0]).Helpf(help)
		}
		return append([]string{path}, command[1:]...), nil
	}
	for _, name := range []string{"clang", "cc"} {
		if path, err := exec.LookPath(name); err == nil {
			return []string{path}, nil
		}
	}
	return nil, payload.Errorf(payload.Loc{}, "no C compiler was found: neither clang nor cc is on the PATH").Helpf(help)
}

// checkRuns returns an error unless this machine can execute a target's code.
func checkRuns(machine target.Target) error {
	if machine.RunsHere() {
		return nil
	}
	return payload.Errorf(payload.Loc{}, "this machine cannot run code for --target=%s", machine.Name).
		Helpf("`build` compiles for another machine, and `run --engine=eval` runs any schedule here")
}

func linkFlags(libraries []string) []string {
	var flags []string
	for _, name := range libraries {
		if strings.ContainsRune(name, os.PathSeparator) {
			path, _ := filepath.Abs(name)
			flags = append(flags, "-x", "none", path, "-Wl,-rpath,"+filepath.Dir(path))
		} else {
			flags = append(flags, "-l"+name)
		}
	}
	return append(flags, "-lm", "-pthread")
}

// compile returns the file that the compiler makes of a source. One that is to be linked is compiled in parts, side by side.
func compile(ctx context.Context, source cgen.Source, machine target.Target, flags []string) ([]byte, error) {
	if machine.IsForeign() && os.Getenv("CC") == "" {
		return nil, payload.Errorf(payload.Loc{}, "--target=%s needs a C compiler for %s", machine.Name, machine.Arch).
			Helpf("set CC to a cross compiler, or write C source with -o NAME.c")
	}
	compiler, err := Compiler()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tinytile-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	mostParts := runtime.NumCPU()
	if slices.Contains(flags, "-c") {
		mostParts = 1
	}
	flags, err = deviceFlags(ctx, source, machine, flags, scratch)
	if err != nil {
		return nil, err
	}
	var inputs []string
	for _, file := range source.Files(scratch, mostParts) {
		if err := writeFile(file); err != nil {
			return nil, err
		}
		if filepath.Ext(file.Path) == ".c" {
			inputs = append(inputs, file.Path)
		}
	}
	cc := invocation{compiler[0], slices.Concat(cgen.Flags(machine), compiler[1:], []string{"-w"}), scratch}
	if len(inputs) > 1 {
		if inputs, err = cc.objects(ctx, inputs); err != nil {
			return nil, err
		}
	}
	output := filepath.Join(scratch, "kernel")
	if err := cc.run(ctx, slices.Concat([]string{"-o", output}, inputs, flags)...); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

func writeFile(file cgen.File) error {
	out, err := os.Create(file.Path)
	if err != nil {
		return err
	}
	_, err = out.WriteString(file.Content)
	return errors.Join(err, out.Close())
}

// invocation is how to run the compiler.
type invocation struct {
	program string
	flags   []string
	scratch string
}

func (cc invocation) run(ctx context.Context, args ...string) error {
	command := exec.CommandContext(ctx, cc.program, slices.Concat(cc.flags, args)...)
	var messages bytes.Buffer
	command.Stdout = &messages
	command.Stderr = &messages
	command.Env = append(os.Environ(), "TMPDIR="+cc.scratch)
	err := child.Run(command, cc.scratch)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return compilerFailure(cc.program, err, strings.ReplaceAll(messages.String(), cc.scratch+string(os.PathSeparator), ""))
	}
	return nil
}

// objects compiles C files all at once.
func (cc invocation) objects(ctx context.Context, sources []string) ([]string, error) {
	objects := make([]string, len(sources))
	failures := make([]error, len(sources))
	var compilers sync.WaitGroup
	for i, source := range sources {
		objects[i] = source + ".o"
		compilers.Add(1)
		go func() {
			defer compilers.Done()
			failures[i] = cc.run(ctx, "-fPIC", "-c", "-o", objects[i], source)
		}()
	}
	compilers.Wait()
	return objects, cmp.Or(failures...)
}

func compilerFailure(compiler string, err error, messages string) error {
	if missing := missingOpenCL(messages); missing != nil {
		return missing
	}
	const mostLines = 12
	lines := strings.Split(strings.TrimSpace(messages), "\n")
	shown := strings.Join(lines[:min(len(lines), mostLines)], "\n  ")
	failure := payload.Errorf(payload.Loc{}, "%s could not build the kernel (%v):\n  %s", compiler, err, shown)
	says := func(phrase string) bool { return strings.Contains(strings.ToLower(messages), phrase) }
	if says("undefined") || says("cannot find -l") || says("library not found") {
		return failure.Helpf("name each installed library that the kernel calls with --link=NAME")
	}
	return failure.Helpf("the code needs GCC 12 or Clang 10, or later; --emit=c shows it")
}
