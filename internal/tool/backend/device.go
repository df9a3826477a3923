package backend

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/child"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
	"github.com/tinytile/tinytile/internal/tool/backend/gpugen"
	"github.com/tinytile/tinytile/payload"
)

// DeviceError says that a GPU target lacks its toolkit or its device, or that a launch is beyond the device. The kernel is not at fault.
type DeviceError struct{ *payload.Diagnostic }

func (e DeviceError) Unwrap() error { return e.Diagnostic }

// deviceFailure returns the DeviceError in what a program printed before it died, or nil.
func deviceFailure(loc payload.Loc, messages string) error {
	_, reason, found := strings.Cut(messages, gpugen.FailurePrefix)
	if !found {
		return nil
	}
	return DeviceError{payload.Errorf(loc, "%s", strings.TrimSpace(reason)).Helpf("`run --engine=eval` runs kernels without a device")}
}

// Launches reports whether a function, or a module, has code for a GPU.
func Launches(root *payload.Op) bool { return firstLaunch(root) != nil }

func firstLaunch(root *payload.Op) (first *payload.Op) {
	root.WalkDown(func(op *payload.Op) bool {
		if first == nil && op.Is(gpu.LaunchName, gpu.LaunchFuncName, "gpu.alloc") {
			first = op
		}
		return first == nil
	})
	return first
}

// devicePasses makes the decisions about a module with kernels, whose host code runs on one thread. It is empty for any other.
func devicePasses(module *payload.Op, machine target.Target) (string, error) {
	launch := firstLaunch(module)
	if launch == nil {
		return "", nil
	}
	if !machine.IsGPU() {
		return "", launch.Errorf("it needs a GPU, and the target is %s", machine.Name).
			Helpf("pass --target=opencl or --target=cuda; `run --engine=eval` needs no device")
	}
	return fmt.Sprintf("tinytile-place-buffers,tinytile-prepare-kernels{shuffles=%t}", gpugen.HasShuffles(machine)), nil
}

// deviceFlags returns what the C compiler needs, in place of flags, for a source that may have kernels.
// For CUDA it first compiles them, in scratch.
func deviceFlags(ctx context.Context, source cgen.Source, machine target.Target, flags []string, scratch string) ([]string, error) {
	isObject := slices.Contains(flags, "-c")
	switch {
	case !machine.IsGPU() || !gpugen.HasKernels(source) || machine.Name == target.OpenCL && isObject:
		return flags, nil
	case machine.Name == target.OpenCL && runtime.GOOS == "darwin":
		return append(slices.Clip(flags), "-framework", "OpenCL"), nil
	case machine.Name == target.OpenCL:
		return append(slices.Clip(flags), "-lOpenCL"), nil
	}
	nvcc, err := cudaCompiler()
	if err != nil {
		return nil, err
	}
	object, err := compileCUDA(ctx, nvcc, source.Text(), scratch)
	if err != nil {
		return nil, err
	}
	if isObject { // The two objects become one.
		return []string{"-fPIC", "-r", "-nostdlib", "-x", "none", object}, nil
	}
	return slices.Concat([]string{"-x", "none", object}, flags, cudaLibraries(nvcc[0])), nil
}

// cudaCompiler returns the command that compiles CUDA: $NVCC, else nvcc.
func cudaCompiler() ([]string, error) {
	command := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("NVCC")), "nvcc"))
	path, err := exec.LookPath(command[0])
	if err != nil {
		return nil, DeviceError{payload.Errorf(payload.Loc{}, "--target=cuda needs the CUDA toolkit, and %s was not found", command[0]).
			Helpf("put nvcc on the PATH, or set NVCC; --emit=cuda needs no toolkit")}
	}
	return append([]string{path}, command[1:]...), nil
}

func compileCUDA(ctx context.Context, nvcc []string, source, scratch string) (object string, err error) {
	input := filepath.Join(scratch, "kernels.cu")
	object = filepath.Join(scratch, "kernels.o")
	if err := os.WriteFile(input, []byte(source), 0o600); err != nil {
		return "", err
	}
	args := slices.Concat(nvcc[1:], []string{"-O2", "-w", "-Xcompiler", "-fPIC", "-c", input, "-o", object})
	command := exec.CommandContext(ctx, nvcc[0], args...)
	var messages bytes.Buffer
	command.Stdout = &messages
	command.Stderr = &messages
	command.Env = append(os.Environ(), "TMPDIR="+scratch)
	if err := child.Run(command, scratch); err != nil {
		failure := payload.AsDiagnostic(compilerFailure(nvcc[0], err, messages.String()), payload.Loc{})
		return "", cmp.Or(ctx.Err(), error(DeviceError{failure.Helpf("--emit=cuda shows the code")}))
	}
	return object, nil
}

// cudaLibraries links CUDA's runtime statically, as nvcc does, from where toolkits keep it.
func cudaLibraries(nvcc string) (flags []string) {
	resolved, _ := filepath.EvalSymlinks(nvcc)
	for _, folder := range [...]string{"targets/*/lib", "lib64", "lib"} {
		found, _ := filepath.Glob(filepath.Join(filepath.Dir(filepath.Dir(resolved)), folder, "libcudart_static.a"))
		if len(found) > 0 {
			flags = []string{"-L" + filepath.Dir(found[0])}
			break
		}
	}
	return append(flags, "-lcudart_static", "-lstdc++", "-ldl", "-lrt")
}

// missingOpenCL returns a DeviceError if that is why the C compiler failed, and else nil.
func missingOpenCL(messages string) error {
	if !strings.Contains(messages, "CL/cl.h") && !strings.Contains(messages, "-lOpenCL") {
		return nil
	}
	failure := payload.Errorf(payload.Loc{}, "--target=opencl needs OpenCL's headers and library, which the C compiler did not find")
	return DeviceError{failure.Helpf("on Debian, install ocl-icd-opencl-dev, and pocl-opencl-icd to run kernels on the CPU")}
}
