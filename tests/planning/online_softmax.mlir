// Attention runs over blocks of keys that do not divide their number, with a running maximum, and no tensor of all the scores
// is left.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @attention(
// CHECK-NOT:   3x10xf32
// CHECK:       scf.for {{.*}} to %c10 step %c4
// CHECK-NOT:   3x10xf32
// CHECK:       math.exp
// CHECK-NOT:   3x10xf32
!scores = tensor<3x10xf32>
func.func @attention(%q: tensor<3x4xf32>, %k: tensor<4x10xf32>, %v: tensor<10x2xf32>, %out: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !scores) -> !scores
  %scores = linalg.matmul ins(%q, %k : tensor<3x4xf32>, tensor<4x10xf32>) outs(%zeros : !scores) -> !scores
  %weights = linalg.softmax dimension(1) ins(%scores : !scores) outs(%empty : !scores) -> !scores
  %r = linalg.matmul ins(%weights, %v : !scores, tensor<10x2xf32>) outs(%out : tensor<3x2xf32>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.include @decompose failures(propagate) (%root) : (!op) -> ()
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %scores, %values = transform.split_handle %products : (!op) -> (!op, !op)
    %queries = transform.param.constant 2 -> !n
    %keys = transform.param.constant 4 -> !n
    %loop = transform.tinytile.online_softmax %values blocks [%queries, %keys] : (!op, !n, !n) -> !op
    transform.include @cleanup failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
