// A vector that only passes through a buffer is forwarded, and the buffer goes. One that is overwritten in part before it is
// read stays.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @forwarded(
// CHECK-SAME:  %[[V:.*]]: vector<4xf32>
// CHECK-NOT:   memref.alloc
// CHECK-NOT:   vector.transfer
// CHECK:       return %[[V]]
func.func @forwarded(%v: vector<4xf32>, %x: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %temp = memref.alloc() : memref<4xf32>
  vector.transfer_write %v, %temp[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  %r = vector.transfer_read %temp[%c0], %x {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
  memref.dealloc %temp : memref<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: func @overwritten(
// CHECK:       vector.transfer_write
// CHECK-NEXT:  memref.store
// CHECK-NEXT:  vector.transfer_read
func.func @overwritten(%v: vector<4xf32>, %x: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %temp = memref.alloc() : memref<4xf32>
  vector.transfer_write %v, %temp[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  memref.store %x, %temp[%c0] : memref<4xf32>
  %r = vector.transfer_read %temp[%c0], %x {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
  memref.dealloc %temp : memref<4xf32>
  return %r : vector<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.memref.erase_dead_alloc_and_stores %f : (!op) -> ()
    transform.yield
  }
}
