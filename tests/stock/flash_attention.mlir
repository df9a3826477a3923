// @flash_attention alone puts attention in its online form, on tensors: a loop over blocks of keys, with no tensor of all the
// scores.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @attention(
// CHECK-NOT:   3x300xf32
// CHECK:       scf.for
// CHECK-NOT:   3x300xf32
// CHECK:       math.exp
// CHECK-NOT:   3x300xf32
!scores = tensor<3x300xf32>
func.func @attention(%q: tensor<3x4xf32>, %k: tensor<4x300xf32>, %v: tensor<300x2xf32>, %out: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !scores) -> !scores
  %scores = linalg.matmul ins(%q, %k : tensor<3x4xf32>, tensor<4x300xf32>) outs(%zeros : !scores) -> !scores
  %weights = linalg.softmax dimension(1) ins(%scores : !scores) outs(%empty : !scores) -> !scores
  %r = linalg.matmul ins(%weights, %v : !scores, tensor<300x2xf32>) outs(%out : tensor<3x2xf32>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.include @decompose failures(propagate) (%root) : (!op) -> ()
    transform.include @flash_attention failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
