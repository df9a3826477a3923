package backend_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/payload"
)

// callFromC builds a module as k.o, and returns a command that runs a C program linked with it.
func callFromC(t *testing.T, module, program string, options backend.Options, linkFlags ...string) (command *exec.Cmd, header string) {
	t.Helper()
	p := load(t, module)
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	require.NoError(t, backend.Build(t.Context(), p.Context, backend.Functions(p.Payload, true), in("k.o"), options))
	require.NoError(t, os.WriteFile(in("main.c"), []byte(program), 0o600))
	flags := append([]string{"-w", "-fno-builtin", in("main.c"), in("k.o"), "-o", in("main"), "-pthread", "-lm"}, linkFlags...)
	testenv.Output(t, "", testenv.CC(t), flags...)
	text, err := os.ReadFile(in("k.h"))
	require.NoError(t, err)
	return exec.CommandContext(t.Context(), in("main")), string(text)
}

func TestAFunctionIsRenamedOnlyIfItMustBe(t *testing.T) {
	module := ""
	for name, op := range map[string]string{
		"main": "absf", "kernel_main": "absf", "sinh": "sinh", "asinh": "absf", "fabs": "absf", "kernel1": "absf", `"a.b\0Aint x;"`: "absf",
	} {
		module += fmt.Sprintf("func.func @%s(%%x: f64) -> f64 {\n%%r = math.%s %%x : f64\nreturn %%r : f64\n}\n", name, op)
	}
	command, header := callFromC(t, module, `#include <stdio.h>
#include "k.h"
int main(void) {
  void (*functions[])(const double*, double*) = {kernel_sinh, kernel_main_, kernel_main, asinh, fabs, kernel1, kernel_a_b_int_x_};
  for (int i = 0; i < 7; i++) { double x = -1, y; functions[i](&x, &y); printf("%.3f ", y); }
}`, backend.Options{})
	printed, err := command.Output()
	require.NoError(t, err)
	assert.Equal(t, "-1.175 1.000 1.000 1.000 1.000 1.000 1.000 ", string(printed))
	assert.Contains(t, header, `// This is @"a.b\nint x;", a name that it cannot have in C.`)
}

func TestBuffersHaveTheAlignmentThatTheyState(t *testing.T) {
	p := load(t, `memref.global @g : memref<3xi8> = dense<1> {alignment = 4096}
func.func @f() -> (index, index, index, index, memref<9000xf32>) {
  %heap = memref.alloc() {alignment = 4096} : memref<100000xf32>
  %stack = memref.alloca() {alignment = 4096} : memref<16xf32>
  %global = memref.get_global @g : memref<3xi8>
  %result = memref.alloc() {alignment = 4096} : memref<9000xf32>
  %a = memref.extract_aligned_pointer_as_index %heap : memref<100000xf32> -> index
  %b = memref.extract_aligned_pointer_as_index %stack : memref<16xf32> -> index
  %c = memref.extract_aligned_pointer_as_index %global : memref<3xi8> -> index
  %d = memref.extract_aligned_pointer_as_index %result : memref<9000xf32> -> index
  return %a, %b, %c, %d, %result : index, index, index, index, memref<9000xf32>
}`)
	results, err := run(t, p, backend.Functions(p.Payload, true)[0])
	require.NoError(t, err)
	for i, address := range results[:4] {
		assert.Zero(t, address.Int(0)%4096, "buffer %d", i)
	}
}

func TestThreadsLoseNoAtomicUpdate(t *testing.T) {
	p := load(t, `func.func @count(%n: memref<1xi32>, %x: memref<1xf64>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %half = arith.constant 0.5 : f64
  scf.forall (%i) in (2000000) {
    %old = memref.atomic_rmw addi %one, %n[%c0] : (i32, memref<1xi32>) -> i32
    %was = memref.generic_atomic_rmw %x[%c0] : memref<1xf64> {
    ^bb0(%now: f64):
      %sum = arith.addf %now, %half : f64
      memref.atomic_yield %sum : f64
    }
  }
  return
}`)
	kernel, err := backend.Compile(t.Context(), p.Context, backend.Functions(p.Payload, true)[0], backend.Options{Threads: 4})
	require.NoError(t, err)
	counters := []*array.Array{array.New(payload.I32, []int64{1}), array.New(payload.F64, []int64{1})}
	results, err := kernel.Run(t.Context(), counters, io.Discard)
	require.NoError(t, err)
	assert.Equal(t, "[2000000] [1e+06]", fmt.Sprint(results[0], " ", results[1]))
}

func TestThreadsFollowAffinityAndAskForAStack(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this sets the affinity as Linux does")
	}
	const doubling = `func.func @f(%a: memref<64x65536xf32>) {
  scf.forall (%i) in (64) {
    affine.for %j = 0 to 65536 {
      %x = memref.load %a[%i, %j] : memref<64x65536xf32>
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i, %j] : memref<64x65536xf32>
    }
  }
  return
}`
	const onOneCore = `#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include "k.h"
static float a[64 * 65536];
int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes) {
  size_t bytes = 0;
  if (attributes) pthread_attr_getstacksize(attributes, &bytes);
  printf("a thread with %zu MB, ", bytes >> 20);
  return 1;
}
int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  a[64 * 65536 - 1] = 3;
  f(a);
  printf("%g", a[64 * 65536 - 1]);
}`
	for threads, want := range map[int]string{0: "6", 2: "a thread with 8 MB, 6"} {
		command, _ := callFromC(t, doubling, onOneCore, backend.Options{Threads: threads}, "-Wl,--wrap=pthread_create")
		printed, err := command.Output()
		require.NoError(t, err)
		assert.Equal(t, want, string(printed))
	}
}

func TestADamagedCacheEntryIsRebuilt(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("TINYTILE_CACHE", cache)
	p := load(t, "func.func @f() -> i32 {\n%c = arith.constant 7 : i32\nreturn %c : i32\n}")
	for _, damage := range []func(path string) error{
		func(path string) error { return os.Truncate(path, 0) },
		func(path string) error { return os.Truncate(path, 4096) },
		func(path string) error { return os.Chmod(path, 0o600) },
		func(string) error { return nil },
	} {
		results, err := run(t, p, backend.Functions(p.Payload, true)[0])
		require.NoError(t, err)
		assert.EqualValues(t, 7, results[0].Int(0))
		entries, _ := filepath.Glob(filepath.Join(cache, "kernel-*"))
		require.NotEmpty(t, entries)
		require.NoError(t, damage(entries[0]))
	}
}
