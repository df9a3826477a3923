// Peeling the first tile keeps the last one short.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: linalg.matmul {{.*}} tensor<6x4xi32>, tensor<4x4xi32>
// CHECK: scf.for {{.*}} = %c4 to %c10
// CHECK:   affine.min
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
    %tiled, %loops:1 = transform.structured.tile_using_for %op tile_sizes [0, 0, 4] : (!h) -> (!h, !h)
    %main, %first = transform.loop.peel %loops {peel_front = true} : (!h) -> (!h, !h)
    %f = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !h
    transform.yield
  }
}
