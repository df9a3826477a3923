package trace

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func read(t testing.TB, path string) *payload.Source {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return payload.NewSource(filepath.Base(path), string(text))
}

func load(t testing.TB, source *payload.Source, options interp.LoadOptions, ops ...*payload.OpDef) *interp.Program {
	p, err := interp.Load(interp.NewContext(payload.Extension{Ops: ops}), source, options)
	require.NoError(t, err)
	return p
}

func record(p *interp.Program, options Options) *Recorder {
	r := New(p, options)
	r.Finish(p.Apply(interp.Options{Observers: []interp.Observer{r.Observer()}}))
	return r
}

func pageOf(t testing.TB, source *payload.Source) string {
	var page strings.Builder
	require.NoError(t, record(load(t, source, interp.LoadOptions{}), Options{Page: true}).WritePage(&page, source.Name()))
	return page.String()
}

func scheduled(kernel, steps string) *payload.Source {
	return payload.NewSource("t.mlir",
		"!h = !transform.any_op\n"+kernel+"\ntransform.sequence failures(propagate) {\n^bb0(%root: !h):\n"+steps+"\n}\n")
}

// manyFunctions has a schedule that tiles each function in a step of its own, and keeps every handle.
func manyFunctions(count int) *payload.Source {
	var kernel, steps strings.Builder
	fmt.Fprintf(&steps,
		"%%all = transform.structured.match ops{[\"linalg.copy\"]} in %%root : (!h) -> !h\n%%op:%d = transform.split_handle %%all : (!h) -> (!h%s)\n",
		count, strings.Repeat(", !h", count-1))
	for i := range count {
		fmt.Fprintf(&kernel,
			"func.func @f%d(%%a: memref<64xf32>, %%b: memref<64xf32>) {\n  linalg.copy ins(%%a : memref<64xf32>) outs(%%b : memref<64xf32>)\n  return\n}\n",
			i)
		fmt.Fprintf(&steps, "%%tile%d, %%loop%[1]d = transform.structured.tile_using_for %%op#%[1]d tile_sizes [8] : (!h) -> (!h, !h)\n", i)
	}
	return scheduled(kernel.String(), steps.String())
}

func changedLines(diff string) (lines []string) {
	for line := range strings.Lines(diff) {
		if line[0] == '+' || line[0] == '-' {
			lines = append(lines, line[:1]+strings.TrimSpace(line[1:]))
		}
	}
	return lines
}

func TestDiffIsNotSwampedByRenumbering(t *testing.T) {
	kernel := "func.func @f(%x: i32) -> i32 {\n%dead = arith.muli %x, %x : i32\n%0 = arith.addi %x, %x : i32\n"
	for i := range 50 {
		kernel += fmt.Sprintf("%%%d = arith.muli %%%d, %%x : i32\n", i+1, i)
	}
	kernel += "return %50 : i32\n}"
	var diff strings.Builder
	record(load(t, scheduled(kernel, "transform.apply_dce to %root : !h"), interp.LoadOptions{}), Options{Diff: &diff})
	assert.Equal(t, []string{"-%dead = arith.muli %x, %x : i32"}, changedLines(diff.String()))

	// The same, where the step replaces the function, and so every value, by a copy.
	replace := &payload.OpDef{
		Name: "transform.replace_by_copy", Format: "attr-dict",
		Impls: []any{&transform.Semantics{Apply: func(s transform.State, _ *payload.Op) ([]handles.Binding, error) {
			old := s.Root().Body().First()
			fresh := s.Rewriter().At(payload.Before(old)).Clone(old, nil)
			s.Rewriter().Erase(old)
			s.Rewriter().Erase(fresh.Body().First())
			return nil, nil
		}}},
	}
	diff.Reset()
	kernel = strings.Replace(kernel, "%dead = arith.muli", "%dead = arith.subi", 1)
	record(load(t, scheduled(kernel, "transform.replace_by_copy"), interp.LoadOptions{}, replace), Options{Diff: &diff})
	assert.Equal(t, []string{"-%dead = arith.subi %x, %x : i32"}, changedLines(diff.String()))
}

func TestHunksCountLinesFromTheTop(t *testing.T) {
	var diff strings.Builder
	record(load(t, manyFunctions(9), interp.LoadOptions{}), Options{Diff: &diff})
	assert.Contains(t, diff.String(), "@@ -88,7 +88,14 @@ func.func @f8\n") // After the module's line, and eight functions of 11.
}

func TestHugeConstantsAreCut(t *testing.T) {
	one := shorten(strings.Repeat("a", 5000))
	other := shorten(strings.Repeat("a", 2500) + "b" + strings.Repeat("a", 2499))
	assert.Less(t, len(one), 500)
	assert.NotEqual(t, one, other)
}

func TestTimingAddsUpRunsAndLeavesOutTheRecorder(t *testing.T) {
	var clock time.Time
	wait := &payload.OpDef{
		Name: "transform.wait", Format: "attr-dict",
		Impls: []any{&transform.Semantics{WritesPayload: true, Apply: func(_ transform.State, op *payload.Op) ([]handles.Binding, error) {
			clock = clock.Add(time.Duration(op.Int("ms")) * time.Millisecond)
			return nil, nil
		}}},
	}
	p := load(
		t,
		scheduled("func.func private @a()\nfunc.func private @b()", `%all = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
transform.foreach %all : !h {
^bb0(%f: !h):
  transform.wait {ms = 3}
}
transform.wait {ms = 2}`),
		interp.LoadOptions{},
		wait,
	)
	r := New(p, Options{Timing: true, Diff: writerFunc(func() { clock = clock.Add(time.Hour) })})
	r.now = func() time.Time { return clock }
	clock = time.Unix(1, 0)
	r.Finish(p.Apply(interp.Options{Observers: []interp.Observer{r.Observer()}}))
	var table strings.Builder
	require.NoError(t, r.WriteTiming(&table))
	assert.Equal(t, `        ms  share   runs  step                at
     8.000 100.0%      1  sequence            t.mlir:4
     0.000   0.0%      1    structured.match  t.mlir:6
     6.000  75.0%      1    foreach           t.mlir:7
     6.000  75.0%      2      wait            t.mlir:9
     2.000  25.0%      1    wait              t.mlir:11
`, table.String())
}

type writerFunc func()

func (f writerFunc) Write(data []byte) (int, error) { f(); return len(data), nil }

func TestCrashIsRecorded(t *testing.T) {
	crash := &payload.OpDef{
		Name: "transform.crash", Format: "attr-dict",
		Impls: []any{&transform.Semantics{Apply: func(s transform.State, _ *payload.Op) ([]handles.Binding, error) {
			s.Rewriter().Erase(s.Root().Body().First())
			panic(errors.New("half way"))
		}}},
	}
	var diff strings.Builder
	source := scheduled("func.func private @a()", "transform.foreach %root : !h {\n^bb0(%m: !h):\n  transform.crash\n}")
	r := record(load(t, source, interp.LoadOptions{}, crash), Options{Diff: &diff, Page: true})
	assert.Equal(t, []string{"-func.func private @a()"}, changedLines(diff.String()))
	assert.Equal(t, 1, strings.Count(diff.String(), "fails: t.mlir:7:3: internal error in transform.crash: half way"), diff.String())
	assert.NoError(t, r.WritePage(io.Discard, "t.mlir"))
}

func TestWrittenNames(t *testing.T) {
	p := load(t,
		scheduled("", "%a, %rest:2,\n %z.0 = transform.split_handle %root : (!h) -> (!h, !h, !h, !h)\ntransform.merge_handles %a : !h"),
		interp.LoadOptions{})
	first := p.Entry.Body().First()
	var names []string
	for _, v := range append(first.Results(), p.Entry.Body().Arg(0), first.Next().Result(0)) {
		names = append(names, handleName(v))
	}
	assert.Equal(t, []string{"%a", "%rest#0", "%rest#1", "%z.0", "%root", "result 0"}, names)
}

func TestPageGrowsWithTheStepsNotTheirSquare(t *testing.T) {
	empty := len(pageOf(t, manyFunctions(2)))
	assert.Less(t, len(pageOf(t, manyFunctions(400)))-empty, 5*(len(pageOf(t, manyFunctions(100)))-empty))
}

func BenchmarkPageOfAThousandSteps(b *testing.B) {
	source := manyFunctions(1000)
	for b.Loop() {
		b.ReportMetric(float64(len(pageOf(b, source))), "page-bytes")
	}
}
