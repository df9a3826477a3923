package backend_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/backend"
)

// The constant holds every byte, and so every one that C or the assembler might take for more than data.
func TestConstantsSurviveInEveryProduct(t *testing.T) {
	const size = 8192
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i*7 + i/256)
	}
	p := load(t, fmt.Sprintf(`func.func @f() -> (tensor<%[1]dxi8>, tensor<2xi4>, tensor<3000xf16>, tensor<2xi64>) {
  %%large = arith.constant dense<"0x%[2]X"> : tensor<%[1]dxi8>
  %%narrow = arith.constant dense<[-3, 7]> : tensor<2xi4>
  %%splat = arith.constant dense<1.0> : tensor<3000xf16>
  %%zeros = arith.constant dense<0> : tensor<2xi64>
  return %%large, %%narrow, %%splat, %%zeros : tensor<%[1]dxi8>, tensor<2xi4>, tensor<3000xf16>, tensor<2xi64>
}`, size, data))
	const caller = `#include <stdio.h>
#include "k.h"
int main(void) {
  int8_t large[8192], narrow[2];
  uint16_t splat[3000];
  int64_t zeros[2] = {1, 1};
  f(large, narrow, splat, zeros);
  printf("%d %d %x %d ", narrow[0], narrow[1], splat[2999], (int)zeros[1]);
  fwrite(large, 1, sizeof large, stdout);
}`
	for _, compiler := range []string{"gcc", "clang"} {
		for _, name := range []string{"k.so", "k.o", "k.c"} {
			t.Run(compiler+"/"+name, func(t *testing.T) {
				t.Setenv("CC", testenv.Program(t, compiler))
				folder := t.TempDir()
				in := func(name string) string { return filepath.Join(folder, name) }
				require.NoError(t, os.Mkdir(in(`a "b\`), 0o700))
				t.Setenv("TMPDIR", in(`a "b\`))
				require.NoError(t, backend.Build(t.Context(), p.Context, backend.Functions(p.Payload, true), in(name), backend.Options{}))
				require.NoError(t, os.WriteFile(in("main.c"), []byte(caller), 0o600))
				testenv.Output(t, "", compiler, "-w", in("main.c"), in(name), "-o", in("main"), "-lm")
				assert.Equal(t, "-3 7 3c00 0 "+string(data), testenv.Output(t, "", in("main")))
			})
		}
	}
}

// chain is a function of layers that each add a number to a row, in a parallel loop.
func chain(layers, distinct, width int) string {
	var text strings.Builder
	fmt.Fprintf(&text, `!row = vector<%[1]dxf32>
!m = memref<256x%[1]dxf32>
memref.global @start : memref<1xf32> = dense<0.5>
func.func @f(%%b0: !m) -> !m {
  %%c0 = arith.constant 0 : index
`, width)
	for i := range layers {
		fmt.Fprintf(&text, `  %%b%[2]d = memref.alloc() : !m
  scf.forall (%%i) in (256) {
    %%g = memref.get_global @start : memref<1xf32>
    %%s = memref.load %%g[%%c0] : memref<1xf32>
    %%half = vector.broadcast %%s : f32 to !row
    %%k = arith.constant dense<%[3]d.0> : !row
    %%x = vector.load %%b%[1]d[%%i, %%c0] : !m, !row
    %%y = arith.addf %%x, %%k : !row
    %%z = arith.addf %%y, %%half : !row
    vector.store %%z, %%b%[2]d[%%i, %%c0] : !m, !row
  }
`, i, i+1, i%distinct)
	}
	fmt.Fprintf(&text, "  return %%b%d : !m\n}", layers)
	return text.String()
}

func TestLayersCompiledApartAgreeWithTheEvaluator(t *testing.T) {
	t.Setenv("TINYTILE_VECTOR_BYTES", "16") // So that the code is long enough to be split.
	p := load(t, chain(8, 6, 512))
	compareEngines(t, p, backend.Functions(p.Payload, true)[0])
}

func TestACallStartsItsThreadsAndTakesItsWorkspaceOnce(t *testing.T) {
	const counting = `#include <pthread.h>
#include <stdio.h>
#include "k.h"
static int threads;
static float x[256 * 256], y[256 * 256];
int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*), __real_posix_memalign(void**, size_t, size_t);
int __wrap_pthread_create(pthread_t* t, const pthread_attr_t* a, void* (*run)(void*), void* given) {
  threads++;
  return __real_pthread_create(t, a, run, given);
}
int __wrap_posix_memalign(void** room, size_t alignment, size_t bytes) {
  if (bytes >= sizeof x) printf("%d buffers, ", (int)(bytes / sizeof x));
  return __real_posix_memalign(room, alignment, bytes);
}
int main(void) {
  f(x, y);
  printf("%d threads, %g %g", threads, y[0], y[256 * 256 - 1]);
}`
	const wrapping = "-Wl,--wrap=pthread_create,--wrap=posix_memalign"
	command, header := callFromC(t, chain(20, 2, 256), counting, backend.Options{Threads: 3}, wrapping)
	printed, err := command.Output()
	require.NoError(t, err)
	assert.Equal(t, "2 buffers, 2 threads, 20 20", string(printed))
	assert.Contains(t, header, "void f(const float* arg0, float* result0);")
}
