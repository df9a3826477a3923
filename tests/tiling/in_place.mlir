// The tiles of an op that works in place are equal views. That is no overlap to warn of, whatever comes next.
// RUN: tinytile-interp --strict --check %s | FileCheck %s
// RUN: not tinytile-interp --entry=affine %s 2>&1 | FileCheck %s --check-prefix=AFFINE

// CHECK:  vector<2xf32>
// AFFINE: error: {{.*}}the extent of loop 0 cannot bound an affine.for
func.func @kernel(%a: memref<10xf32>) {
  linalg.negf ins(%a : memref<10xf32>) outs(%a : memref<10xf32>)
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!h) -> !h
    %block, %outer = transform.structured.tile_using_forall %op tile_sizes [4] : (!h) -> (!h, !h)
    %tile, %inner = transform.structured.tile_using_for %block tile_sizes [2] : (!h) -> (!h, !h)
    transform.structured.vectorize %tile vector_sizes [2] : !h
    transform.yield
  }

  transform.named_sequence @affine(%root: !h {transform.consumed}) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!h) -> (!h, !h)
    %lowered = transform.apply_registered_pass "convert-linalg-to-affine-loops" to %root : (!h) -> !h
    transform.yield
  }
}
