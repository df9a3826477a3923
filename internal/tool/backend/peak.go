package backend

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
)

// Twelve independent chains hide the latency of two multiply-add units, and fit in 16 registers.
const peakSource = `
#include <stdio.h>
#include <time.h>
typedef float V __attribute__((vector_size(%d)));
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + 1e-9 * t.tv_nsec; }
volatile float seed = 0.5f, sink;
int main(void) {
  enum { chains = 12, steps = 1000000 };
  double best = 1e9;
  for (int round = 0; round < 60; round++) {
    double start = now();
    V half = (V){0} + seed, sums[chains], total = {0};
    for (int i = 0; i < chains; i++) sums[i] = half + (float)i;
    for (int step = 0; step < steps; step++) {
      _Pragma("GCC unroll 12") for (int i = 0; i < chains; i++) sums[i] = sums[i] * half + half;
    }
    for (int i = 0; i < chains; i++) total += sums[i];
    for (int i = 0; i < sizeof(V) / 4; i++) sink = total[i];
    double elapsed = now() - start;
    if (elapsed < best) best = elapsed;
  }
  printf("%%f\n", 2.0 * chains * steps * (sizeof(V) / 4) / best / 1e9);
}
`

// Peak measures the f32 GFLOP/s of one core that does nothing but multiply and add, at the target's vector width.
func Peak(ctx context.Context, options Options) (float64, error) {
	machine := options.target()
	program, err := compileCached(ctx, cgen.Plain(fmt.Sprintf(peakSource, machine.VectorBytes)), machine, nil)
	if err != nil {
		return 0, err
	}
	answer, err := exec.CommandContext(ctx, program).Output()
	if err != nil {
		return 0, fmt.Errorf("measuring the peak: %w", err)
	}
	return strconv.ParseFloat(strings.TrimSpace(string(answer)), 64)
}
