package tests

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const tensorPrograms = 150

// tensorWriter writes a random function in which tensors are freely reused after being updated.
// WHOLE and HALF stand for its two tensor types.
type tensorWriter struct {
	*rand.Rand
	text           strings.Builder
	names          int
	wholes, halves []string
}

func tensorProgram(seed uint64) string {
	w := &tensorWriter{Rand: rand.New(rand.NewPCG(seed, 1)), wholes: []string{"%a", "%b", "%table"}}
	w.line("func.func private @helper%d(%%x: WHOLE, %%y: WHOLE) -> WHOLE {", seed)
	w.line("%%r = linalg.sub ins(%%x, %%y : WHOLE, WHOLE) outs(%%x : WHOLE) -> WHOLE\nreturn %%r : WHOLE\n}")
	w.line("func.func @kernel%d(%%a: WHOLE, %%b: WHOLE {bufferization.writable = false}, %%k: i32) -> (WHOLE, WHOLE) {", seed)
	for n := range 4 {
		w.line("%%c%d = arith.constant %d : index", n, n)
	}
	w.line("%%table = arith.constant dense<[3, 1, 4, 1]> : WHOLE\n%%empty = tensor.empty() : WHOLE")
	w.line("%%first = tensor.extract %%a[%%c0] : WHOLE\n%%yes = arith.cmpi slt, %%first, %%k : i32\n%%no = arith.cmpi sge, %%first, %%k : i32")
	w.block(3+w.IntN(8), 2, seed)
	w.line("return %s, %s : WHOLE, WHOLE\n}", w.recent(), w.whole())
	return strings.NewReplacer("WHOLE", "tensor<4xi32>", "HALF", "tensor<2xi32>").Replace(w.text.String())
}

func (w *tensorWriter) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }
func (w *tensorWriter) pick(list ...string) string      { return list[w.IntN(len(list))] }
func (w *tensorWriter) recent() string                  { return w.wholes[len(w.wholes)-1] }
func (w *tensorWriter) whole() string                   { return w.pick(w.recent(), w.pick(w.wholes...)) }

func (w *tensorWriter) name() string {
	w.names++
	return fmt.Sprintf("%%v%d", w.names)
}

// region writes a block that sees more tensors, and returns one for it to yield.
func (w *tensorWriter) region(depth int, seed uint64, args ...string) string {
	wholes := w.wholes
	halves := w.halves
	w.wholes = append(slices.Clip(wholes), args...)
	w.block(1+w.IntN(3), depth-1, seed)
	yielded := w.pick(w.recent(), w.whole())
	w.wholes = wholes
	w.halves = halves
	return yielded
}

func (w *tensorWriter) block(length, depth int, seed uint64) {
	for range length {
		v := w.name()
		x := w.whole()
		y := w.whole()
		offset := w.IntN(3)
		switch kind := w.IntN(10 + 4*min(depth, 1)); {
		case kind == 0:
			w.line("%s = linalg.fill ins(%%k : i32) outs(%s : WHOLE) -> WHOLE", v, w.pick(x, "%empty"))
		case kind <= 2:
			w.line("%s = linalg.add ins(%s, %s : WHOLE, WHOLE) outs(%s : WHOLE) -> WHOLE", v, x, y, w.pick(x, w.whole(), "%empty"))
		case kind == 3:
			w.line("%s.e = tensor.extract %s[%%c%d] : WHOLE\n%s = tensor.insert %s.e into %s[%%c3] : WHOLE", v, x, offset, v, v, y)
		case kind == 4:
			w.line("%s = arith.select %s, %s, %s : WHOLE", v, w.pick("%yes", "%no"), x, y)
		case kind == 5:
			w.line("%s = func.call @helper%d(%s, %s) : (WHOLE, WHOLE) -> WHOLE", v, seed, x, y)
		case kind == 6:
			w.line("%s.r = vector.transfer_read %s[%%c%d], %%k : WHOLE, vector<2xi32>", v, x, w.IntN(3))
			w.line("%s = vector.transfer_write %s.r, %s[%%c%d] : vector<2xi32>, WHOLE", v, v, y, offset)
		case kind <= 9:
			w.line("%s.s = tensor.extract_slice %s[%d] [2] [1] : WHOLE to HALF", v, x, offset)
			w.halves = append(slices.Clip(w.halves), v+".s")
			w.line("%s.u = linalg.mul ins(%s.s, %s : HALF, HALF) outs(%s : HALF) -> HALF",
				v, v, w.pick(w.halves...), w.pick(v+".s", w.pick(w.halves...)))
			w.halves = append(w.halves, v+".u")
			w.line("%s = tensor.insert_slice %s into %s[%s] [2] [1] : HALF into WHOLE",
				v, w.pick(v+".u", w.pick(w.halves...)), w.pick(x, x, y), w.pick(fmt.Sprint(offset), "1"))
		case kind == 10:
			w.line("%s = scf.if %s -> WHOLE {", v, w.pick("%yes", "%no"))
			w.line("scf.yield %s : WHOLE\n} else {", w.region(depth, seed))
			w.line("scf.yield %s : WHOLE\n}", w.region(depth, seed))
		case kind == 11:
			w.line("%s, %s.2 = scf.for %s.i = %%c0 to %%c%d step %%c1 iter_args(%s.x = %s, %s.y = %s) -> (WHOLE, WHOLE) {",
				v, v, v, w.IntN(4), v, x, v, y)
			yielded := w.region(depth, seed, v+".y", v+".x")
			w.line("scf.yield %s, %s : WHOLE, WHOLE\n}", yielded, w.pick(v+".y", v+".y", v+".x", x, yielded))
			w.wholes = append(w.wholes, v+".2")
		case kind == 12:
			w.line("%s, %s.n = scf.while (%s.x = %s, %s.i = %%c0) : (WHOLE, index) -> (WHOLE, index) {", v, v, v, x, v)
			w.line("%s.c = arith.cmpi slt, %s.i, %%c2 : index", v, v)
			w.line("scf.condition(%s.c) %s, %s.i : WHOLE, index\n} do {\n^bb0(%s.y: WHOLE, %s.j: index):", v, w.region(depth, seed, v+".x"), v, v, v)
			w.line("%s.k = arith.addi %s.j, %%c1 : index\nscf.yield %s, %s.k : WHOLE, index\n}", v, v, w.region(depth, seed, v+".y"), v)
		default:
			addend := v + ".t"
			if w.IntN(2) == 0 {
				x = "%empty"
				addend = v + ".s"
			}
			w.line("%s = scf.forall (%s.i) = (0) to (4) step (2) shared_outs(%s.o = %s) -> (WHOLE) {", v, v, v, x)
			w.line("%s.s = tensor.extract_slice %s[%d] [2] [1] : WHOLE to HALF", v, w.region(depth, seed), offset)
			w.line("%s.t = tensor.extract_slice %s.o[%s.i] [2] [1] : WHOLE to HALF", v, v, v)
			w.line("%s.u = linalg.add ins(%s.s, %s : HALF, HALF) outs(%s : HALF) -> HALF", v, v, addend, w.pick(v+".t", v+".s"))
			w.line("scf.forall.in_parallel {\ntensor.parallel_insert_slice %s.u into %s.o[%s.i] [2] [1] : HALF into WHOLE\n}\n}", v, v, v)
		}
		w.wholes = append(slices.Clip(w.wholes), v)
	}
}

func afterPasses(t require.TestingT, ir *payload.Context, text, passes string) *payload.Op {
	module, err := grammar.Parse(ir, payload.NewSource("random.mlir", text), grammar.ParseOptions{})
	require.NoError(t, err, text)
	if passes != "" {
		require.NoError(t, pipeline.RunText(payload.NewRewriter(ir), module, passes), "%s\n%s", passes, text)
	}
	require.NoError(t, payload.Verify(module), "%s\n%s", passes, text)
	return module
}

// evaluateKernel returns the results and the read-only argument, and how many buffers were left allocated.
func evaluateKernel(t require.TestingT, ir *payload.Context, module *payload.Op, about string) (values []string, unfreed int) {
	rw := payload.NewRewriter(ir)
	// Iterations may share a buffer that nothing reads, which the evaluator would report.
	require.NoError(t, pipeline.RunText(rw, module, "scf-forall-to-for"))
	for _, op := range module.Find("memref.alloc", "memref.dealloc") {
		rw.InsertBefore(op)
		rw.Create("vector.print", payload.Spec{Args: []*payload.Value{rw.Constant(payload.Bool(op.Is("memref.alloc")))}})
	}
	args := []*array.Array{
		array.Random(payload.I32, []int64{4}, 1),
		array.Random(payload.I32, []int64{4}, 2),
		array.Random(payload.I32, nil, 3),
	}
	var printed strings.Builder
	results, err := eval.Evaluate(context.Background(), ir, module.Body().Last(), args, eval.Options{Output: &printed, MostWork: 100_000})
	require.NoError(t, err, about)
	readOnly := args[1]
	if len(results) > 2 {
		readOnly = results[3].Array
	}
	return []string{
		results[0].String(),
		results[1].String(),
		readOnly.String(),
	}, strings.Count(printed.String(), "1") - strings.Count(printed.String(), "0")
}

const bufferizeAll = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "

func TestBufferizationKeepsValues(t *testing.T) {
	ir := interp.NewContext()
	for seed := range uint64(tensorPrograms) {
		text := tensorProgram(seed)
		want, _ := evaluateKernel(t, ir, afterPasses(t, ir, text, ""), text)
		for _, passes := range []string{
			bufferizeAll + "}",
			bufferizeAll + "analysis-heuristic=top-down},cse,canonicalize,drop-equivalent-buffer-results",
			bufferizeAll + "analysis-heuristic=bottom-up-from-terminators},func.func(buffer-hoisting,buffer-loop-hoisting,promote-buffers-to-stack)",
			bufferizeAll + fmt.Sprintf("analysis-fuzzer-seed=%d function-boundary-type-conversion=identity-layout-map},fold-memref-alias-ops", seed+1),
			"canonicalize,eliminate-empty-tensors," + bufferizeAll + "copy-before-write}",
		} {
			got, _ := evaluateKernel(t, ir, afterPasses(t, ir, text, passes), passes+"\n"+text)
			require.Equal(t, want, got, "%s\n%s", passes, text)
		}
	}
}

// The evaluator stops at a double free and at a use after free.
func TestDeallocationFreesAllButTheResults(t *testing.T) {
	ir := interp.NewContext()
	for seed := range uint64(tensorPrograms) {
		text := tensorProgram(seed)
		want, _ := evaluateKernel(t, ir, afterPasses(t, ir, text, ""), text)
		passes := bufferizeAll + fmt.Sprintf(
			"},buffer-deallocation-pipeline{private-function-dynamic-ownership=%t},convert-bufferization-to-memref", seed%2 == 0)
		got, unfreed := evaluateKernel(t, ir, afterPasses(t, ir, text, passes), text)
		require.Equal(t, want, got, text)
		require.Contains(t, []int{1, 2}, unfreed, text)
	}
}

// Loops that carry tensors are left out: upstream lets them share buffers that must not be shared.
func TestBufferizationCopiesNoMoreThanUpstream(t *testing.T) {
	var text strings.Builder
	for seed := range uint64(4 * tensorPrograms) {
		if program := tensorProgram(seed); !strings.Contains(program, "scf.while") && !strings.Contains(program, "iter_args") {
			text.WriteString(program)
		}
	}
	ir := interp.NewContext()
	passes := bufferizeAll + "}"
	theirs := afterPasses(t, ir, testenv.Output(t, text.String(), testenv.MLIROpt(t), "--pass-pipeline=builtin.module("+passes+")"),
		"").Find("func.func")
	for i, ours := range afterPasses(t, ir, text.String(), passes).Find("func.func") {
		for _, name := range []string{"memref.alloc", "memref.copy"} {
			require.LessOrEqual(t, len(ours.Find(name)), len(theirs[i].Find(name)), "%s in @%s", name, ours.SymbolName())
		}
	}
}

func BenchmarkBufferizeChain(b *testing.B) {
	for _, length := range []int{1000, 10000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			var text strings.Builder
			text.WriteString("!t = tensor<8xf32>\nfunc.func @chain(%v0: !t, %x: !t) -> !t {\n")
			for i := range length {
				fmt.Fprintf(&text, "%%v%d = linalg.add ins(%%v%d, %%x : !t, !t) outs(%%v%d : !t) -> !t\n", i+1, i, i)
			}
			fmt.Fprintf(&text, "return %%v%d : !t\n}", length)
			ir := interp.NewContext()
			module := afterPasses(b, ir, text.String(), "")
			rw := payload.NewRewriter(ir)
			for b.Loop() {
				require.NoError(b, pipeline.RunText(rw, rw.Clone(module, nil), bufferizeAll+"}"))
			}
		})
	}
}
