// Package testenv finds the outside programs that tests compare with. A test whose program is
// absent is skipped with the reason; when CI=true it fails instead, so that CI cannot pass by skipping.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// MLIROpt returns the path of mlir-opt 22.
func MLIROpt(t testing.TB) string { t.Helper(); return LLVMTool(t, "mlir-opt") }

// MLIRRunner returns the path of mlir-runner 22.
func MLIRRunner(t testing.TB) string { t.Helper(); return LLVMTool(t, "mlir-runner") }

// FileCheck returns the path of LLVM 22's FileCheck.
func FileCheck(t testing.TB) string { t.Helper(); return LLVMTool(t, "FileCheck") }

// LLVMTool returns the path of a program of LLVM 22, given its name without a version.
func LLVMTool(t testing.TB, name string) string {
	t.Helper()
	return need(t, name+" 22", func() string {
		return first([]string{name + "-22", "/usr/lib/llvm-22/bin/" + name, name}, "version 22.", "--version")
	})
}

// CC returns the path of a C compiler: $CC, else clang, else cc.
func CC(t testing.TB) string {
	t.Helper()
	preferred, _, _ := strings.Cut(os.Getenv("CC"), " ")
	path := first([]string{preferred, "clang", "cc"}, "")
	if path == "" {
		Missing(t, "a C compiler")
	}
	return path
}

// SanitizingCC returns a value for CC whose programs stop at a bad access, a leak or undefined behaviour.
func SanitizingCC(t testing.TB) string {
	t.Helper()
	const flags = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"
	return need(t, "a C compiler whose sanitizers work", func() string {
		program := filepath.Join(t.TempDir(), "probe")
		for _, name := range []string{"clang", "gcc"} {
			build := exec.Command(name, append(strings.Fields(flags), "-o", program, "-x", "c", "-")...)
			build.Stdin = strings.NewReader("int main(void) { return 0; }")
			if build.Run() == nil && exec.Command(program).Run() == nil {
				return name + " " + flags
			}
		}
		return ""
	})
}

// HasOpenCL reports whether a C program can be built with OpenCL, and finds a platform.
var HasOpenCL = sync.OnceValue(func() bool {
	folder, err := os.MkdirTemp("", "opencl-probe-")
	if err != nil {
		return false
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program := filepath.Join(folder, "probe")
	build := exec.Command("cc", "-w", "-o", program, "-x", "c", "-", "-lOpenCL")
	build.Stdin = strings.NewReader("#include <CL/cl.h>\nint main(void) { cl_uint n = 0; clGetPlatformIDs(0, 0, &n); return n == 0; }")
	return build.Run() == nil && exec.Command(program).Run() == nil
})

// OpenCL ends a test that cannot run kernels here.
func OpenCL(t testing.TB) {
	t.Helper()
	if !HasOpenCL() {
		Missing(t, "OpenCL's headers and a platform, such as PoCL")
	}
}

// Z3 returns the path of the z3 solver.
func Z3(t testing.TB) string { t.Helper(); return Program(t, "z3") }

// NumPy returns the path of a python3 that can import numpy.
func NumPy(t testing.TB) string {
	t.Helper()
	return need(t, "python3 with NumPy", func() string {
		return first([]string{"python3", "/usr/bin/python3"}, "", "-c", "import numpy")
	})
}

// Program returns the path of the first of the named programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	return need(t, strings.Join(names, " or "), func() string { return first(names, "") })
}

// Missing ends a test that cannot run without what.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("this test needs %s, which is not installed; with CI=true that is a failure", what)
	} else {
		t.Skipf("skipped: this test needs %s, which is not installed", what)
	}
}

var found sync.Map // From what a test needs to its path, or "".

func need(t testing.TB, what string, search func() string) string {
	t.Helper()
	path, known := found.Load(what)
	if !known {
		path = search()
		found.Store(what, path)
	}
	if path == "" {
		Missing(t, what)
	}
	return path.(string)
}

// first returns the first installed program that, if there are probe arguments, accepts them and prints want.
func first(names []string, want string, probe ...string) string {
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if len(probe) == 0 {
			return path
		}
		if out, err := exec.Command(path, probe...).Output(); err == nil && bytes.Contains(out, []byte(want)) {
			return path
		}
	}
	return ""
}

// Output runs a program on the given standard input and returns its standard output.
// If the program fails, so does the test, with the program's standard error.
func Output(t testing.TB, stdin, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

// ReadFile returns the text of a file that must exist.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
