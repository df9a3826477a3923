package main

import (
	"fmt"
	"strings"
)

// models are payloads of any number of layers, without a schedule. Their values stay finite at any depth.
var models = []workload{
	{name: "mlp", size: 100, module: perceptron},
	{name: "widths", size: 100, module: perceptronOfManyWidths},
	{name: "weights", size: 100, module: perceptronWithWeights},
	{name: "called", size: 100, module: perceptronOfCalls},
	{name: "resnet", size: 100, module: residualNetwork},
	{name: "transformer", size: 100, module: transformer},
	{name: "tosa", size: 100, module: tosaNetwork},
	{name: "skips", size: 100, module: elementwiseWithSkips},
}

const modelMaps = `#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#each4 = affine_map<(n, c, h, w) -> (n, c, h, w)>
`

// activatedLayer makes %v$J, of type !out, from %v$I, the weights %w$I and the bias %b$I.
const activatedLayer = `%empty$I = tensor.empty() : !out
%zeros$I = linalg.fill ins(%zero : f32) outs(%empty$I : !out) -> !out
%product$I = linalg.matmul ins(%v$I, %w$I : !in, !weights) outs(%zeros$I : !out) -> !out
%v$J = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
    ins(%product$I, %b$I : !out, !bias) outs(%empty$I : !out) {
^bb0(%x: f32, %bias: f32, %unused: f32):
  %biased = arith.addf %x, %bias : f32
  %scaled = arith.mulf %biased, %scale : f32
  %y = arith.maximumf %scaled, %zero : f32
  linalg.yield %y : f32
} -> !out
`

const modelScalars = "%zero = arith.constant 0.0 : f32\n%scale = arith.constant 0.001 : f32\n"

// sized spells out the types of a layer that has so many inputs and outputs.
func sized(text string, inputs, outputs int) string {
	return strings.NewReplacer(
		"!in", fmt.Sprintf("tensor<32x%dxf32>", inputs), "!out", fmt.Sprintf("tensor<32x%dxf32>", outputs),
		"!weights", fmt.Sprintf("tensor<%dx%dxf32>", inputs, outputs), "!bias", fmt.Sprintf("tensor<%dxf32>", outputs),
	).Replace(text)
}

// function takes %v0 and the parameters, and returns the result of the last of n layers.
func function(n int, input, parameters, body, result string) string {
	return fmt.Sprintf("func.func @model(%%v0: %s%s) -> %s {\n%s%sreturn %%v%d : %[3]s\n}\n", input, parameters, result, modelScalars, body, n)
}

const layerParameters = ", %w$I: !weights, %b$I: !bias"

func perceptron(n int) string {
	return modelMaps + sized(function(n, "!in", repeat(n, layerParameters), repeat(n, activatedLayer), "!out"), 64, 64)
}

// In perceptronOfManyWidths no two layers are alike, yet their mean size does not grow with their number.
func perceptronOfManyWidths(n int) string {
	width := func(i int) int { return 24 + i%2*(i*7%61) + (1-i%2)*(i*11%67) }
	var parameters, body strings.Builder
	for i := range n {
		parameters.WriteString(sized(numbered(i, layerParameters), width(i), width(i+1)))
		body.WriteString(sized(numbered(i, activatedLayer), width(i), width(i+1)))
	}
	return modelMaps + sized(function(n, "!in", parameters.String(), body.String(), "!out"), width(0), width(n))
}

func perceptronWithWeights(n int) string {
	const width = 32
	var body strings.Builder
	for i := range n {
		bits := func(count int) string { return strings.Repeat(fmt.Sprintf("%04X803F0000003F", i), count/2) }
		fmt.Fprintf(&body, "%%w%d = arith.constant dense<\"0x%s\"> : !weights\n", i, bits(width*width))
		fmt.Fprintf(&body, "%%b%d = arith.constant dense<\"0x%s\"> : !bias\n", i, bits(width))
		body.WriteString(numbered(i, activatedLayer))
	}
	return modelMaps + sized(function(n, "!in", "", body.String(), "!out"), width, width)
}

func perceptronOfCalls(n int) string {
	const layer = "func.func private @layer$I(%v$I: !in" + layerParameters + ") -> !out {\n" + modelScalars + activatedLayer + "return %v$J : !out\n}\n"
	const call = "%v$J = call @layer$I(%v$I, %w, %b) : (!in, !weights, !bias) -> !out\n"
	return modelMaps + sized(repeat(n, layer)+function(n, "!in", ", %w: !weights, %b: !bias", repeat(n, call), "!out"), 64, 64)
}

func residualNetwork(n int) string {
	const block = `%padded$I = tensor.pad %v$I low[0, 0, 1, 1] high[0, 0, 1, 1] {
^bb0(%n: index, %c: index, %h: index, %w: index):
  tensor.yield %zero : f32
} : !image to tensor<1x16x16x16xf32>
%empty$I = tensor.empty() : !image
%zeros$I = linalg.fill ins(%zero : f32) outs(%empty$I : !image) -> !image
%filtered$I = linalg.conv_2d_nchw_fchw ins(%padded$I, %w$I : tensor<1x16x16x16xf32>, !filter) outs(%zeros$I : !image) -> !image
%v$J = linalg.generic {indexing_maps = [#each4, #each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
    ins(%filtered$I, %v$I : !image, !image) outs(%empty$I : !image) {
^bb0(%x: f32, %skipped: f32, %unused: f32):
  %scaled = arith.mulf %x, %scale : f32
  %activated = math.tanh %scaled : f32
  %y = arith.addf %activated, %skipped : f32
  linalg.yield %y : f32
} -> !image
`
	const types = "!image = tensor<1x16x14x14xf32>\n!filter = tensor<16x16x3x3xf32>\n"
	return modelMaps + types + function(n, "!image", repeat(n, ", %w$I: !filter"), repeat(n, block), "!image")
}

func transformer(n int) string {
	const block = `%empty$I = tensor.empty() : !tokens
%zeros$I = linalg.fill ins(%zero : f32) outs(%empty$I : !tokens) -> !tokens
%projected$I = linalg.matmul ins(%v$I, %w$I : !tokens, !weights) outs(%zeros$I : !tokens) -> !tokens
%split$I = tensor.expand_shape %projected$I [[0], [1, 2]] output_shape [48, 2, 32] : !tokens into !split
%no_heads$I = tensor.empty() : !heads
%heads$I = linalg.transpose ins(%split$I : !split) outs(%no_heads$I : !heads) permutation = [1, 0, 2]
%no_keys$I = tensor.empty() : !keys
%keys$I = linalg.transpose ins(%split$I : !split) outs(%no_keys$I : !keys) permutation = [1, 2, 0]
%no_scores$I = tensor.empty() : !scores
%zero_scores$I = linalg.fill ins(%zero : f32) outs(%no_scores$I : !scores) -> !scores
%scores$I = linalg.batch_matmul ins(%heads$I, %keys$I : !heads, !keys) outs(%zero_scores$I : !scores) -> !scores
%shares$I = linalg.softmax dimension(2) ins(%scores$I : !scores) outs(%no_scores$I : !scores) -> !scores
%zero_heads$I = linalg.fill ins(%zero : f32) outs(%no_heads$I : !heads) -> !heads
%mixed$I = linalg.batch_matmul ins(%shares$I, %heads$I : !scores, !heads) outs(%zero_heads$I : !heads) -> !heads
%no_split$I = tensor.empty() : !split
%back$I = linalg.transpose ins(%mixed$I : !heads) outs(%no_split$I : !split) permutation = [1, 0, 2]
%joined$I = tensor.collapse_shape %back$I [[0], [1, 2]] : !split into !tokens
%v$J = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
    ins(%joined$I, %v$I : !tokens, !tokens) outs(%empty$I : !tokens) {
^bb0(%x: f32, %skipped: f32, %unused: f32):
  %scaled = arith.mulf %x, %scale : f32
  %sum = arith.addf %scaled, %skipped : f32
  %y = math.tanh %sum : f32
  linalg.yield %y : f32
} -> !tokens
`
	const types = `!tokens = tensor<48x64xf32>
!weights = tensor<64x64xf32>
!split = tensor<48x2x32xf32>
!heads = tensor<2x48x32xf32>
!keys = tensor<2x32x48xf32>
!scores = tensor<2x48x48xf32>
`
	return modelMaps + types + function(n, "!tokens", repeat(n, ", %w$I: !weights"), repeat(n, block), "!tokens")
}

func tosaNetwork(n int) string {
	const offset = "%offset = \"tosa.const\"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>\n"
	const block = `%filtered$I = tosa.conv2d %v$I, %w$I, %b$I, %offset, %offset
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (!image, !filter, tensor<16xf32>, tensor<1xf32>, tensor<1xf32>) -> !image
%sum$I = tosa.add %filtered$I, %v$I : (!image, !image) -> !image
%v$J = tosa.clamp %sum$I {min_val = 0.0 : f32, max_val = 0.01 : f32} : (!image) -> !image
`
	const types = "!image = tensor<1x14x14x16xf32>\n!filter = tensor<16x3x3x16xf32>\n"
	return types + function(n, "!image", repeat(n, ", %w$I: !filter, %b$I: tensor<16xf32>"), offset+repeat(n, block), "!image")
}

// Each layer of elementwiseWithSkips also takes the result from half its depth, so all fuse into one op of many inputs.
func elementwiseWithSkips(n int) string {
	const layer = `%bounded$I = linalg.tanh ins(%v$I : !t) outs(%empty : !t) -> !t
%v$J = linalg.add ins(%bounded$I, %skipped : !t, !t) outs(%empty : !t) -> !t
`
	var body strings.Builder
	body.WriteString("%empty = tensor.empty() : !t\n")
	for i := range n {
		body.WriteString(strings.ReplaceAll(numbered(i, layer), "%skipped", numbered(i/2, "%v$I")))
	}
	return "!t = tensor<256x256xf32>\n" + function(n, "!t", "", body.String(), "!t")
}
