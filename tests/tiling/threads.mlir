// A thread count gives each thread an equal share of a dynamic extent.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!t = tensor<?x?xi32>

// CHECK: scf.forall {{.*}} in (3, 2)
// CHECK:   affine.max
// CHECK: mapping = [#gpu.thread<y>, #gpu.thread<x>]
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !t, %b: !t, %c: !t) -> !t {
    %product = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
    return %product : !t
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_forall %op num_threads [3, 2] (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!h) -> (!h, !h)
    transform.yield
  }
}
