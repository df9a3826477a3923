// The indices of a load and of a store move into subviews, which are then accessed at their origin.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @move(
// CHECK:       %[[FROM:.*]] = memref.subview %arg0[1, 2] [1, 1] [1, 1]
// CHECK-NEXT:  %[[X:.*]] = memref.load %[[FROM]][%c0, %c0]
// CHECK-NEXT:  %[[TO:.*]] = memref.subview %arg0[2, 1] [1, 1] [1, 1]
// CHECK-NEXT:  memref.store %[[X]], %[[TO]][%c0, %c0]
func.func @move(%a: memref<3x4xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = memref.load %a[%c1, %c2] : memref<3x4xf32>
  memref.store %x, %a[%c2, %c1] : memref<3x4xf32>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.extract_address_computations
    } : !op
    transform.yield
  }
}
