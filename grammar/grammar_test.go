package grammar_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

var builtins = sync.OnceValue(func() *payload.Context { return interp.NewContext() })

func read(ctx *payload.Context, text string) (*payload.Op, error) {
	module, err := grammar.Parse(ctx, payload.NewSource("in.mlir", text), grammar.ParseOptions{AllowUnregistered: true})
	if err != nil {
		return nil, err
	}
	return module, payload.Verify(module)
}

func mustRead(t testing.TB, text string) *payload.Op {
	t.Helper()
	module, err := read(builtins(), text)
	require.NoError(t, err)
	return module
}

func forms(t testing.TB) string {
	text, err := os.ReadFile("testdata/forms.mlir")
	require.NoError(t, err)
	return string(text)
}

func TestEveryWayOfPrintingReadsBack(t *testing.T) {
	text := forms(t)
	for _, options := range []grammar.PrintOptions{{}, {Generic: true}, {DebugInfo: true}, {Generic: true, DebugInfo: true}} {
		printed := grammar.Text(mustRead(t, text), options)
		assert.Equal(t, text, grammar.Text(mustRead(t, printed), grammar.PrintOptions{}), "%+v", options)
	}
}

func TestPrintsWhatMLIROptDoes(t *testing.T) {
	tool := testenv.MLIROpt(t)
	text := forms(t) + `#later = loc(fused<"why">["a.py":1:2 to 3:4, "name"("b.py":5:6), unknown])
"other.a"() {d = distinct[9]<1 : i8>, e = distinct[2]<>, l = loc(callsite("f" at "g"))} : () -> () loc(#last)
#last = loc(callsite(#later at "c.py":7:8))
`
	for flag, options := range map[string]grammar.PrintOptions{
		"--verify-each":            {},
		"--mlir-print-op-generic":  {Generic: true},
		"--mlir-print-local-scope": {LocalScope: true},
		"--mlir-print-debuginfo":   {DebugInfo: true},
	} {
		module, err := grammar.Parse(builtins(), payload.NewSource("<stdin>", text), grammar.ParseOptions{AllowUnregistered: true})
		require.NoError(t, err)
		assert.Equal(t, testenv.Output(t, text, tool, "--allow-unregistered-dialect", flag), grammar.Text(module, options)+"\n", flag)
	}
}

func TestEveryFormatCompiles(t *testing.T) {
	for _, name := range builtins().OpNames() {
		assert.NoError(t, grammar.CheckFormats(builtins().Def(name)))
	}
	assert.ErrorContains(t, grammar.CheckFormats(&payload.OpDef{Name: "my.op", Format: "$missing"}), "nothing is named $missing")
}

func TestAttributesTakeTheirNormalSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"255 : i8":                               "-1 : i8",
		"0xFF : ui8":                             "255 : ui8",
		"1 : i1":                                 "true",
		"18446744073709551616 : i65":             "-18446744073709551616 : i65",
		"0.1 : f16":                              "9.997550e-02 : f16",
		"0x7F800000 : f32":                       "0x7F800000 : f32",
		`{b, "a b" = [1, 2.0], mod}`:             `{"a b" = [1, 2.000000e+00], b, mod}`,
		`@a::@"b c"`:                             `@a::@"b c"`,
		`"\n\t\41"`:                              `"\0A\09A"`,
		"dense<[3, 3]> : vector<2xi4>":           "dense<3> : vector<2xi4>",
		`dense<"0x05"> : vector<3xi1>`:           "dense<[true, false, true]> : vector<3xi1>",
		"dense<[[]]> : tensor<1x0xf32>":          "dense<> : tensor<1x0xf32>",
		"dense<(1, -2)> : tensor<complex<i8>>":   "dense<(1,-2)> : tensor<complex<i8>>",
		`dense<["a", "a"]> : tensor<2x!my.text>`: `dense<"a"> : tensor<2x!my.text>`,
		"sparse<[[0, 1]], [5]> : tensor<2x2xi8>": "sparse<[[0, 1]], 5> : tensor<2x2xi8>",
		"array<i1: true,false>":                  "array<i1: true, false>",
		"affine_map<(i, mod)[n] -> (-i + n * 2, mod mod 3)>":    "affine_map<(d0, d1)[s0] -> (-d0 + s0 * 2, d1 mod 3)>",
		"affine_set<(i)[n] : (i <= n, i == 2)>":                 "affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 2 == 0)>",
		"memref< 0 x ? x f32, affine_map<(i, j) -> (i, j)>, 0>": "memref<0x?xf32>",
		"(i32) -> (tuple<si8, vector<[2]xbf16>>)":               "(i32) -> tuple<si8, vector<[2]xbf16>>",
		"#arith.fastmath<ninf, nnan>":                           "#arith.fastmath<nnan,ninf>",
		"#my<thing<a -> b>>":                                    "#my.thing<a -> b>",
		`loc(fused["a", unknown, fused["a"]])`:                  `loc("a")`,
	} {
		attr, err := grammar.ParseAttr(written)
		if assert.NoError(t, err, written) {
			assert.Equal(t, want, attr.String())
		}
	}
}

func TestFaultyAttributesAreExplained(t *testing.T) {
	for written, want := range map[string]string{
		"256 : i8":                            "1:1: error: 256 does not fit in i8",
		"-1 : ui8":                            "-1 does not fit in ui8",
		"1 : f32":                             "1 is an integer, but its type is f32",
		"dense<[[1], [2, 3]]> : tensor<2xi8>": "1:13: error: this list has length 2, and those before it 1",
		"dense<[1, 2]> : tensor<3xi8>":        "the elements have shape [2], but their type is tensor<3xi8>",
		`dense<"0x010203"> : tensor<2xi16>`:   "holds 3 bytes, but tensor<2xi16> has 2 elements of 2 bytes",
		"affine_map<(i) -> (i * i)>":          "both factors depend on a dimension",
		"affine_map<(i) -> (j)>":              "'j' is not a declared dimension or symbol",
		"memref<4xf32, strided<[1, 1]>>":      "the layout has 2 dimensions, but the memref has 1",
		"vector<?xf32>":                       "must be positive constants",
		"tensor<4xf32":                        "expected '>', but found the end of the input",
		"tensor<4x>":                          "expected a type, but found '>'",
		"{a = 1, a = 2}":                      "1:9: error: attribute 'a' is given twice",
		`"open`:                               "this string is not closed",
		"“text”":                              "found a typographic quote",
		"[1,\u00A02]":                         "found a non-breaking space",
		strings.Repeat("[", 2000):             "brackets nest more than 1000 deep",
		"dense<" + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "> : tensor<1xi8>": "than 1000 lists",
	} {
		_, err := grammar.ParseAttr(written)
		assert.ErrorContains(t, err, want, written)
	}
}

func TestFaultyOpsAreExplained(t *testing.T) {
	inFunction := func(body string) string { return "func.func @f(%x: i32) {\n" + body + "\nreturn\n}" }
	for text, want := range map[string]string{
		inFunction("%y = arith.adi %x, %x : i32"):            "2:6: error: unknown op 'arith.adi'; did you mean arith.addi?",
		inFunction("%y = arith.addi %x, %z : i32"):           "2:21: error: %z is not defined",
		inFunction("%y = arith.addi %x, %x : i64"):           "2:17: error: %x is used as i64, but it is i32",
		inFunction("%y = arith.addi %x, %x#1 : i32"):         "there is no %x#1",
		inFunction("%x = arith.addi %x, %x : i32"):           "2:1: error: %x is defined twice",
		inFunction("%y:2 = arith.addi %x, %x : i32"):         "has 1 result, but the names before it stand for 2",
		inFunction("%y = arith.addi %x, %x"):                 "2:23: error: expected ':', but found 'return'",
		inFunction("%y = arith.cmpi sltt, %x, %x : i32"):     "did you mean slt?",
		inFunction(`"arith.addi"(%x) : (i32, i32) -> i32`):   "it cannot take 1 operand",
		inFunction(`"cf.cond_br"(%x)[^a, ^a] : (i32) -> ()`): "it needs operandSegmentSizes",
		inFunction("cf.br ^missing"):                         "2:7: error: this region has no block named ^missing",
		inFunction("nvvm.barrier0"):                          "unknown op 'nvvm.barrier0'",
		"#map0 = 1\n\"a.b\"() {m = #map1} : () -> ()":        "#map1 is not defined before this use; did you mean #map0?",
		"func.func @f() {\n  return\n":                       "expected '}', but found the end of the input",
		strings.Repeat("module {", 2000):                     "regions nest more than 1000 deep",
	} {
		_, err := read(builtins(), text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestUnknownDialectsNeedTheOption(t *testing.T) {
	parse := func(name string) error {
		_, err := grammar.Parse(builtins(), payload.NewSource("in.mlir", `"`+name+`"() : () -> ()`), grammar.ParseOptions{})
		return err
	}
	assert.NoError(t, parse("nvvm.barrier0"))
	assert.ErrorContains(t, parse("mine.op"), "unknown op 'mine.op'")
}

func TestARangeKeepsItsLineNumbers(t *testing.T) {
	source := payload.NewSource("in.mlir", "junk\nmodule @a {}\njunk")
	module, err := grammar.Parse(builtins(), source, grammar.ParseOptions{Start: 5, End: 18})
	require.NoError(t, err)
	assert.Equal(t, "in.mlir:2:1", module.Loc().String())
}

func TestANestedOpPrintsWithTheNamesThatItHasInTheModule(t *testing.T) {
	module := mustRead(t, forms(t))
	loop := module.Find("affine.for")[0]
	assert.Equal(t, "affine.for %arg3 = 0 to affine_map<(d0) -> (d0 + 1)>(%arg1) {...}",
		grammar.Text(loop, grammar.PrintOptions{SkipRegions: true}))
	assert.Equal(t, "func.return %7#0, %7#1 : i32, i1", grammar.Text(module.Find("func.return")[0], grammar.PrintOptions{}))
}

func TestLinesAndChosenNames(t *testing.T) {
	module := mustRead(t, forms(t))
	spans := map[*payload.Op][2]int{}
	loop := module.Find("affine.for")[0]
	lines := strings.Split(grammar.Text(module, grammar.PrintOptions{
		Lines:     func(op *payload.Op, first, last int) { spans[op] = [2]int{first, last} },
		ValueName: func(v *payload.Value) string { return map[*payload.Value]string{loop.Body().Arg(0): "row"}[v] },
	}), "\n")
	assert.Equal(t, "    affine.for %row = 0 to #map(%arg1) {", lines[spans[loop][0]-1])
	assert.Equal(t, 4, spans[loop][1]-spans[loop][0])
}

// FuzzParse checks that no input panics, and that whatever is valid reads back from what is printed.
func FuzzParse(f *testing.F) {
	f.Add(forms(f))
	for _, function := range strings.Split(forms(f), "func.func")[1:4] {
		f.Add("func.func" + function)
	}
	f.Add(
		`"a.b"() {a = dense<[(1.0, 0x0)]> : tensor<1xcomplex<f32>>, b = sparse<[1], ["s"]> : tensor<2x!a.b>, c = array<i8: 1>} : () -> () loc("f":1:2)`,
	)
	f.Add(`%0:2 = "a.b"(%0#1) ({^a(%x: i0): "a.c"()[^b] : () -> () ^b: "a.d"() : () -> ()}) : (memref<*xi1, 2>) -> (none, memref<*xi1, 2>)`)
	f.Add(
		"transform.sequence failures(suppress) {\n^a(%h: !transform.any_op):\n%t, %l = transform.structured.tile_using_for %h tile_sizes [[4], 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)\n}",
	)
	f.Fuzz(func(t *testing.T, text string) {
		module, err := read(builtins(), text)
		if err != nil {
			require.NotEmpty(t, payload.AsDiagnostic(err, payload.Loc{}).Render(false))
			return
		}
		// As in MLIR, reading an affine expression again may simplify it further: a + -(b) becomes a - (b).
		printed := grammar.Text(mustRead(t, grammar.Text(module, grammar.PrintOptions{})), grammar.PrintOptions{})
		require.Equal(t, printed, grammar.Text(mustRead(t, printed), grammar.PrintOptions{}))
		mustRead(t, grammar.Text(module, grammar.PrintOptions{Generic: true}))
	})
}

func largeModule() string {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, `func.func @f%d(%%a: tensor<64x%[2]dxf32>, %%b: tensor<%[2]dx64xf32>, %%n: index) -> tensor<64x64xf32> {
  %%zero = arith.constant 0.0 : f32
  %%step = arith.constant %[2]d : index
  %%empty = tensor.empty() : tensor<64x64xf32>
  %%init = linalg.fill ins(%%zero : f32) outs(%%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %%r = scf.for %%i = %%n to %%n step %%step iter_args(%%c = %%init) -> tensor<64x64xf32> {
    %%row = tensor.extract_slice %%c[%%i, 0] [1, 64] [1, 1] : tensor<64x64xf32> to tensor<64xf32>
    %%d = linalg.matmul ins(%%a, %%b : tensor<64x%[2]dxf32>, tensor<%[2]dx64xf32>) outs(%%c : tensor<64x64xf32>) -> tensor<64x64xf32>
    scf.yield %%d : tensor<64x64xf32>
  }
  return %%r : tensor<64x64xf32>
}
`, i, 1+i%50)
	}
	return text.String()
}

func BenchmarkParse(b *testing.B) {
	source := payload.NewSource("in.mlir", largeModule())
	b.SetBytes(int64(len(source.Text())))
	for b.Loop() {
		_, err := grammar.Parse(builtins(), source, grammar.ParseOptions{})
		require.NoError(b, err)
	}
}

func BenchmarkPrint(b *testing.B) {
	module := mustRead(b, largeModule())
	b.SetBytes(int64(len(grammar.Text(module, grammar.PrintOptions{}))))
	for b.Loop() {
		require.NoError(b, grammar.Print(io.Discard, module, grammar.PrintOptions{}))
	}
}
