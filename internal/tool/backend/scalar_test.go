package backend_test

import (
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Every scalar op is applied, in each type that it takes, to the numbers at which such ops go wrong. The evaluator's
// kernel says what is right, and which operands have no defined result. One program then prints the bits that
// native code gives, and the same program those that LLVM gives.

// scalarCase is one op at one type, with the operands for which it has a result.
type scalarCase struct {
	op       *payload.Op
	text     string // With the operands %0, %1 and %2.
	operands [][3]arith.Word
	want     []arith.Word // For each set of operands, each result.
}

func edgesOf(t *payload.Type, few bool) (edges []arith.Word) {
	if !t.IsFloat() {
		least := arith.Word(-1) << (t.Width() - 1)
		// The last three are just past a tie in bf16, by less than f32 or f64 can hold.
		for _, n := range []arith.Word{0, 1, -1, 2, -7, arith.Word(t.Width() - 1), least, ^least, 1<<24 + 1, 257<<22 + 1, 257<<54 + 1} {
			edges = append(edges, n.Wrap(t.Width()))
		}
		slices.Sort(edges)
		return slices.Compact(edges)
	}
	fromBits := func(bits uint64) float64 { return payload.FloatAttr{Type: t, Bits: bits}.Value() }
	tiniest := fromBits(1)
	greatest := fromBits(payload.Float(t, math.Inf(1)).Bits - 1)
	afterOne := fromBits(payload.Float(t, 1).Bits + 1)
	numbers := []float64{0, math.Copysign(0, -1), -1, 1.5, afterOne, -tiniest, math.Inf(1), math.NaN()}
	if !few {
		belowHalf := fromBits(payload.Float(t, 0.5).Bits - 1)
		pastTies := []float64{1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-8 + 0x1p-40}
		numbers = slices.Concat(numbers, pastTies, []float64{1, tiniest, greatest, math.Inf(-1), belowHalf, -0.5, 2.5, 88.5, 709.75, 1e9})
	}
	for _, x := range numbers {
		edges = append(edges, arith.Round(t, x))
	}
	return edges
}

// spellings lists the ways in which an op might be applied to types; the verifier picks those that are right.
func spellings(def *payload.OpDef) (texts []string) {
	types := strings.Fields("i1 i8 i32 i64 index f16 bf16 f32 f64")
	attrs := []string{""}
	for _, slot := range def.Attrs {
		if slot.Name == "predicate" || slot.Name == "pred" {
			attrs = nil
			cases := slot.Kind.Cases
			if slot.Name == "pred" {
				cases = arith.IntPredicate.Cases
			}
			for number, name := range cases {
				value := strconv.Itoa(number)
				if slot.Name == "pred" {
					value = "#index<cmp_predicate " + name + ">"
				}
				attrs = append(attrs, fmt.Sprintf("<{%s = %s}>", slot.Name, value))
			}
		}
	}
	operands := strings.Join([]string{"%0", "%1", "%2"}[:len(def.Operands)], ", ")
	for _, a := range types {
		for _, b := range types {
			for _, signature := range [][5]string{{a, a, a, b, b}, {a, a, a, a, b}, {a, b, b, a, a}, {a, b, b, b, b}} {
				for _, attr := range attrs {
					texts = append(texts, fmt.Sprintf("%q(%s) %s : (%s) -> (%s)", def.Name, operands, attr,
						strings.Join(signature[:len(def.Operands)], ", "), strings.Join(signature[3:3+len(def.Results)], ", ")))
				}
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func scalarCases(t *testing.T) (cases []scalarCase) {
	ctx := interp.NewContext()
	for _, name := range ctx.OpNames() {
		def := ctx.Def(name)
		dialect, _, _ := strings.Cut(name, ".")
		isScalar := slices.Contains([]string{"arith", "math", "index"}, dialect) && payload.Impl[arith.Lanewise](def) != nil
		if !isScalar || len(def.Operands) == 0 || strings.HasPrefix(name, "arith.scaling_") {
			continue
		}
		before := len(cases)
		for _, text := range spellings(def) {
			if op := validOp(ctx, text, len(def.Results)); op != nil {
				cases = append(cases, caseOf(op, text))
			}
		}
		require.Greater(t, len(cases), before, "%s was not tried", name)
	}
	return slices.DeleteFunc(cases, func(c scalarCase) bool { return len(c.operands) == 0 })
}

func validOp(ctx *payload.Context, text string, results int) *payload.Op {
	_, types, _ := strings.Cut(text, " : (")
	types, _, _ = strings.Cut(types, ")")
	var parameters []string
	for i, t := range strings.Split(types, ", ") {
		parameters = append(parameters, fmt.Sprintf("%%%d: %s", i, t))
	}
	source := fmt.Sprintf("func.func @f(%s) {\n%%r:%d = %s\nreturn\n}", strings.Join(parameters, ", "), results, text)
	module, err := grammar.Parse(ctx, payload.NewSource("op.mlir", source), grammar.ParseOptions{})
	if err != nil || payload.Verify(module) != nil {
		return nil
	}
	return module.Body().First().Body().First()
}

func caseOf(op *payload.Op, text string) scalarCase {
	c := scalarCase{op: op, text: text}
	edges := [3][]arith.Word{{0}, {0}, {0}}
	for i, operand := range op.Operands() {
		edges[i] = edgesOf(operand.Type(), op.NumOperands() == 3 || op.HasAttr("predicate"))
	}
	for _, x := range edges[0] {
		for _, y := range edges[1] {
			for _, z := range edges[2] {
				c.add([3]arith.Word{x, y, z})
			}
		}
	}
	return c
}

func (c *scalarCase) add(operands [3]arith.Word) {
	x := operands[0]
	y := operands[1]
	z := operands[2]
	switch {
	case c.op.Is("arith.remsi", "index.rems") && y == -1 && x < 0: // The least integer traps here on x86.
		return
	case c.op.Is("math.clampf") && !(y.Float() <= z.Float()): // The dialect leaves that open.
		return
	}
	var results []arith.Word
	for result := range c.op.NumResults() {
		w, defined := arith.KernelOf(c.op, result)(x, y, z)
		if !defined {
			return
		}
		results = append(results, w)
	}
	c.operands = append(c.operands, operands)
	c.want = append(c.want, results...)
}

// recast spells the conversion between a number and its bits in an i64, in either direction.
func recast(to, from string, t *payload.Type, toBits bool) string {
	narrow := fmt.Sprint("i", t.Width())
	var steps [][3]string
	switch {
	case t.IsIndex():
		steps = [][3]string{{"index_cast", "index", "i64"}}
	case t.IsFloat():
		steps = [][3]string{{"bitcast", t.String(), narrow}}
	default:
		steps = [][3]string{{"bitcast", narrow, narrow}}
	}
	if t.Width() < 64 {
		steps = append(steps, [3]string{"extui", narrow, "i64"})
	}
	if !toBits {
		slices.Reverse(steps)
	}
	text := ""
	for i, step := range steps {
		if !toBits {
			step = [3]string{strings.Replace(step[0], "extui", "trunci", 1), step[2], step[1]}
		}
		name := to
		if i < len(steps)-1 {
			name = "%between" + to[1:]
		}
		text += fmt.Sprintf("%s = arith.%s %s : %s to %s\n", name, step[0], from, step[1], step[2])
		from = name
	}
	return text
}

// printing is a module whose @all prints the bits of every result. The operands come from memory, so nothing is folded.
func printing(cases []scalarCase) string {
	var module, calls strings.Builder
	for n, c := range cases {
		var bits []string
		for _, operands := range c.operands {
			for i, operand := range c.op.Operands() {
				bits = append(bits, fmt.Sprint(int64(operands[i].Bits(operand.Type()))))
			}
		}
		table := fmt.Sprintf("memref<%dxi64>", len(bits))
		fmt.Fprintf(&module, "memref.global @in%d : %s = dense<[%s]>\n", n, table, strings.Join(bits, ", "))
		fmt.Fprintf(&module, "func.func private @case%d() {\n%%in = memref.get_global @in%[1]d : %s\n", n, table)
		fmt.Fprintf(&module, "affine.for %%i = 0 to %d step %d {\n", len(bits), c.op.NumOperands())
		for i, operand := range c.op.Operands() {
			fmt.Fprintf(&module, "%%x%d = affine.load %%in[%%i + %[1]d] : %s\n", i, table)
			module.WriteString(recast(fmt.Sprint("%", i), "%x"+strconv.Itoa(i), operand.Type(), false))
		}
		fmt.Fprintf(&module, "%%r:%d = %s\n", c.op.NumResults(), c.text)
		for i, result := range c.op.Results() {
			module.WriteString(recast(fmt.Sprint("%y", i), fmt.Sprint("%r#", i), result.Type(), true))
			fmt.Fprintf(&module, "vector.print %%y%d : i64\n", i)
		}
		module.WriteString("}\nreturn\n}\n")
		fmt.Fprintf(&calls, "func.call @case%d() : () -> ()\n", n)
	}
	return module.String() + "func.func @all() {\n" + calls.String() + "return\n}\n"
}

// agrees allows any NaN for another, and a few units in the last place where the C library does.
func agrees(op *payload.Op, t *payload.Type, want, got arith.Word) bool {
	a := want.Float()
	b := got.Float()
	if want == got || !t.IsFloat() {
		return want == got
	}
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.IsNaN(a) && math.IsNaN(b)
	}
	if op.Is("arith.maxnumf", "arith.minnumf", "math.clampf") { // Either zero will do.
		return a == b
	}
	exact := op.Dialect() != "math" ||
		op.Is("math.fma", "math.sqrt", "math.absf", "math.copysign", "math.ceil", "math.floor", "math.round", "math.roundeven", "math.trunc")
	if exact || math.Signbit(a) != math.Signbit(b) {
		return false
	}
	units := uint64(2)
	if t == payload.F64 {
		units = 1 << 12
	}
	return max(want.Bits(t), got.Bits(t))-min(want.Bits(t), got.Bits(t)) <= units
}

func compareScalars(t *testing.T, cases []scalarCase, printed string) {
	lines := strings.Fields(printed)
	var faults []string
	for _, c := range cases {
		require.GreaterOrEqual(t, len(lines), len(c.want))
		for i, want := range c.want {
			elem := c.op.Result(i % c.op.NumResults()).Type()
			bits, err := strconv.ParseInt(lines[i], 10, 64)
			require.NoError(t, err)
			got := arith.FromBits(elem, uint64(bits))
			if agrees(c.op, elem, want, got) {
				continue
			}
			var operands []payload.Attr
			for j, operand := range c.op.Operands() {
				operands = append(operands, c.operands[i/c.op.NumResults()][j].Attr(operand.Type()))
			}
			faults = append(faults, fmt.Sprintf("%s of %v: %v, but the evaluator gives %v", c.text, operands, got.Attr(elem), want.Attr(elem)))
			break
		}
		lines = lines[len(c.want):]
	}
	assert.Empty(t, lines)
	if len(faults) > 0 {
		t.Error(strings.Join(faults, "\n"))
	}
}

func TestScalarOpsAtTheirEdges(t *testing.T) {
	cases := scalarCases(t)
	for _, compiler := range []string{"clang", "gcc"} {
		t.Run(compiler, func(t *testing.T) {
			t.Setenv("CC", testenv.Program(t, compiler))
			p := load(t, printing(cases))
			kernel, err := backend.Compile(t.Context(), p.Context, backend.Functions(p.Payload, true)[0], backend.Options{})
			require.NoError(t, err)
			var printed strings.Builder
			_, err = kernel.Run(t.Context(), nil, &printed)
			require.NoError(t, err)
			compareScalars(t, cases, printed.String())
		})
	}
	t.Run("mlir-runner", func(t *testing.T) {
		runner, err := filepath.EvalSymlinks(testenv.MLIRRunner(t))
		require.NoError(t, err)
		libraries, _ := filepath.Glob(filepath.Join(filepath.Dir(runner), "../lib/libmlir_c_runner_utils.*"))
		if len(libraries) == 0 {
			testenv.Missing(t, "libmlir_c_runner_utils")
		}
		kept := slices.DeleteFunc(slices.Clone(cases), differsInLLVM)
		lowered := testenv.Output(t, printing(kept), testenv.MLIROpt(t), "--lower-affine", "--convert-math-to-funcs",
			"--convert-math-to-llvm", "--convert-math-to-libm", "--convert-scf-to-cf",
			"--convert-vector-to-llvm", "--convert-arith-to-llvm", "--convert-to-llvm",
			"--reconcile-unrealized-casts")
		flags := []string{"-e", "all", "--entry-point-result=void", "--shared-libs=" + libraries[0]}
		if runtime.GOARCH == "amd64" { // These extensions round to bf16 by an instruction that flushes subnormals.
			flags = append(flags, "--mattr=-avx512bf16,-avxneconvert")
		}
		compareScalars(t, kept, testenv.Output(t, lowered, runner, flags...))
	})
}

// differsInLLVM reports whether LLVM 22 cannot lower a case, or departs from the dialect's definition at some edge.
func differsInLLVM(c scalarCase) bool {
	t := c.op.Result(0).Type()
	switch c.op.Name() {
	case "math.isinf", "math.isnormal", "math.clampf":
		return true
	case "math.expm1", "math.log1p": // They go through exp and log, and lose what is small.
		return true
	case "arith.sitofp", "arith.uitofp", "arith.truncf", "math.fma": // They round to f32 first.
		return t == payload.BF16 && c.op.Operand(0).Type() != payload.F32
	case "arith.addui_extended":
		return t.IsIndex()
	case "math.ipowi":
		return t.IsIndex() || t == payload.I1
	case "math.fpowi": // It takes only i32, and rounds after each squaring.
		return c.op.Operand(1).Type() != payload.I32 || t == payload.F32 || t == payload.BF16
	case "index.floordivs", "index.ceildivs": // They divide on both branches, and trap on the one that is not taken.
		return true
	}
	return false
}
