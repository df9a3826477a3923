// A buffer is freed just after its last use, which may be through a view.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @through_view(
// CHECK:       %[[TEMP:.*]] = memref.alloc()
// CHECK:       memref.subview
// CHECK-NEXT:  memref.copy
// CHECK-NEXT:  memref.dealloc %[[TEMP]]
// CHECK-NEXT:  linalg.negf
func.func @through_view(%a: memref<4xf32>, %out: memref<2xf32>) {
  %temp = memref.alloc() : memref<4xf32>
  linalg.abs ins(%a : memref<4xf32>) outs(%temp : memref<4xf32>)
  %half = memref.subview %temp[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  memref.copy %half, %out : memref<2xf32, strided<[1], offset: 2>> to memref<2xf32>
  linalg.negf ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  memref.dealloc %temp : memref<4xf32>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "optimize-allocation-liveness" to %f : (!op) -> !op
    transform.yield
  }
}
