package main

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/command"
)

func apply(t testing.TB, module string, output io.Writer, args ...string) {
	var messages strings.Builder
	require.Zero(t, command.Tool{}.Run(t.Context(), append(args, "-"), strings.NewReader(module), output, &messages), messages.String())
	require.NotContains(t, messages.String(), "warning")
}

// A workload that its schedule left alone would measure nothing.
func TestEachScheduleChangesItsPayloadAndKeepsItsValues(t *testing.T) {
	for _, w := range slices.Concat(compared, stressed) {
		t.Run(w.name, func(t *testing.T) {
			var before, after strings.Builder
			module := w.module(min(w.size/10, 5))
			apply(t, module, &before, "--no-schedule")
			if strings.Contains(module, "convert-func-to-llvm") { // The evaluator does not run the LLVM dialect.
				apply(t, module, &after)
				assert.NotContains(t, after.String(), "memref.")
			} else {
				apply(t, module, &after, "--check")
			}
			assert.Equal(t, w.name == "includes", before.String() == after.String())
		})
	}
}

func TestFusionDoesNotFollowEveryPathToAProducer(t *testing.T) {
	const links = 40
	var fused strings.Builder
	apply(t, stressed[slices.IndexFunc(stressed, func(w workload) bool { return w.name == "fuse-shared" })].module(links), &fused, "--check")
	assert.Less(t, strings.Count(fused.String(), "linalg.add"), links*links)
}

func TestEachModelKeepsItsValues(t *testing.T) {
	for _, model := range models {
		t.Run(model.name, func(t *testing.T) { apply(t, model.module(2), io.Discard, "--schedule=cpu", "--check", "--strict") })
	}
}

// allocatedBytes stands in for time, which a test cannot rely on.
func allocatedBytes(t *testing.T, module string, args ...string) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.Zero(t, command.Tool{}.Run(t.Context(), append(args, "-"), strings.NewReader(module), io.Discard, io.Discard))
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestAllocationGrowsWithTheLayersNotTheirSquare(t *testing.T) {
	const layers, factor = 40, 8
	for _, flags := range []string{"cpu --diff", "cpu --emit=c", "gpu --emit=opencl", "lower_to_llvm"} {
		args := strings.Fields("--schedule=" + flags)
		shallow := allocatedBytes(t, perceptron(layers), args...)
		assert.Less(t, allocatedBytes(t, perceptron(factor*layers), args...), 1.15*factor*shallow, flags)
	}
}

// Each fusion builds the op anew, which is quadratic. Weighing each of its inputs against all the others would be cubic.
func TestFusionDoesNotWeighEveryInputOfAWideOp(t *testing.T) {
	const layers, factor = 50, 8
	shallow := allocatedBytes(t, elementwiseWithSkips(layers), "--schedule=cpu")
	assert.Less(t, allocatedBytes(t, elementwiseWithSkips(factor*layers), "--schedule=cpu"), 3*factor*shallow)
}

func BenchmarkWorkloads(b *testing.B) {
	for _, w := range slices.Concat(compared, stressed) {
		b.Run(w.name, func(b *testing.B) {
			module := w.module(int(float64(w.size) * *scale))
			for b.Loop() {
				apply(b, module, io.Discard, "opt", "--transform-interpreter")
			}
		})
	}
}
