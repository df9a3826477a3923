// Tiles of 3 and of 4 cover 10 iterations with no partial tile. The split has the two results of MLIR 19.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: linalg.matmul {{.*}} tensor<6x3xi32>, tensor<3x4xi32>
// CHECK: linalg.matmul {{.*}} tensor<6x4xi32>, tensor<4x4xi32>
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
    %low, %high, %point = transform.structured.multitile_sizes %op {dimension = 2, target_size = 4} : (!h) -> !transform.param<i64>
    %first, %second = transform.structured.split %op after %point {dimension = 2} : !h, !transform.param<i64>
    %t1, %l1 = transform.structured.tile_using_for %first tile_sizes [0, 0, %low] : (!h, !transform.param<i64>) -> (!h, !h)
    %t2, %l2 = transform.structured.tile_using_for %second tile_sizes [0, 0, %high] : (!h, !transform.param<i64>) -> (!h, !h)
    transform.yield
  }
}
