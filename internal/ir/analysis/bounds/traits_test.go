package bounds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/builtin"
)

func TestSizesFollowTraits(t *testing.T) {
	tests := []struct {
		name, body string
		most       int64
	}{
		{"pad", `%x = tensor.pad %t low[1] high[%m] { ^bb0(%i: index): tensor.yield %f : f32 } : !t to !t`, 11},
		{"concat", `%x = tensor.concat dim(0) %t, %t, %t : (!t, !t, !t) -> !t`, 15},
		{"collapse", `%e = tensor.empty(%m) : tensor<?x4xf32>
			%x = tensor.collapse_shape %e [[0, 1]] : tensor<?x4xf32> into !t`, 20},
		{"switch", `%s = index.add %m, %five
			%x = scf.index_switch %n -> !t case 0 { scf.yield %t : !t } default { %e = tensor.empty(%s) : !t  scf.yield %e : !t }`, 10},
	}
	context := payload.NewContext(builtin.Extension())
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text := `!t = tensor<?xf32>
				func.func @f(%n: index, %f: f32) -> !t {
					%five = arith.constant 5 : index
					%m = arith.minsi %n, %five : index
					%t = tensor.empty(%m) : !t
					` + test.body + `
					return %x : !t
				}`
			module, err := grammar.Parse(context, payload.NewSource("test.mlir", text), grammar.ParseOptions{})
			require.NoError(t, err)
			most, bounded := bounds.UpperDim(module.Find("func.return")[0].Operand(0), 0)
			assert.True(t, bounded)
			assert.Equal(t, test.most, most)
		})
	}
}
