// An access through a view addresses its source: scaled by the stride, with the dropped dimension put back, or split into
// digits.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @through_views(
// CHECK-NOT:   memref.{{subview|collapse_shape}}
// CHECK:       %[[X:.*]] = memref.load %arg0[%c3, %c5]
// CHECK-NEXT:  memref.store %[[X]], %arg1[%c1, %c2]
func.func @through_views(%a: memref<6x8xf32>, %out: memref<2x3xf32>) {
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %odd = memref.subview %a[3, 1] [1, 4] [1, 2] : memref<6x8xf32> to memref<4xf32, strided<[2], offset: 25>>
  %flat = memref.collapse_shape %out [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %x = memref.load %odd[%c2] : memref<4xf32, strided<[2], offset: 25>>
  memref.store %x, %flat[%c5] : memref<6xf32>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.fold_memref_alias_ops
    } : !op
    transform.yield
  }
}
