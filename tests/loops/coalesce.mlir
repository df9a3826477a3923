// Two tile loops that carry a tensor become one.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: scf.for
// CHECK-NEXT: affine.delinearize_index %{{.*}} into (2, 2)
// CHECK-NOT: scf.for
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
    %tiled, %loops:2 = transform.structured.tile_using_for %op tile_sizes [4, 3] : (!h) -> (!h, !h, !h)
    %loop = transform.loop.coalesce %loops#0 : (!h) -> !h
    transform.yield
  }
}
