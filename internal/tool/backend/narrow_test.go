package backend_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

const conversions = `!bits = memref<COUNTxTYPE>
!floats = memref<COUNTxf32>
func.func @f(%all: !bits, %wide: !floats, %near: memref<3xCOUNTxf32>, %rounded: memref<3xCOUNTxTYPE>) {
  affine.for %i = 0 to COUNT step 8 {
    %a = vector.load %all[%i] : !bits, vector<8xTYPE>
    %b = arith.extf %a : vector<8xTYPE> to vector<8xf32>
    vector.store %b, %wide[%i] : !floats, vector<8xf32>
    affine.for %row = 0 to 3 {
      %c = vector.load %near[%row, %i] : memref<3xCOUNTxf32>, vector<8xf32>
      %d = arith.truncf %c : vector<8xf32> to vector<8xTYPE>
      vector.store %d, %rounded[%row, %i] : memref<3xCOUNTxTYPE>, vector<8xTYPE>
    }
  }
  return
}`

// Every number of each format is widened, and the floats at and beside each tie between two of them are rounded.
func TestNarrowFloatsConvertExactly(t *testing.T) {
	same := func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	}
	for i, name := range strings.Fields("f16 f16 f16 bf16 bf16 f8E5M2 f8E4M3 f8E3M4 f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ") {
		compiler := []string{"gcc", "clang", "gcc -U__F16C__"}[i%3]
		t.Run(name+"/"+compiler, func(t *testing.T) {
			program, flags, _ := strings.Cut(compiler, " ")
			t.Setenv("CC", testenv.Program(t, program)+" "+flags)
			elem := payload.FloatType(name)
			count := 1 << elem.Width()
			all := array.New(elem, []int64{int64(count)})
			near := array.New(payload.F32, []int64{3, int64(count)})
			for bits := range count {
				all.SetBits(bits, uint64(bits))
				step := all.Float(bits) - all.Float(max(bits-1, 0))
				tie := float32(all.Float(bits) + step/2)
				for row, x := range []float32{math.Nextafter32(tie, 0), tie, math.Nextafter32(tie, 2*tie)} {
					near.SetFloat(row*count+bits, float64(x))
				}
			}
			near.SetFloat(0, math.Inf(-1))
			near.SetFloat(count, -1e-30)
			p := load(t, strings.NewReplacer("TYPE", name, "COUNT", fmt.Sprint(count)).Replace(conversions))
			outputs, err := run(t, p, p.Payload.Body().First(), all, array.New(payload.F32, all.Shape), near, array.New(elem, near.Shape))
			require.NoError(t, err)
			for i := range near.Len() {
				require.True(t, same(all.Float(i%count), outputs[1].Float(i%count)), "widening %#x", i%count)
				require.True(t, same(payload.Float(elem, near.Float(i)).Value(), outputs[3].Float(i)), "rounding %v", near.Float(i))
			}
		})
	}
}
