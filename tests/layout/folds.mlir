// Pads and transposes merge into the pack between them, and an addend becomes the init of a product.
// RUN: tinytile-interp --entry=folded --check %s | FileCheck %s --check-prefix=FOLDED
!op = !transform.any_op
func.func @relayout(%x: tensor<7x6xf32>) -> tensor<2x3x2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<7x6xf32> to tensor<8x6xf32>
  %tiles = tensor.empty() : tensor<3x2x4x2xf32>
  %packed = linalg.pack %padded outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %tiles
      : tensor<8x6xf32> -> tensor<3x2x4x2xf32>
  %out = tensor.empty() : tensor<2x3x2x4xf32>
  %r = linalg.transpose ins(%packed : tensor<3x2x4x2xf32>) outs(%out : tensor<2x3x2x4xf32>) permutation = [1, 0, 3, 2]
  return %r : tensor<2x3x2x4xf32>
}
!t = tensor<4x4xf32>
func.func @biased(%a: !t, %bias: !t) -> !t {
  %zeros = arith.constant dense<0.0> : !t
  %product = linalg.matmul ins(%a, %a : !t, !t) outs(%zeros : !t) -> !t
  %r = linalg.add ins(%product, %bias : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}

module attributes {transform.with_named_sequence} {
  // FOLDED: linalg.pack %arg0 padding_value({{.*}}) outer_dims_perm = [0, 1] inner_dims_pos = [1, 0] inner_tiles = [2, 4]
  // FOLDED-NEXT: return
  // FOLDED: linalg.matmul {{.*}} outs(%arg1
  // FOLDED-NEXT: return
  transform.named_sequence @folded(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.tensor.fold_into_pack_and_unpack } : !op
    transform.apply_patterns to %f { transform.apply_patterns.linalg.fold_add_into_dest } : !op
    transform.yield
  }
}
