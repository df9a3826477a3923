package vectorize_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const tileKernel = `func.func @f%d(%%a: tensor<4x8xf32>, %%b: tensor<8x16xf32>, %%c: tensor<4x16xf32>, %%zero: f32) -> tensor<4x16xf32> {
	%%init = linalg.fill ins(%%zero : f32) outs(%%c : tensor<4x16xf32>) -> tensor<4x16xf32>
	%%sum = linalg.matmul ins(%%a, %%b : tensor<4x8xf32>, tensor<8x16xf32>) outs(%%init : tensor<4x16xf32>) -> tensor<4x16xf32>
	%%r = linalg.exp ins(%%sum : tensor<4x16xf32>) outs(%%c : tensor<4x16xf32>) -> tensor<4x16xf32>
	return %%r : tensor<4x16xf32>
}
`

const vectorizeAndLower = `transform.named_sequence @__transform_main(%root: !transform.any_op) {
	%f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
	%g = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> !transform.any_op
	transform.apply_patterns to %g {
		transform.apply_patterns.vector.lower_contraction
		transform.apply_patterns.vector.lower_outerproduct
	} : !transform.any_op
	transform.yield
}
`

// BenchmarkVectorizeAndLower takes 300 register tiles from linalg to fused multiply-adds.
func BenchmarkVectorizeAndLower(b *testing.B) {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, tileKernel, i)
	}
	source := payload.NewSource("tiles.mlir", "module attributes {transform.with_named_sequence} {\n"+text.String()+vectorizeAndLower+"}")
	context := interp.NewContext()
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		program, err := interp.Load(context, source, interp.LoadOptions{})
		require.NoError(b, err)
		b.StartTimer()
		require.NoError(b, program.Apply(interp.Options{}))
	}
}
