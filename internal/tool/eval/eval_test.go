package eval

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func load(t testing.TB, text string) (*payload.Context, *payload.Op) {
	ir := interp.NewContext()
	module, err := grammar.Parse(ir, payload.NewSource("in.mlir", text), grammar.ParseOptions{})
	require.NoError(t, err)
	require.NoError(t, payload.Verify(module))
	return ir, module
}

// Each function in testdata follows a comment: `// gives: ` and its results, or `// fails: ` and its error.
func TestKernels(t *testing.T) {
	for _, name := range []string{"values", "faults"} {
		text, err := os.ReadFile("testdata/" + name + ".mlir")
		require.NoError(t, err)
		ir, module := load(t, string(text))
		cases := regexp.MustCompile(`// (gives|fails): (.*)\nfunc.func @(\w+)`).FindAllStringSubmatch(string(text), -1)
		require.Len(t, cases, strings.Count(string(text), "func.func @"))
		for _, c := range cases {
			results, err := Run(context.Background(), ir, new(payload.Symbols).In(module, c[3]), nil, nil)
			if c[1] == "fails" {
				if assert.Error(t, err, c[3]) {
					assert.Contains(t, payload.AsDiagnostic(err, payload.Loc{}).Render(false), c[2], c[3])
				}
			} else if assert.NoError(t, err, c[3]) {
				spelled := strings.Join(lists.Map(results, (*array.Array).String), "; ")
				assert.Equal(t, c[2], strings.Join(strings.Fields(spelled), " "), c[3])
			}
		}
	}
}

func TestMemRefArgumentsAreResultsAndStayUnchanged(t *testing.T) {
	ir, module := load(t, `func.func @f(%m: memref<2xi8, strided<[3], offset: 1>>, %x: i8) {
  affine.store %x, %m[1] : memref<2xi8, strided<[3], offset: 1>>
  vector.print %x : i8
  return
}`)
	buffer := array.New(payload.I8, []int64{2})
	x := array.New(payload.I8, nil)
	x.SetInt(0, -5)
	var printed strings.Builder
	results, err := Run(context.Background(), ir, module.Body().First(), []*array.Array{buffer, x}, &printed)
	require.NoError(t, err)
	assert.Equal(t, "[[0, -5]] [0, 0] -5\n", fmt.Sprint(results, buffer, " ", &printed))
}

func TestAnEndlessKernelStops(t *testing.T) {
	ir, module := load(t, "func.func @f() {\ncf.br ^a\n^a:\ncf.br ^a\n}")
	_, err := Evaluate(context.Background(), ir, module.Body().First(), nil, Options{MostWork: 1000})
	var stopped *Error
	require.ErrorAs(t, err, &stopped)
	assert.Equal(t, TooLarge, stopped.Cause)

	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, err = Run(ctx, ir, module.Body().First(), nil, nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkMatmul(b *testing.B) {
	const size = 64
	ir, module := load(b, `!t = tensor<64x64xf32>
func.func @f(%a: !t) -> !t {
  %r = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}`)
	args := []*array.Array{array.Random(payload.F32, []int64{size, size}, 1)}
	for b.Loop() {
		_, err := Run(context.Background(), ir, module.Body().First(), args, nil)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(size*size*size), "ns/multiply-add")
}
