// The rows were tiled by 4, which still shows through a masked write and the loop that carries it.
// RUN: tinytile-interp --strict --check %s | FileCheck %s

// CHECK: vector.multi_reduction
func.func @gemv(%a: tensor<9x50xf32>, %x: tensor<50xf32>, %y: tensor<9xf32>) -> tensor<9xf32> {
  %r = linalg.matvec ins(%a, %x : tensor<9x50xf32>, tensor<50xf32>) outs(%y : tensor<9xf32>) -> tensor<9xf32>
  return %r : tensor<9xf32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matvec"]} in %root : (!h) -> !h
    %rows, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!h) -> (!h, !h)
    %fill, %part, %merge, %inner = transform.structured.tile_reduction_using_for %rows by tile_sizes = [0, 16] : (!h) -> (!h, !h, !h, !h)
    %all = transform.merge_handles %fill, %part, %merge : !h
    transform.structured.vectorize %all vector_sizes [4, 16] : !h
    transform.yield
  }
}
