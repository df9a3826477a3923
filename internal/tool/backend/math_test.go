package backend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// mathCase is an op on %x, and perhaps %y, with its bound in units in the last place. docs/running.md states the bounds.
type mathCase struct {
	op    string
	exact func(x, y float64) float64
	bound float64
}

func mathCases() []mathCase {
	of := func(f func(float64) float64) func(x, y float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	return []mathCase{
		{"exp %x", of(math.Exp), 2}, {"exp2 %x", of(math.Exp2), 2}, {"expm1 %x", of(math.Expm1), 2}, {"tanh %x", of(math.Tanh), 2},
		{"erf %x", of(math.Erf), 8}, {"erfc %x", of(math.Erfc), 1},
		{"log %x", of(math.Log), 2}, {"log2 %x", of(math.Log2), 2}, {"log10 %x", of(math.Log10), 1}, {"log1p %x", of(math.Log1p), 2},
		{"sin %x", of(math.Sin), 1}, {"cos %x", of(math.Cos), 1}, {"tan %x", of(math.Tan), 2},
		{"sqrt %x", of(math.Sqrt), 0.5}, {"rsqrt %x", of(func(x float64) float64 { return 1 / math.Sqrt(x) }), 2},
		{"floor %x", of(math.Floor), 0}, {"ceil %x", of(math.Ceil), 0}, {"trunc %x", of(math.Trunc), 0},
		{"round %x", of(math.Round), 0}, {"roundeven %x", of(math.RoundToEven), 0},
		{"absf %x", of(math.Abs), 0}, {"copysign %x, %y", math.Copysign, 0}, {"powf %x, %y", math.Pow, 1},
		{"powf %x, %two", of(func(x float64) float64 { return x * x }), 0.5},
		{"powf %x, %minus5", of(func(x float64) float64 { return math.Pow(x, -5) }), 1},
	}
}

// mathInputs pairs the special numbers with each other, and goes on with any bits at all and with numbers of everyday sizes.
func mathInputs(count int) (x, y *array.Array) {
	specials := []float64{0, 0.5, 1, 2, 2.5, 3, 10, 1e-45, 1e-38, 88.7, 104, math.Pi, math.Pi / 2, 1 << 20, 1<<24 - 1, 3e38, math.Inf(1)}
	for _, special := range specials {
		specials = append(specials, -special)
	}
	specials = append(specials, math.NaN())
	x = array.New(payload.F32, []int64{int64(count)})
	y = x.Clone()
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		y.SetFloat(i, math.Round(random.NormFloat64()*40)/4)
		switch {
		case i < len(specials)*len(specials):
			x.SetFloat(i, specials[i%len(specials)])
			y.SetFloat(i, specials[i/len(specials)])
		case i < count/4:
			x.SetBits(i, random.Uint64())
		default:
			x.SetFloat(i, math.Ldexp(2*random.Float64()-1, random.IntN(8)))
		}
	}
	return x, y
}

// unitsOff measures an f32 against the exact number. A zero, an infinity or a NaN must be just that.
func unitsOff(got, want float64) float64 {
	rounded := float64(float32(want))
	switch {
	case math.IsNaN(got) && math.IsNaN(want), math.IsInf(got, 0) && got == rounded:
		return 0
	case math.IsNaN(got) || math.IsNaN(want) || math.Signbit(got) != math.Signbit(want) || want == 0 && got != 0:
		return math.Inf(1)
	}
	const leastExponent, fractionBits = -126, 23
	return math.Abs(got-want) / math.Ldexp(1, min(max(math.Ilogb(want), leastExponent), 127)-fractionBits)
}

func TestVectorFunctionsAreAccurate(t *testing.T) {
	const count = 1 << 16
	cases := mathCases()
	var body strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&body, "%%r%d = math.%s : !v\naffine.vector_store %%r%[1]d, %%out[%[1]d, %%i] : !out, !v\n", i, c.op)
	}
	text := fmt.Sprintf(`!v = vector<8xf32>
!in = memref<%[1]dxf32>
!out = memref<%[2]dx%[1]dxf32>
func.func @f(%%xs: !in, %%ys: !in) -> !out {
  %%out = memref.alloc() : !out
  %%two = arith.constant dense<2.0> : !v
  %%minus5 = arith.constant dense<-5.0> : !v
  affine.for %%i = 0 to %[1]d step 8 {
    %%x = vector.load %%xs[%%i] : !in, !v
    %%y = vector.load %%ys[%%i] : !in, !v
    %[3]s
  }
  return %%out : !out
}`, count, len(cases), body.String())
	x, y := mathInputs(count)
	for _, compiler := range []string{"clang", "gcc", "gcc -ffp-contract=off"} {
		t.Run(compiler, func(t *testing.T) {
			name, flags, _ := strings.Cut(compiler, " ")
			t.Setenv("CC", testenv.Program(t, name)+" "+flags)
			p := load(t, text)
			outputs, err := run(t, p, p.Payload.Body().First(), x, y)
			require.NoError(t, err)
			for row, c := range cases {
				worst := 0.0
				at := 0
				for i := range count {
					off := unitsOff(outputs[0].Float(row*count+i), c.exact(x.Float(i), y.Float(i)))
					if off > worst {
						worst = off
						at = i
					}
				}
				assert.LessOrEqual(t, worst, c.bound, "%s at %v, %v is %v", c.op, x.Float(at), y.Float(at), outputs[0].Float(row*count+at))
			}
		})
	}
}
