// Transfers on memrefs leave a loop only if no alias is in the way, and they are safe where it does not run.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL:   func @beside_another
  // CHECK-COUNT-2: vector.transfer_read
  // CHECK-NEXT:    scf.for {{.*}} -> (vector<2xf32>)
  // CHECK:         scf.yield
  // CHECK:         vector.transfer_write
  func.func @beside_another(%a: memref<8xf32>, %b: memref<8xf32>, %pad: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    scf.for %i = %c0 to %c3 step %c1 {
      %other = vector.transfer_read %b[%c0], %pad {in_bounds = [true]} : memref<8xf32>, vector<2xf32>
      %v = vector.transfer_read %a[%c0], %pad {in_bounds = [true]} : memref<8xf32>, vector<2xf32>
      %twice = arith.addf %v, %v : vector<2xf32>
      vector.transfer_write %twice, %a[%c0] {in_bounds = [true]} : vector<2xf32>, memref<8xf32>
      vector.transfer_write %other, %a[%c3] {in_bounds = [true]} : vector<2xf32>, memref<8xf32>
    }
    return
  }

  // CHECK-LABEL: func @selected_alias
  // CHECK:       scf.for
  // CHECK-NEXT:  vector.transfer_read
  func.func @selected_alias(%a: memref<8xf32>, %b: memref<8xf32>, %which: i1, %pad: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %either = arith.select %which, %a, %b : memref<8xf32>
    scf.for %i = %c0 to %c3 step %c1 {
      %v = vector.transfer_read %a[%c0], %pad {in_bounds = [true]} : memref<8xf32>, vector<2xf32>
      %twice = arith.addf %v, %v : vector<2xf32>
      vector.transfer_write %twice, %a[%c0] {in_bounds = [true]} : vector<2xf32>, memref<8xf32>
      memref.store %pad, %either[%c1] : memref<8xf32>
    }
    return
  }

  // CHECK-LABEL: func @in_bounds_only_if_it_runs
  // CHECK:       scf.for
  // CHECK-NEXT:  vector.transfer_read
  func.func @in_bounds_only_if_it_runs(%a: memref<?xf32>, %pad: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = memref.dim %a, %c0 : memref<?xf32>
    %half = arith.shrui %n, %c1 : index
    scf.for %i = %c0 to %half step %c1 {
      %v = vector.transfer_read %a[%c0], %pad {in_bounds = [true]} : memref<?xf32>, vector<2xf32>
      %twice = arith.addf %v, %v : vector<2xf32>
      vector.transfer_write %twice, %a[%c0] {in_bounds = [true]} : vector<2xf32>, memref<?xf32>
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}
