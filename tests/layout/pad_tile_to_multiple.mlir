// A tile that is at most the multiple is padded to just that, so the padded op has static shapes.
// RUN: tinytile-interp %s --check --engine=eval 2>&1 | FileCheck %s

// CHECK: checked: @project
// CHECK: linalg.matvec ins(%{{.*}} : tensor<5x4xf32>, tensor<4xf32>)
!h = !transform.any_op
func.func @project(%w: tensor<5x10xf32>, %x: tensor<10xf32>, %y: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.matvec ins(%w, %x : tensor<5x10xf32>, tensor<10xf32>) outs(%y : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matvec"]} in %root : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [0, 4] : (!h) -> (!h, !h)
    %padded, %pads = transform.structured.pad_tiling_interface %tile to padding_sizes [0, 4] pad_to_multiple_of : (!h) -> (!h, !h)
    transform.yield
  }
}
