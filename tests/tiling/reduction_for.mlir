// Each position in a tile of the reduction accumulates on its own, and the first value is added once.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: scf.for {{.*}} -> (tensor<6x4x4xi32>)
// CHECK: linalg.reduce
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !a, %b: !b) -> !c {
    %one = arith.constant 1 : i32
    %empty = tensor.empty() : !c
    %start = linalg.fill ins(%one : i32) outs(%empty : !c) -> !c
    %product = linalg.matmul ins(%a, %b : !a, !b) outs(%start : !c) -> !c
    return %product : !c
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %fill, %tiled, %merge, %loop = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 0, 4] : (!h) -> (!h, !h, !h, !h)
    transform.yield
  }
}
