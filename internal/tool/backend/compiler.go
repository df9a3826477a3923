package backend

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/atomicfile"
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

// compile returns the file that the compiler makes of a C text.
func compile(ctx context.Context, source string, machine target.Target, flags []string) ([]byte, error) {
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
	output := filepath.Join(scratch, "kernel")
	args := slices.Concat(cgen.Flags(machine), compiler[1:], []string{"-w", "-o", output, "-x", "c", "-"}, flags)
	command := exec.CommandContext(ctx, compiler[0], args...)
	var messages bytes.Buffer
	command.Stdin = strings.NewReader(source)
	command.Stdout = &messages
	command.Stderr = &messages
	command.Env = append(os.Environ(), "TMPDIR="+scratch)
	// The compiler starts programs of its own, which must stop with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	err = command.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, compilerFailure(compiler[0], err, messages.String())
	}
	return os.ReadFile(output)
}

func compilerFailure(compiler string, err error, messages string) error {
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

// compileCached returns the path of a program, compiling it unless the same one was compiled before.
func compileCached(ctx context.Context, source string, machine target.Target, libraries []string) (string, error) {
	if err := checkRuns(machine); err != nil {
		return "", err
	}
	compiler, err := Compiler()
	if err != nil {
		return "", err
	}
	folder, err := cacheFolder()
	if err != nil {
		return "", err
	}
	flags := linkFlags(libraries)
	key := sha256.New()
	fmt.Fprintln(key, compiler, cgen.Flags(machine), flags, target.Fingerprint(), source)
	for _, file := range append(compiler[:1:1], libraries...) {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(key, info.Size(), info.ModTime().UnixNano())
		}
	}
	path := filepath.Join(folder, fmt.Sprintf("kernel-%x", key.Sum(nil)[:16]))
	now := time.Now()
	if os.Chtimes(path, now, now) == nil {
		return path, nil
	}
	program, err := compile(ctx, source, machine, flags)
	if err != nil {
		return "", err
	}
	evict(folder, now)
	// A child that is forked while the file is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return path, atomicfile.WriteMode(path, program, 0o755)
}

// cacheFolder is $TINYTILE_CACHE, else in the user's cache, else a private folder among the temporary ones.
func cacheFolder() (string, error) {
	if folder := os.Getenv("TINYTILE_CACHE"); folder != "" {
		folder, _ = filepath.Abs(folder)
		return folder, os.MkdirAll(folder, 0o700)
	}
	if base, err := os.UserCacheDir(); err == nil {
		folder := filepath.Join(base, "tinytile")
		if err := os.MkdirAll(folder, 0o700); err == nil {
			return folder, nil
		}
	}
	folder := filepath.Join(os.TempDir(), fmt.Sprint("tinytile-cache-", os.Getuid()))
	_ = os.Mkdir(folder, 0o700) // The test below decides.
	if !isPrivateFolder(folder) {
		return "", fmt.Errorf("%s is not a private folder, so kernels cannot be cached in it; set TINYTILE_CACHE", folder)
	}
	return folder, nil
}

func isPrivateFolder(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false
	}
	owner := info.Sys().(*syscall.Stat_t).Uid
	return info.Mode().Perm() == 0o700 && owner == uint32(os.Getuid())
}

// evict removes, at most once a day, the kernels that were not used for a week.
func evict(folder string, now time.Time) {
	const day = 24 * time.Hour
	stamp := filepath.Join(folder, "last-eviction")
	if info, err := os.Stat(stamp); err == nil && now.Sub(info.ModTime()) < day {
		return
	}
	if err := os.WriteFile(stamp, nil, 0o600); err != nil {
		return
	}
	kernels, _ := filepath.Glob(filepath.Join(folder, "kernel-*"))
	for _, path := range kernels {
		if info, err := os.Stat(path); err == nil && now.Sub(info.ModTime()) > 7*day {
			_ = os.Remove(path) // Another process may have been first.
		}
	}
}
