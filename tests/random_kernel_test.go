package tests

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// drawer makes the choices of a property test.
type drawer struct{ *rapid.T }

// kernelWriter draws a chain of structured ops, each of which reads the one before.
type kernelWriter struct {
	drawer
	elem    string
	dynamic bool
	params  []string
	body    strings.Builder
}

type tensor struct {
	name  string
	shape []int
	typ   string
}

func (w drawer) number(low, high int) int { return rapid.IntRange(low, high).Draw(w.T, "n") }

func (w drawer) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(w.T, "choice")
}

func (w *kernelWriter) param(shape []int) tensor {
	t := tensor{name: fmt.Sprintf("%%arg%d", len(w.params)), shape: shape, typ: "tensor<"}
	for _, size := range shape {
		if w.dynamic {
			t.typ += "?x"
		} else {
			t.typ += fmt.Sprint(size, "x")
		}
	}
	t.typ += w.elem + ">"
	w.params = append(w.params, t.name+": "+t.typ)
	return t
}

// subscript is an expression over loops, with the size that it needs.
func (w *kernelWriter) subscript(extents []int) (string, int) {
	i := w.number(0, len(extents)-1)
	j := w.number(0, len(extents)-1)
	switch kind := w.number(0, 11); {
	case kind == 7:
		return fmt.Sprintf("d%d + d%d", i, j), max(extents[i]+extents[j]-1, 0)
	case kind == 8:
		return fmt.Sprintf("d%d * 2 + 1", i), 2 * extents[i]
	case kind == 9:
		return fmt.Sprintf("d%d floordiv 2", i), (extents[i] + 1) / 2
	case kind == 10:
		return fmt.Sprintf("d%d mod 3", i), 3
	case kind == 11 && !w.dynamic && extents[i] > 0:
		return fmt.Sprintf("%d - d%d", extents[i]-1, i), extents[i]
	}
	return fmt.Sprint("d", i), extents[i]
}

func (w *kernelWriter) generic(position int, source tensor) tensor {
	loops := make([]string, len(source.shape))
	for i := range loops {
		loops[i] = fmt.Sprint("d", i)
	}
	var sideMap, outMap []string
	var sideShape, outShape []int
	for range w.number(0, 2) {
		subscript, size := w.subscript(source.shape)
		sideMap = append(sideMap, subscript)
		sideShape = append(sideShape, size)
	}
	kinds := slices.Repeat([]string{`"reduction"`}, len(loops))
	for _, loop := range rapid.Permutation(loops).Draw(w.T, "order")[:w.number(max(len(loops)-2, 1), len(loops))] {
		i := slices.Index(loops, loop)
		outMap = append(outMap, loop)
		outShape = append(outShape, source.shape[i])
		kinds[i] = `"parallel"`
	}
	side := w.param(sideShape)
	out := w.param(outShape)
	if !w.dynamic && w.number(0, 1) == 1 {
		fmt.Fprintf(&w.body, "%%e%d = tensor.empty() : %s\n%%f%[1]d = linalg.fill ins(%%one : %[3]s) outs(%%e%[1]d : %[2]s) -> %[2]s\n",
			position, out.typ, w.elem)
		out.name = fmt.Sprintf("%%f%d", position)
	}
	term := w.oneOf("addi", "muli", "subi")
	combine := w.oneOf("addi", "maxsi", "subi")
	cast := "%n = arith.addi %m, %m : i32"
	if w.elem == "f32" {
		term = w.oneOf("addf", "mulf", "subf")
		combine = w.oneOf("addf", "maximumf", "subf")
		cast = "%n = arith.sitofp %m : i32 to f32"
	}
	operand := w.oneOf("%y", "%y", "%n")
	if operand == "%n" {
		cast = fmt.Sprintf("%%i = linalg.index %d : index\n%%m = arith.index_cast %%i : index to i32\n%s", w.number(0, len(loops)-1), cast)
	} else {
		cast = ""
	}
	affine := func(results []string) string {
		return fmt.Sprintf("affine_map<(%s) -> (%s)>", strings.Join(loops, ", "), strings.Join(results, ", "))
	}
	fmt.Fprintf(
		&w.body,
		"%%r%d = linalg.generic {indexing_maps = [%s, %s, %s], iterator_types = [%s]}\n ins(%s, %s : %s, %s) outs(%s : %s) {\n",
		position,
		affine(loops),
		affine(sideMap),
		affine(outMap),
		strings.Join(kinds, ", "),
		source.name,
		side.name,
		source.typ,
		side.typ,
		out.name,
		out.typ,
	)
	fmt.Fprintf(&w.body,
		"^bb0(%%x: %s, %%y: %[1]s, %%acc: %[1]s):\n%s\n%%t = arith.%s %%x, %s : %[1]s\n%%s = arith.%[5]s %%acc, %%t : %[1]s\nlinalg.yield %%s : %[1]s\n} -> %[6]s\n",
		w.elem, cast, term, operand, combine, out.typ)
	out.name = fmt.Sprintf("%%r%d", position)
	return out
}

func (w *kernelWriter) kernel() (text string, rank int) {
	w.elem, w.dynamic = w.oneOf("i32", "f32"), w.number(0, 4) == 4
	value := w.param(rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 0}), 1, 3).Draw(w.T, "shape"))
	rank = len(value.shape)
	for i := range w.number(1, 3) {
		value = w.generic(i, value)
	}
	return fmt.Sprintf("func.func @kernel(%s) -> %s {\n%%one = arith.constant %s : %s\n%sreturn %s : %[2]s\n}\n",
		strings.Join(w.params, ", "), value.typ, map[string]string{"i32": "1", "f32": "1.0"}[w.elem], w.elem, &w.body, value.name), rank
}
