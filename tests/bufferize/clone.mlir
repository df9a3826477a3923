// A clone becomes an allocation of the same dynamic size and a copy, so that a later write to the source does not show in it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @snapshot(
// CHECK-SAME:  %[[A:.*]]: memref<?xf32>,
// CHECK:       %[[N:.*]] = memref.dim %[[A]]
// CHECK-NEXT:  %[[NEW:.*]] = memref.alloc(%[[N]])
// CHECK-NEXT:  memref.copy %[[A]], %[[NEW]]
// CHECK:       return %[[NEW]]
func.func @snapshot(%a: memref<?xf32>, %x: f32) -> memref<?xf32> {
  %old = bufferization.clone %a : memref<?xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<?xf32>)
  return %old : memref<?xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "convert-bufferization-to-memref" to %f : (!op) -> !op
    transform.yield
  }
}
