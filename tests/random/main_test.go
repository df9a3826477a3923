// Package random applies seeded random steps to seeded random kernels.
//
// Each case draws a kernel and then, one at a time, steps that suit what the kernel has become. After every step the IR must
// be valid, and a step that is refused must have changed nothing. A step that succeeds without a warning must keep the
// kernel's values. A failure is shown as one file, with the payload and the one step that broke it.
package random

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/support/audit"
	"github.com/tinytile/tinytile/interp"
)

var (
	cases     = flag.Int("cases", 120, "how many kernels of each family to draw")
	sanitized = flag.Int("sanitized", 3, "how many of each family to compile too, and run under the sanitizers")
	seed      = flag.Uint64("seed", 1, "the seed of the first case; each later one takes the next number")
)

func TestMain(m *testing.M) {
	audit.Enable()
	m.Run()
}

var families = []struct {
	name string
	draw func(drawer) kernel
}{
	{"generic", genericChain},
	{"named", namedChain},
	{"memref_loops", memrefLoops},
	{"tensor_loops", tensorLoops},
	{"integers", integerChain},
}

func TestRandomStepsKeepTheValuesOfRandomKernels(t *testing.T) {
	searchFamilies(t, *cases, false, func(t *testing.T, total tally) {
		assert.GreaterOrEqual(t, total.Compared, *cases/3, "too few of the kernels were changed and compared")
	})
}

// searchFamilies tries count cases of each family. checkTally makes sure that they tested something.
func searchFamilies(t *testing.T, count int, compiles bool, checkTally func(*testing.T, tally)) {
	context := interp.NewContext()
	steps := allSteps(context)
	for _, family := range families {
		t.Run(family.name, func(t *testing.T) {
			var total tally
			reported := map[string]bool{}
			for number := *seed; number < *seed+uint64(count); number++ {
				d := drawer{rand.New(rand.NewPCG(number, 0))}
				run := trial{drawer: d, context: context, steps: steps, kernel: family.draw(d), tally: &total, compiles: compiles}
				found := run.search()
				if found != nil && !reported[found.kind()] {
					reported[found.kind()] = true
					t.Errorf("-seed=%d -cases=1 -sanitized=1: %v\n%s", number, found.cause, found.file)
				}
			}
			t.Logf("%+v", total)
			checkTally(t, total)
		})
	}
}

// drawer makes the choices of one case.
type drawer struct{ *rand.Rand }

func (d drawer) number(low, high int) int { return low + d.IntN(high-low+1) }

func (d drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d drawer) oneOf(choices ...string) string { return pick(d, choices) }

func pick[T any](d drawer, choices []T) T { return choices[d.IntN(len(choices))] }

func list(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }

// kernel is the text of a function named @kernel, and the sizes to call it with.
type kernel struct {
	text   string
	shapes [][]int
}

// functionWriter collects the arguments and the body of a kernel.
type functionWriter struct {
	drawer
	params []string
	shapes [][]int
	body   strings.Builder
	names  int
}

func (w *functionWriter) param(t string, shape ...int) string {
	name := fmt.Sprintf("%%arg%d", len(w.params))
	w.params = append(w.params, name+": "+t)
	w.shapes = append(w.shapes, shape)
	return name
}

func (w *functionWriter) line(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

func (w *functionWriter) name() string {
	w.names++
	return fmt.Sprintf("%%v%d", w.names)
}

// define writes an op with one result, and returns that.
func (w *functionWriter) define(format string, args ...any) string {
	name := w.name()
	w.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// finish returns a value of a type, or nothing if both are "".
func (w *functionWriter) finish(value, t string) kernel {
	if value != "" {
		value += " : " + t
	}
	text := fmt.Sprintf("func.func @kernel(%s) -> (%s) {\n%sreturn %s\n}\n", strings.Join(w.params, ", "), t, &w.body, value)
	return kernel{text, w.shapes}
}
