// The transform op returns what it raised, in order, and fails silenceably on a loop that it is given and cannot raise.
// RUN: tinytile-interp %s --check | FileCheck %s
// RUN: not tinytile-interp %s --entry=one_loop 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK-LABEL: func @row_sums
// CHECK:       linalg.fill {first}
// CHECK:       scf.for {{.*}} step %c2
// CHECK:       linalg.reduce
// REFUSED:     error: this loop is not raised: one iteration may read an element that another writes
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @row_sums(%a: memref<4x6xf32>, %sums: memref<4xf32>) {
    %zero = arith.constant 0.0 : f32
    affine.for %i = 0 to 4 {
      %total = affine.for %j = 0 to 6 iter_args(%partial = %zero) -> f32 {
        %x = affine.load %a[%i, %j] : memref<4x6xf32>
        %next = arith.addf %partial, %x : f32
        affine.yield %next : f32
      }
      affine.store %total, %sums[%i] : memref<4xf32>
    }
    affine.for %i = 1 to 4 {
      %before = affine.load %sums[%i - 1] : memref<4xf32>
      affine.store %before, %sums[%i] : memref<4xf32>
    } {shifts}
    return
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %raised = transform.tinytile.raise_loops %root : (!op) -> !op
    %fill, %sum = transform.split_handle %raised : (!op) -> (!op, !op)
    transform.annotate %fill "first" : !op
    %tile, %loop = transform.structured.tile_using_for %sum tile_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }
  transform.named_sequence @one_loop(%root: !op {transform.readonly}) {
    %loop = transform.structured.match attributes {shifts} in %root : (!op) -> !op
    %raised = transform.tinytile.raise_loops %loop : (!op) -> !op
    transform.yield
  }
}
