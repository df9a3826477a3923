// After @hoist, a loop carries the vector that it read and wrote back, and no longer computes what does not change.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @accumulate(
// CHECK-DAG:   vector.broadcast
// CHECK-DAG:   vector.transfer_read
// CHECK:       scf.for {{.*}} -> (vector<4xf32>)
// CHECK-NEXT:  arith.addf
// CHECK-NEXT:  scf.yield
// CHECK:       vector.transfer_write
func.func @accumulate(%x: f32, %init: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%sums = %init) -> tensor<4xf32> {
    %xs = vector.broadcast %x : f32 to vector<4xf32>
    %old = vector.transfer_read %sums[%c0], %x {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
    %new = arith.addf %old, %xs : vector<4xf32>
    %next = vector.transfer_write %new, %sums[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.include @hoist failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
