// A product that its register tile divides in neither direction keeps its accumulators in vectors through the reduction loop.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @product(
// CHECK-NOT:   linalg.
// CHECK:       scf.for {{.*}} to %c7 step %c1 iter_args({{.*}}) -> (vector<{{.*}}4xf32>
// CHECK-NOT:   linalg.
func.func @product(%a: tensor<5x7xf32>, %b: tensor<7x10xf32>, %c: tensor<5x10xf32>) -> tensor<5x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x7xf32>, tensor<7x10xf32>) outs(%c : tensor<5x10xf32>) -> tensor<5x10xf32>
  return %r : tensor<5x10xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.tinytile.vectorize_loops %op sizes [2, 4, 1] : !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } : !op
    transform.yield
  }
}
