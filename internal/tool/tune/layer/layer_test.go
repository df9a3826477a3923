package layer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/tool/tune/layer"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const model = `!t = tensor<8x8xf32>
func.func @model(%x: !t, %w: !t) -> !t {
  %empty = tensor.empty() : !t
  %weights = arith.constant dense<2.0> : !t
  %alone = linalg.matmul ins(%x, %w : !t, !t) outs(%x : !t) -> !t
  %turned = linalg.transpose ins(%weights : !t) outs(%empty : !t) permutation = [1, 0]
  %first = linalg.matmul ins(%alone, %turned : !t, !t) outs(%x : !t) -> !t
  %active = linalg.tanh ins(%first : !t) outs(%empty : !t) -> !t
  %again = linalg.transpose ins(%weights : !t) outs(%empty : !t) permutation = [1, 0]
  %second = linalg.matmul ins(%active, %again : !t, !t) outs(%x : !t) -> !t
  %result = linalg.tanh ins(%second : !t) outs(%empty : !t) -> !t
  return %result : !t
}`

func TestEqualLayersAreOneAndTakeTheirNeighbours(t *testing.T) {
	p, err := interp.Load(interp.NewContext(), payload.NewSource("model.mlir", model), interp.LoadOptions{Optional: true})
	require.NoError(t, err)
	layers := layer.All(p.Context, p.Payload.Body().First())
	require.Len(t, layers, 2)
	assert.Equal(t, []int{6, 7, 8, 9, 10, 11}, layers[0].Lines)
	assert.Equal(t, []int{5}, layers[1].Lines)
	require.NoError(t, payload.Verify(layers[0].Module))
	body := layers[0].Function.Body()
	assert.Equal(t, 2, body.NumArgs())
	assert.Equal(t, []string{"tensor.empty", "arith.constant", "linalg.transpose", "linalg.matmul", "linalg.tanh"},
		lists.Map(body.BodyOps(), (*payload.Op).Name))
}
