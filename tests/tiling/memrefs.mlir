// On memrefs a tile works on subviews, and linalg.index still gives the index in the whole op.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK: scf.for
// CHECK:   memref.subview
module attributes {transform.with_named_sequence} {
  func.func @kernel(%out: memref<7xindex>) {
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : memref<7xindex>) {
    ^bb0(%unused: index):
      %i = linalg.index 0 : index
      linalg.yield %i : index
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [3] : (!h) -> (!h, !h)
    transform.yield
  }
}
