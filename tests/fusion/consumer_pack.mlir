// A pack fuses into a loop whose last tile is short, whether or not that ends an inner tile.
// RUN: tinytile-interp --strict --check %s | FileCheck %s

// CHECK-COUNT-2: linalg.pack %{{.*}} : tensor<?x3xf32> -> tensor<?x3x4xf32>
func.func @whole(%x: tensor<12x3xf32>, %d: tensor<3x3x4xf32>) -> tensor<3x3x4xf32> {
  %s = linalg.negf ins(%x : tensor<12x3xf32>) outs(%x : tensor<12x3xf32>) -> tensor<12x3xf32>
  %r = linalg.pack %s inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<12x3xf32> -> tensor<3x3x4xf32>
  return %r : tensor<3x3x4xf32>
}

func.func @padded(%x: tensor<14x3xf32>, %d: tensor<4x3x4xf32>) -> tensor<4x3x4xf32> {
  %nine = arith.constant 9.0 : f32
  %s = linalg.negf ins(%x : tensor<14x3xf32>) outs(%x : tensor<14x3xf32>) -> tensor<14x3xf32>
  %r = linalg.pack %s padding_value(%nine : f32) inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<14x3xf32> -> tensor<4x3x4xf32>
  return %r : tensor<4x3x4xf32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %all = transform.structured.match ops{["linalg.negf"]} in %root : (!h) -> !h
    transform.foreach %all : !h {
    ^bb0(%op: !h):
      %pack = transform.get_consumers_of_result %op[0] : (!h) -> !h
      %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [8] : (!h) -> (!h, !h)
      %fused, %new = transform.tinytile.fuse_consumer %pack into %loop : (!h, !h) -> (!h, !h)
    }
    transform.yield
  }
}
