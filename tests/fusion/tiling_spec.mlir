// A function names the sequence that tiles it.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK-NOT: transform_tiling_spec
// CHECK: scf.forall {{.*}} in (3)
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !a, %b: !b) -> !c attributes {transform_tiling_spec = "rows"} {
    %one = arith.constant 1 : i32
    %empty = tensor.empty() : !c
    %start = linalg.fill ins(%one : i32) outs(%empty : !c) -> !c
    %product = linalg.matmul ins(%a, %b : !a, !b) outs(%start : !c) -> !c
    return %product : !c
  }

  transform.named_sequence @rows(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_forall %op tile_sizes [2] : (!h) -> (!h, !h)
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !h) {
    transform.tinytile.apply_tiling_spec %root : !h
    transform.yield
  }
}
