package backend_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func load(t *testing.T, text string) *interp.Program {
	t.Helper()
	testenv.CC(t)
	p, err := interp.Load(interp.NewContext(), payload.NewSource("kernel.mlir", text), interp.LoadOptions{Optional: true})
	require.NoError(t, err)
	return p
}

func run(t *testing.T, p *interp.Program, function *payload.Op, args ...*array.Array) ([]*array.Array, error) {
	t.Helper()
	kernel, err := backend.Compile(t.Context(), p.Context, function, backend.Options{})
	if err != nil {
		return nil, err
	}
	return kernel.Run(t.Context(), args, io.Discard)
}

// Each public function of the test data must give what the evaluator gives, at every register width.
func TestAgreesWithTheEvaluator(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.mlir")
	require.NotEmpty(t, files)
	for _, target := range [][2]string{{"clang", "16"}, {"clang", "32"}, {"clang", "64"}, {"gcc", "32"}} {
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			p := load(t, string(text))
			for _, function := range backend.Functions(p.Payload, true) {
				t.Run(fmt.Sprint(target[0], "/", target[1], "/", function.SymbolName()), func(t *testing.T) {
					t.Setenv("CC", testenv.Program(t, target[0]))
					t.Setenv("TINYTILE_VECTOR_BYTES", target[1])
					compareEngines(t, p, function)
				})
			}
		}
	}
}

// The same code must make no access out of bounds, leak nothing, and do nothing that C leaves undefined.
func TestPassesTheSanitizers(t *testing.T) {
	t.Setenv("CC", testenv.SanitizingCC(t))
	files, _ := filepath.Glob("testdata/*.mlir")
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		p := load(t, string(text))
		for _, function := range backend.Functions(p.Payload, true) {
			t.Run(function.SymbolName(), func(t *testing.T) { compareEngines(t, p, function) })
		}
	}
}

func compareEngines(t *testing.T, p *interp.Program, function *payload.Op) {
	var args []*array.Array
	for i, arg := range function.Body().Args() {
		shape := append([]int64(nil), arg.Type().Shape()...)
		for dim := range shape {
			if shape[dim] == payload.Dynamic {
				shape[dim] = 11
			}
		}
		args = append(args, array.Random(arg.Type().Elem(), shape, uint64(i)))
	}
	want, err := eval.Run(t.Context(), p.Context, function, args, io.Discard)
	require.NoError(t, err)
	got, err := run(t, p, function, args...)
	require.NoError(t, err)
	require.Len(t, got, len(want))
	for i := range want {
		require.Equal(t, want[i].Type(), got[i].Type())
		for j := range want[i].Len() {
			a := want[i].Float(j)
			b := got[i].Float(j)
			if want[i].Bits(j) != got[i].Bits(j) && (!math.IsNaN(a) || !math.IsNaN(b)) {
				require.True(t, want[i].Elem.IsFloat() && a != b && math.Abs(a-b) <= 1e-5*(1+math.Abs(a)),
					"output %d, element %d is %v, not %v", i, j, b, a)
			}
		}
	}
}

func TestFailuresAreErrors(t *testing.T) {
	for says, text := range map[string]string{
		"crashed: segmentation fault": `func.func @f() {
			%segv = arith.constant 11 : i32
			call @raise(%segv) : (i32) -> ()
			return }
			func.func private @raise(i32)`,
		`kernel.mlir:3:4: "quoted" */ %s`: `func.func @f() {
			%no = arith.constant false
			cf.assert %no, "\"quoted\" */ %s"
			return }`,
		"undefined reference": `func.func @f() { call @missing() : () -> ()
			return }
			func.func private @missing()`,
		"is not a name that a C library can define": `func.func @f() { call @"a(); b"() : () -> ()
			return }
			func.func private @"a(); b"()`,
		"cannot be passed as an array of numbers": `func.func @f(%x: complex<f32>) { return }`,
	} {
		p := load(t, text)
		_, err := run(t, p, p.Payload.Body().First())
		assert.ErrorContains(t, err, says)
	}
}
