// Pads, packs and unpacks are tiled by sizes that line up with neither the padding nor the inner tiles.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK: scf.for
// CHECK:   tensor.generate
// CHECK: scf.for
// CHECK:   linalg.pack
// CHECK: scf.for
// CHECK:   linalg.unpack
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: tensor<5xi32>) -> tensor<11xi32> {
    %edge = arith.constant 7 : i32
    %padded = tensor.pad %in low[4] high[2] {
    ^bb0(%i: index):
      tensor.yield %edge : i32
    } {tile} : tensor<5xi32> to tensor<11xi32>
    %blocks = tensor.empty() : tensor<3x4xi32>
    %packed = linalg.pack %padded padding_value(%edge : i32) inner_dims_pos = [0] inner_tiles = [4] into %blocks {tile}
        : tensor<11xi32> -> tensor<3x4xi32>
    %line = tensor.empty() : tensor<11xi32>
    %plain = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %line {tile} : tensor<3x4xi32> -> tensor<11xi32>
    return %plain : tensor<11xi32>
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %ops = transform.structured.match attributes {tile} in %root : (!h) -> !h
    %tiled, %loops = transform.structured.tile_using_for %ops tile_sizes [2] : (!h) -> (!h, !h)
    transform.yield
  }
}
