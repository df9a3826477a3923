// The shared input is converted and transposed by the one op that packs it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @product(
// CHECK:       %[[PACKED:.*]] = linalg.generic {{.*}} : tensor<9x7xf16>) outs({{.*}} : tensor<7x9xf32>)
// CHECK-NEXT:  ^bb0
// CHECK-NEXT:  arith.extf
// CHECK-NOT:   linalg.transpose
// CHECK:       linalg.matmul ins(%{{.*}}, %[[PACKED]] :
func.func @product(%a: tensor<5x7xf32>, %b: tensor<9x7xf16>, %c: tensor<5x9xf32>) -> tensor<5x9xf32> {
  %e = tensor.empty() : tensor<9x7xf32>
  %w = linalg.copy ins(%b : tensor<9x7xf16>) outs(%e : tensor<9x7xf32>) -> tensor<9x7xf32>
  %r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %w : tensor<5x7xf32>, tensor<9x7xf32>) outs(%c : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %r : tensor<5x9xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %packed = transform.tinytile.pack_shared %product : (!op) -> !op
    transform.include @cleanup failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
