// A producer of a shared output is computed tile by tile in the loop.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: scf.forall
// CHECK:   linalg.fill {{.*}} -> tensor<?x2xi32>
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
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_forall %op tile_sizes [4, 2] : (!h) -> (!h, !h)
    %fused, %same = transform.structured.fuse_into_containing_op %fill into %loop : (!h, !h) -> (!h, !h)
    transform.yield
  }
}
