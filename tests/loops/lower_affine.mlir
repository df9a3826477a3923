// Affine loops and accesses keep their meaning in scf and memref, for negative dividends too.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK-COUNT-2: scf.for
// CHECK: memref.load
// CHECK: memref.store
module attributes {transform.with_named_sequence} {
  func.func @kernel(%grid: memref<7x6xi32>) {
    affine.for %i = 1 to 7 {
      affine.for %j = 0 to 5 {
        %x = affine.load %grid[(%i - 4) mod 7, (%j - 3) floordiv 2 + 2] : memref<7x6xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %grid[%i, %j] : memref<7x6xi32>
      }
    } {outer}
    return
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %lowered = transform.apply_registered_pass "lower-affine" to %f : (!h) -> !h
    transform.yield
  }
}
