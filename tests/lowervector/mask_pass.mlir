// The mask around a read or a write becomes its operand.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @prefix(
// CHECK:       %[[MASK:.*]] = vector.create_mask
// CHECK-NEXT:  %[[V:.*]] = vector.transfer_read %arg0[%c0], %arg2, %[[MASK]]
// CHECK-NEXT:  vector.transfer_write %[[V]], %arg1[%c0], %[[MASK]]
func.func @prefix(%from: memref<4xf32>, %to: memref<4xf32>, %padding: f32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %mask = vector.create_mask %c3 : vector<4xi1>
  %v = vector.mask %mask { vector.transfer_read %from[%c0], %padding : memref<4xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %mask { vector.transfer_write %v, %to[%c0] : vector<4xf32>, memref<4xf32> } : vector<4xi1>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "lower-vector-mask" to %f : (!op) -> !op
    transform.yield
  }
}
