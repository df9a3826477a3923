// The threads share a reduction that they do not divide, each with a partial result of its own, which a second op merges into
// the init.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @product(
// CHECK:       linalg.fill {{.*}} -> tensor<2x4x3xf32>
// CHECK:       scf.forall (%{{.*}}) in (3)
// CHECK:       linalg.{{generic|matmul}} {{.*}}part
// CHECK:       linalg.reduce {{.*}} outs(%arg2 : tensor<2x4xf32>) dimensions = [2] {merge}
func.func @product(%a: tensor<2x10xf32>, %b: tensor<10x4xf32>, %c: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x10xf32>, tensor<10x4xf32>) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %threads = transform.param.constant 3 -> !n
    %part, %merge = transform.tinytile.split_k %op into %threads : (!op, !n) -> (!op, !op)
    transform.annotate %part "part" : !op
    transform.annotate %merge "merge" : !op
    transform.yield
  }
}
