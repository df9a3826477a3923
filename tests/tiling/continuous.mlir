// 10 iterations are covered by a tile of 7, then by falling powers of two.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: linalg.matmul {{.*}} tensor<6x7xi32>
// CHECK: linalg.matmul {{.*}} tensor<6x2xi32>
// CHECK: linalg.matmul {{.*}} tensor<6x1xi32>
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
    %sizes, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 2, target_size = 7} : (!h) -> !transform.param<i64>
    %parts = transform.structured.split %op after %chunks {dimension = 2, multiway} : !h, !transform.param<i64>
    transform.yield
  }
}
