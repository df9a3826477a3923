package cost_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func TestFlops(t *testing.T) {
	const add = " %y = arith.addf %x, %x : vector<8xf32>\n"
	const branch = "{" + add + "scf.yield }\n"
	for body, want := range map[string]cost.Count{
		"affine.for %j = 0 to 10 {" + add + "}":                               {Amount: 80, Exact: true},
		"affine.for %j = 0 to %i {" + add + "}":                               {Amount: 8},
		"affine.for %j = 0 to %i { %k = arith.addi %j, %j : index }":          {Exact: true},
		"scf.index_switch %i case 0 " + branch + "default " + branch:          {Amount: 8, Exact: true},
		"scf.index_switch %i case 0 " + branch + "default { scf.yield }":      {Amount: 8},
		"scf.if %c " + branch:                                                 {Amount: 8},
		"cf.cond_br %c, ^a, ^b\n^a:" + add + "cf.br ^b\n^b:":                  {Amount: 8},
		"%z = vector.fma %x, %x, %x : vector<8xf32>":                          {Amount: 16, Exact: true},
		"func.call @f(%x, %i, %c) : (vector<8xf32>, index, i1) -> ()\n" + add: {Amount: 8},
	} {
		text := "func.func @f(%x: vector<8xf32>, %i: index, %c: i1) {\n" + body + "\nreturn }"
		module, err := grammar.Parse(interp.NewContext(), payload.NewSource("f.mlir", text), grammar.ParseOptions{})
		require.NoError(t, err, body)
		assert.Equal(t, want, cost.Flops(module.Body().First()), body)
	}
}
