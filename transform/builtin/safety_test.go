package builtin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// rowSum is an op of an extension that adds each row of a matrix to its init.
func rowSum(impls ...any) payload.Extension {
	row := payload.ProjectionMap(2, []int{0})
	loops := &payload.Tiling{
		Loops: func(*payload.Op) []payload.LoopKind { return []payload.LoopKind{payload.Parallel, payload.Reduction} },
		Maps:  func(*payload.Op) []*payload.AffineMap { return []*payload.AffineMap{payload.IdentityMap(2), row, row} },
	}
	return payload.Extension{Ops: []*payload.OpDef{{
		Name: "demo.row_sum", Effects: payload.Pure, Impls: append(impls, loops),
		Operands: []payload.Slot{{Name: "input"}, {Name: "init"}}, Results: []payload.Slot{{Name: "sums"}},
	}}}
}

func applied(t *testing.T, context *payload.Context, text string, options interp.LoadOptions) (string, error) {
	program, err := interp.Load(context, payload.NewSource("test.mlir", text), options)
	require.NoError(t, err)
	err = program.Apply(interp.Options{})
	return grammar.Text(program.Payload, grammar.PrintOptions{}), err
}

func tiledRowSum(t *testing.T, extension payload.Extension, sizes string) (string, error) {
	return applied(t, interp.NewContext(extension), `!h = !transform.any_op
		func.func @f(%x: tensor<4x16xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
			%r = "demo.row_sum"(%x, %init) : (tensor<4x16xf32>, tensor<4xf32>) -> tensor<4xf32>
			return %r : tensor<4xf32>
		}
		module attributes {transform.with_named_sequence} {
			transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
				%op = transform.structured.match ops{["demo.row_sum"]} in %root : (!h) -> !h
				%tile, %loop = transform.structured.tile_using_for %op tile_sizes `+sizes+` : (!h) -> (!h, !h)
				transform.yield
			}
		}`, interp.LoadOptions{})
}

func TestAReductionOfAnExtensionTilesOnlyWithATiedInit(t *testing.T) {
	_, err := tiledRowSum(t, rowSum(), "[2, 0]")
	require.NoError(t, err)

	_, err = tiledRowSum(t, rowSum(), "[0, 8]")
	require.ErrorContains(t, err, "no init is tied to result 0")

	_, err = tiledRowSum(t, rowSum(&payload.DestinationPassing{Inits: "input"}), "[0, 8]")
	require.ErrorContains(t, err, "result 0 of demo.row_sum has no init of the same type and map")

	text, err := tiledRowSum(t, rowSum(&payload.DestinationPassing{Inits: "init"}), "[0, 8]")
	require.NoError(t, err)
	assert.Contains(t, text, "iter_args(%arg3 = %arg1)")
	assert.Contains(t, text, "%extracted_slice_0 = tensor.extract_slice %arg3[0] [4] [1]")
	assert.Contains(t, text, `"demo.row_sum"(%extracted_slice, %extracted_slice_0)`)
}

// Each layer reads two elements of the one before, so there are 2^60 ways back from the product.
func TestTheSearchForASoftmaxEndsInADeepFunction(t *testing.T) {
	const layers = 60
	var text strings.Builder
	text.WriteString("!t = tensor<8x8xf32>\n#id = affine_map<(i, j) -> (i, j)>\n#up = affine_map<(i, j) -> (i, (j + 1) mod 8)>\n" +
		"#down = affine_map<(i, j) -> (i, (j + 7) mod 8)>\nfunc.func @f(%x0: !t) -> !t {\n")
	for i := range layers {
		fmt.Fprintf(&text, `%%x%d = linalg.generic {indexing_maps = [#up, #down, #id], iterator_types = ["parallel", "parallel"]}
			ins(%%x%d, %%x%[2]d : !t, !t) outs(%%x0 : !t) {
			^bb0(%%a: f32, %%b: f32, %%old: f32):
			%%sum = arith.addf %%a, %%b : f32
			linalg.yield %%sum : f32
			} -> !t
			`, i+1, i)
	}
	fmt.Fprintf(&text, "%%r = linalg.matmul ins(%%x%d, %%x0 : !t, !t) outs(%%x0 : !t) -> !t\nreturn %%r : !t\n}", layers)
	after, err := applied(t, interp.NewContext(), text.String(), interp.LoadOptions{Stock: "flash_attention"})
	require.NoError(t, err)
	assert.Contains(t, after, "linalg.matmul")
}
