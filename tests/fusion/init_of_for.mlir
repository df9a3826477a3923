// A producer that is also the init of an scf.for is refused before any of its other uses is fused.
// RUN: tinytile-interp %s | FileCheck %s

// CHECK:     linalg.exp
// CHECK:     scf.for
// CHECK-NOT: linalg.exp
!t = tensor<8xf32>
func.func @kernel(%x: !t) -> !t {
  %e = linalg.exp ins(%x : !t) outs(%x : !t) -> !t
  %r = linalg.negf ins(%e : !t) outs(%e : !t) -> !t
  return %r : !t
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    transform.sequence %root : !h failures(suppress) {
    ^bb0(%scope: !h):
      %producer = transform.structured.match ops{["linalg.exp"]} in %scope : (!h) -> !h
      %op = transform.structured.match ops{["linalg.negf"]} in %scope : (!h) -> !h
      %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!h) -> (!h, !h)
      %fused, %new = transform.structured.fuse_into_containing_op %producer into %loop : (!h, !h) -> (!h, !h)
    }
    transform.yield
  }
}
