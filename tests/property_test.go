package tests

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/check"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// kernelWriter draws a chain of structured ops, each of which reads the one before.
type kernelWriter struct {
	*rapid.T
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

func (w *kernelWriter) number(low, high int) int { return rapid.IntRange(low, high).Draw(w.T, "n") }

func (w *kernelWriter) oneOf(choices ...string) string {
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
	i, j := w.number(0, len(extents)-1), w.number(0, len(extents)-1)
	switch kind := w.number(0, 11); {
	case kind == 7:
		return fmt.Sprintf("d%d + d%d", i, j), extents[i] + extents[j] - 1
	case kind == 8:
		return fmt.Sprintf("d%d * 2 + 1", i), 2 * extents[i]
	case kind == 9:
		return fmt.Sprintf("d%d floordiv 2", i), (extents[i] + 1) / 2
	case kind == 10:
		return fmt.Sprintf("d%d mod 3", i), 3
	case kind == 11 && !w.dynamic:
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
		sideMap, sideShape = append(sideMap, subscript), append(sideShape, size)
	}
	kinds := slices.Repeat([]string{`"reduction"`}, len(loops))
	for _, loop := range rapid.Permutation(loops).Draw(w.T, "order")[:w.number(max(len(loops)-2, 1), len(loops))] {
		i := slices.Index(loops, loop)
		outMap, outShape, kinds[i] = append(outMap, loop), append(outShape, source.shape[i]), `"parallel"`
	}
	side, out := w.param(sideShape), w.param(outShape)
	if !w.dynamic && w.number(0, 1) == 1 {
		fmt.Fprintf(&w.body, "%%e%d = tensor.empty() : %s\n%%f%[1]d = linalg.fill ins(%%one : %[3]s) outs(%%e%[1]d : %[2]s) -> %[2]s\n", position, out.typ, w.elem)
		out.name = fmt.Sprintf("%%f%d", position)
	}
	term, combine, cast := w.oneOf("addi", "muli", "subi"), w.oneOf("addi", "maxsi", "subi"), "%n = arith.addi %m, %m : i32"
	if w.elem == "f32" {
		term, combine, cast = w.oneOf("addf", "mulf", "subf"), w.oneOf("addf", "maximumf", "subf"), "%n = arith.sitofp %m : i32 to f32"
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
	fmt.Fprintf(&w.body, "%%r%d = linalg.generic {indexing_maps = [%s, %s, %s], iterator_types = [%s]}\n ins(%s, %s : %s, %s) outs(%s : %s) {\n",
		position, affine(loops), affine(sideMap), affine(outMap), strings.Join(kinds, ", "), source.name, side.name, source.typ, side.typ, out.name, out.typ)
	fmt.Fprintf(&w.body, "^bb0(%%x: %s, %%y: %[1]s, %%acc: %[1]s):\n%s\n%%t = arith.%s %%x, %s : %[1]s\n%%s = arith.%[5]s %%acc, %%t : %[1]s\nlinalg.yield %%s : %[1]s\n} -> %[6]s\n",
		w.elem, cast, term, operand, combine, out.typ)
	out.name = fmt.Sprintf("%%r%d", position)
	return out
}

func (w *kernelWriter) kernel() (text string, rank int) {
	w.elem, w.dynamic = w.oneOf("i32", "f32"), w.number(0, 4) == 4
	value := w.param(rapid.SliceOfN(rapid.IntRange(1, 7), 1, 3).Draw(w.T, "shape"))
	rank = len(value.shape)
	for i := range w.number(1, 3) {
		value = w.generic(i, value)
	}
	return fmt.Sprintf("func.func @kernel(%s) -> %s {\n%%one = arith.constant %s : %s\n%sreturn %s : %[2]s\n}\n",
		strings.Join(w.params, ", "), value.typ, map[string]string{"i32": "1", "f32": "1.0"}[w.elem], w.elem, &w.body, value.name), rank
}

// sizes draws a list, which may be wrong for its op, and the types of a handle for each size that is not 0.
func (w *kernelWriter) sizes(rank int) (list, loops string) {
	sizes := rapid.SliceOfN(rapid.IntRange(0, 5), max(rank-1, 1), rank).Draw(w.T, "sizes")
	nonzero := len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 0 }))
	return strings.ReplaceAll(fmt.Sprint(sizes), " ", ", "), strings.Repeat(", !h", nonzero)
}

// step draws a transform of one op, in a sequence that goes on if it is refused.
func (w *kernelWriter) step(rank int) string {
	list, loops := w.sizes(rank)
	order := strings.ReplaceAll(fmt.Sprint(rapid.Permutation([]int{0, 1, 2}[:rank]).Draw(w.T, "order")), " ", ", ")
	zero := map[string]string{"i32": "0 : i32", "f32": "0.0 : f32"}[w.elem]
	target, steps := "linalg.generic", []string{
		"transform.structured.tile_using_for %op tile_sizes " + list + " : (!h) -> (!h" + loops + ")",
		"transform.structured.fuse %op tile_sizes " + list + " : (!h) -> (!h" + loops + ")",
		"transform.structured.tile_using_forall %op tile_sizes " + list + " : (!h) -> (!h, !h)",
		"transform.structured.tile_using_forall %op num_threads " + list + " : (!h) -> (!h, !h)",
		"transform.structured.tile_reduction_using_for %op by tile_sizes = " + list + " : (!h) -> (!h, !h, !h, !h)",
		"transform.structured.tile_reduction_using_forall %op by num_threads = " + list + " : (!h) -> (!h, !h, !h, !h)",
		"transform.structured.interchange %op iterator_interchange = " + order + " : (!h) -> !h",
		fmt.Sprintf("transform.structured.split %%op after %d {dimension = %d} : !h", w.number(1, 4), w.number(0, rank-1)),
		fmt.Sprintf("transform.structured.split_reduction %%op {split_factor = %d} : (!h) -> (!h, !h, !h, !h)", w.number(2, 3)),
		fmt.Sprintf("transform.structured.pad %%op pad_to_multiple_of [4] {padding_dimensions = [%d], padding_values = [%s, %[2]s, %[2]s]} : (!h) -> (!h, !h, !h)", w.number(0, rank-1), zero),
		"transform.structured.pack %op packed_sizes = " + list + " : (!h) -> !h",
		"transform.structured.vectorize %op : !h",
		"transform.structured.vectorize %op vector_sizes [" + strings.Repeat(", 40", rank)[2:] + "] : !h",
	}
	switch w.number(0, 5) {
	case 4:
		target, steps = "scf.for", []string{
			fmt.Sprintf("transform.loop.unroll %%op {factor = %d} : !h", w.number(1, 3)),
			"%loop = transform.cast %op : !h to !transform.op<\"scf.for\">\ntransform.loop.peel %loop : (!transform.op<\"scf.for\">) -> (!h, !h)",
			"transform.loop.hoist_loop_invariant_subsets %op : !h",
			"transform.apply_licm to %op : !h",
		}
	case 5:
		target, steps = "func.func", []string{
			"transform.apply_patterns to %op { transform.apply_patterns.canonicalization } {apply_cse} : !h",
			"transform.apply_patterns to %op { transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices } : !h",
			"transform.structured.vectorize_children_and_apply_patterns %op : (!h) -> !h",
			"transform.bufferization.one_shot_bufferize %op : (!h) -> !h",
			"transform.apply_registered_pass \"linalg-fuse-elementwise-ops\" to %op : (!h) -> !h",
		}
	}
	return fmt.Sprintf(`transform.sequence %%root : !h failures(suppress) {
^bb0(%%scope: !h):
  %%all = transform.structured.match ops{[%q]} in %%scope : (!h) -> !h
  %s, %%rest = transform.split_handle %%all {fail_on_payload_too_small = false, overflow_result = 2} : (!h) -> (!h, !h, !h)
  %s
}
`, target, w.oneOf("%op, %other", "%op, %other", "%other, %op"), w.oneOf(steps...))
}

// stepInvariants checks that each step leaves valid IR, and that one that is refused changes nothing.
func stepInvariants(program *interp.Program) interp.Observer {
	var before string
	return interp.Observer{
		Before: func(*interp.Step) error {
			before = grammar.Text(program.Payload, grammar.PrintOptions{Generic: true})
			return nil
		},
		After: func(step *interp.Step, failure error) error {
			if err := payload.Verify(program.Payload); err != nil {
				return broken{fmt.Errorf("%s left invalid IR: %w", step.Op.Name(), err)}
			}
			if failure != nil && transform.IsSilenceable(failure) && len(step.Op.Regions()) == 0 &&
				before != grammar.Text(program.Payload, grammar.PrintOptions{Generic: true}) {
				return broken{fmt.Errorf("%s was refused, but changed the payload: %w", step.Op.Name(), failure)}
			}
			return nil
		},
	}
}

type broken struct{ error }

// To explore further: go test ./tests -run RandomSchedules -rapid.checks=20000 -rapid.seed=2
func TestRandomSchedulesKeepTheValuesOfRandomKernels(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, f.Value.Set(value))
		}
	}
	builtins, runs, compared := interp.NewContext(), 0, 0
	rapid.Check(t, func(t *rapid.T) {
		w := &kernelWriter{T: t}
		text, rank := w.kernel()
		text = "!h = !transform.any_op\n" + text + "module attributes {transform.with_named_sequence} {\n" +
			"transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {\n"
		for range w.number(1, 4) {
			text += w.step(rank)
		}
		text += "transform.yield\n}\n}\n"
		runs++
		doubted := false
		ctx := builtins.WithReporter(func(d *payload.Diagnostic) { doubted = doubted || d.Severity == payload.SeverityWarning })
		program, err := interp.Load(ctx, payload.NewSource("random.mlir", text), interp.LoadOptions{})
		require.NoError(t, err, text)
		original := grammar.Text(program.Payload, grammar.PrintOptions{})
		checker := check.New(context.Background(), program, interp.Options{})
		err = program.Apply(interp.Options{Observers: []interp.Observer{checker.Observer(), stepInvariants(program)}})
		require.False(t, errors.As(err, new(broken)) || errors.As(err, new(*interp.Panic)), "%v\n%s", err, text)
		if err != nil || doubted {
			return // The user was told.
		}
		report, err := checker.Finish()
		require.NoError(t, err, text)
		if len(report.Passed) == 1 && original != grammar.Text(program.Payload, grammar.PrintOptions{}) {
			compared++
		}
	})
	require.Greater(t, compared, runs/4, "too few of the %d schedules changed a kernel that could be checked", runs)
}
