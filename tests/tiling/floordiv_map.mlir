// Tiles that start at multiples of the divisor still get a slice of the input.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK: scf.for
// CHECK:   linalg.generic {{.*}} ins(%{{.*}} : tensor<2xi32>)
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: tensor<4xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
    %copy = linalg.generic {
        indexing_maps = [affine_map<(i) -> (i floordiv 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%in : tensor<4xi32>) outs(%out : tensor<12xi32>) {
    ^bb0(%x: i32, %unused: i32):
      linalg.yield %x : i32
    } -> tensor<12xi32>
    return %copy : tensor<12xi32>
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [6] : (!h) -> (!h, !h)
    transform.yield
  }
}
