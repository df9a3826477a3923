// An unroll factor must not exhaust memory.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op
!t = tensor<?x?xi32>

// CHECK: error: 1000000000 copies of a body
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !t, %b: !t, %c: !t) -> !t {
    %product = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
    return %product : !t
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiled, %loops:1 = transform.structured.tile_using_for %op tile_sizes [1] : (!h) -> (!h, !h)
    transform.loop.unroll %loops {factor = 1000000000} : !h
    transform.yield
  }
}
