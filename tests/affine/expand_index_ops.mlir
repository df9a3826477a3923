// Delinearizing rounds down, so a negative index needs more than a plain division and remainder. The loop starts below zero to
// show it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @digits(
// CHECK-NOT:   affine.
// CHECK:       arith.floordivsi
// CHECK:       arith.remsi
// CHECK:       arith.select
// CHECK:       arith.muli
// CHECK-NOT:   affine.
func.func @digits(%out: memref<40x4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c17 = arith.constant 17 : index
  %c40 = arith.constant 40 : index
  scf.for %row = %c0 to %c40 step %c1 {
    %i = arith.subi %row, %c17 : index
    %digits:3 = affine.delinearize_index %i into (3, 5) : index, index, index
    %swapped = affine.linearize_index [%digits#0, %digits#2, %digits#1] by (5, 3) : index
    memref.store %digits#0, %out[%row, %c0] : memref<40x4xindex>
    memref.store %digits#1, %out[%row, %c1] : memref<40x4xindex>
    memref.store %digits#2, %out[%row, %c2] : memref<40x4xindex>
    memref.store %swapped, %out[%row, %c3] : memref<40x4xindex>
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "affine-expand-index-ops" to %f : (!op) -> !op
    transform.yield
  }
}
