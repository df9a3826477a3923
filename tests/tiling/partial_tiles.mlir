// Sizes that do not divide their loops give smaller last tiles, and the interchange orders the loops.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: scf.for {{.*}} to %c10 step %c5
// CHECK:   scf.for {{.*}} to %c6 step %c4
// CHECK:     linalg.matmul {{.*}} tensor<?x5xi32>, tensor<5x4xi32>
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
    %four = transform.param.constant 4 : i64 -> !transform.param<i64>
    %tiled, %loops:2 = transform.structured.tile_using_for %op tile_sizes [%four, 0, 5] interchange = [2, 1, 0]
        : (!h, !transform.param<i64>) -> (!h, !h, !h)
    transform.yield
  }
}
