// A size list is checked before anything changes.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: error: the tile size at position 1 is -2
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
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [0, -2] : (!h) -> (!h, !h)
    transform.yield
  }
}
