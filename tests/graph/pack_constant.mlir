// A transposed constant becomes panels as wide as the tile, of which the last is filled up with zeros.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @product(
// CHECK:       %[[PANELS:.*]] = arith.constant dense<{{\[\[\[}}1, 3, 5, 7], [2, 4, 6, 8]], {{\[\[}}9, 11, 13, 0], [10, 12, 14, 0]]]>
// CHECK:       scf.for
// CHECK:       tensor.extract_slice %[[PANELS]]
// CHECK-NOT:   linalg.transpose
func.func @product(%a: tensor<5x2xi32>, %c: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %w = arith.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12], [13, 14]]> : tensor<7x2xi32>
  %r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %w : tensor<5x2xi32>, tensor<7x2xi32>) outs(%c : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %r : tensor<5x7xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %ops tile_sizes [0, 4] : (!op) -> (!op, !op)
    %packed = transform.tinytile.pack_constant %tile : (!op) -> !op
    transform.yield
  }
}
