// A dynamic trip count needs a second loop. A size is never negative, so there is no warning.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!t = tensor<?x?xi32>

// CHECK: scf.for
// CHECK-COUNT-3: linalg.matmul
// CHECK: scf.for
// CHECK: linalg.matmul
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !t, %b: !t, %c: !t) -> !t {
    %product = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
    return %product : !t
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiled, %loops:1 = transform.structured.tile_using_for %op tile_sizes [0, 0, 1] : (!h) -> (!h, !h)
    transform.loop.unroll %loops {factor = 3} : !h
    transform.yield
  }
}
