package frontend

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/command"
)

var nests = flag.Int("nests", 300, "how many random loop nests to raise")

// buffers are the arguments of a random kernel. The last is a view that overlaps the first.
var buffers = []struct {
	name, spelled string
	rank          int
}{
	{"%a", "memref<24x24xi32>", 2}, {"%b", "memref<24x24xi32>", 2}, {"%c", "memref<24x24xi32>", 2},
	{"%x", "memref<24xi32>", 1}, {"%y", "memref<24xi32>", 1}, {"%s", "memref<i32>", 0},
	{"%row", "memref<24xi32, strided<[1], offset: 24>>", 1},
}

// nestWriter makes a nest of integer arithmetic whose accesses are in bounds.
type nestWriter struct {
	*rand.Rand
	strings.Builder
	names int
}

func (w *nestWriter) define(format string, args ...any) string {
	w.names++
	fmt.Fprintf(w, "%%v%d = %s\n", w.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.names)
}

func pick[T any](w *nestWriter, list ...T) T { return list[w.IntN(len(list))] }

// element spells a place, given induction variables that lie between 0 and 4.
func (w *nestWriter) element(ivs []string) string {
	buffer := pick(w, buffers...)
	order := w.Perm(len(ivs))
	subscripts := make([]string, buffer.rank)
	for dim := range subscripts {
		form := pick(w, "i", "i", "i", "i", "i", "i", "i", "i", "i + 1", "4 - i", "i * 2", "i + j", "i * 4 + j", "i - j + 4", "3", "i floordiv 2")
		subscripts[dim] = w.define("affine.apply affine_map<(i, j) -> (%s)>(%s, %s)", form, ivs[order[dim%len(ivs)]], pick(w, ivs...))
	}
	return fmt.Sprintf("%s[%s] : %s", buffer.name, strings.Join(subscripts, ", "), buffer.spelled)
}

func (w *nestWriter) term(ivs, known []string, depth int) string {
	switch choice := w.IntN(10); {
	case choice < 3 && depth < 2:
		return w.define("arith.%s %s, %s : i32",
			pick(w, "muli", "muli", "addi", "subi", "maxsi"), w.term(ivs, known, depth+1), w.term(ivs, known, depth+1))
	case choice == 3:
		return w.define("arith.index_cast %s : index to i32", pick(w, ivs...))
	case choice < 6:
		return pick(w, known...)
	}
	return w.define("memref.load %s", w.element(ivs))
}

func (w *nestWriter) fold(old string, ivs, known []string) string {
	return w.define("arith.%s %s, %s : i32", pick(w, "addi", "addi", "addi", "subi", "maxsi", "muli"), old, w.term(ivs, known, 0))
}

// loop writes a loop, which carries a value if init is not "", and returns its result.
func (w *nestWriter) loop(ivs, known []string, init string) string {
	w.names++
	iv := fmt.Sprintf("%%i%d", w.names)
	carried := fmt.Sprintf("%%acc%d", w.names)
	result := fmt.Sprintf("%%r%d", w.names)
	lower := pick(w, 0, 0, 0, 1, 2)
	upper := pick(w, "3", "4", "4", "5", "%n")
	step := pick(w, 1, 1, 1, 2)
	dialect := "affine"
	header := fmt.Sprintf("%d to %s step %d", lower, upper, step)
	if w.IntN(2) == 0 {
		dialect = "scf"
		header = fmt.Sprintf("%%c%d to %s step %%c%d", lower, strings.Replace("%c"+upper, "%c%", "%", 1), step)
	}
	ivs = append(ivs[:len(ivs):len(ivs)], iv)
	if init == "" {
		fmt.Fprintf(w, "%s.for %s = %s {\n", dialect, iv, header)
		w.statements(ivs, known, 1+w.IntN(4)/2)
		w.WriteString("}\n")
		return ""
	}
	fmt.Fprintf(w, "%s = %s.for %s = %s iter_args(%s = %s) -> (i32) {\n", result, dialect, iv, header, carried, init)
	if w.IntN(4) == 0 {
		known = w.statements(ivs, append(known[:len(known):len(known)], carried), 1)
	}
	if len(ivs) < 3 && w.IntN(3) == 0 {
		carried = w.loop(ivs, known, carried)
	} else {
		carried = w.fold(carried, ivs, known)
	}
	fmt.Fprintf(w, "%s.yield %s : i32\n}\n", dialect, carried)
	return result
}

func (w *nestWriter) statements(ivs, known []string, count int) []string {
	for range count {
		place := w.element(ivs)
		var stored string
		switch choice := w.IntN(8); {
		case choice < 3 && len(ivs) < 3:
			w.loop(ivs, known, "")
			continue
		case choice == 3 && len(ivs) < 3:
			stored = w.loop(ivs, known, pick(w, w.define("memref.load %s", place), pick(w, known...)))
		case choice < 7:
			stored = w.fold(w.define("memref.load %s", place), ivs, known)
		default:
			stored = w.term(ivs, known, 0)
		}
		fmt.Fprintf(w, "memref.store %s, %s\n", stored, place)
		known = append(known[:len(known):len(known)], pick(w, stored, w.term(ivs, known, 1)))
	}
	return known
}

func randomKernel(seed int) string {
	w := &nestWriter{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	w.WriteString("func.func @kernel(%size: i32, %k: i32")
	for _, buffer := range buffers[:len(buffers)-1] {
		fmt.Fprintf(w, ", %s: %s", buffer.name, buffer.spelled)
	}
	w.WriteString(") {\n%row = memref.subview %a[1, 0] [1, 24] [1, 1] : memref<24x24xi32> to memref<24xi32, strided<[1], offset: 24>>\n")
	for i := range 6 {
		fmt.Fprintf(w, "%%c%d = arith.constant %[1]d : index\n", i)
	}
	w.WriteString("%any = arith.index_cast %size : i32 to index\n%n = arith.remui %any, %c5 : index\n")
	if w.IntN(5) == 0 {
		fmt.Fprintf(w, "memref.store %s, %%s[] : memref<i32>\n", w.loop(nil, []string{"%k"}, "%k"))
	} else {
		w.loop(nil, []string{"%k"}, "")
	}
	return w.String() + "return\n}\n"
}

func TestRaisingKeepsWhatRandomNestsCompute(t *testing.T) {
	raised := 0
	for seed := range *nests {
		var stdout, stderr bytes.Buffer
		kernel := randomKernel(seed)
		command.Tool{}.Run(t.Context(), []string{"-", "--schedule=raise_loops", "--check"}, strings.NewReader(kernel), &stdout, &stderr)
		if strings.Contains(stdout.String(), "linalg.") {
			raised++
		} else if stdout.Len() > 0 {
			continue
		}
		require.True(t, strings.HasPrefix(stderr.String(), "checked: @kernel gives the same results"), "seed %d\n%s\n%s", seed, &stderr, kernel)
	}
	require.Greater(t, raised, *nests/3)
	t.Log(raised, "were raised")
}
