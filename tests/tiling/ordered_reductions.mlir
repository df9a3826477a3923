// Tiling the inner of two reductions reorders updates that do not commute.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op

// CHECK: error: {{.*}}goes through both arith.muli and arith.addi
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: tensor<2x4xi32>, %out: tensor<i32>) -> tensor<i32> {
    %hash = linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
        ins(%in : tensor<2x4xi32>) outs(%out : tensor<i32>) {
    ^bb0(%x: i32, %sum: i32):
      %scaled = arith.muli %sum, %x : i32
      %next = arith.addi %scaled, %x : i32
      linalg.yield %next : i32
    } -> tensor<i32>
    return %hash : tensor<i32>
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [0, 2] : (!h) -> (!h, !h)
    transform.yield
  }
}
