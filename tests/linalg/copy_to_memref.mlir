// A linalg.copy of buffers becomes a memref.copy in the same direction. One that converts its elements is refused.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @plain(
// CHECK-NEXT:  memref.copy %arg0, %arg1
func.func @plain(%from: memref<2x3xf32>, %to: memref<2x3xf32>) {
  linalg.copy ins(%from : memref<2x3xf32>) outs(%to : memref<2x3xf32>)
  return
}

// CHECK-LABEL: func @widening(
// CHECK-NEXT:  linalg.copy
func.func @widening(%from: memref<3xf32>, %to: memref<3xf64>) {
  linalg.copy ins(%from : memref<3xf32>) outs(%to : memref<3xf64>)
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.sequence %root : !op failures(suppress) {
    ^bb0(%scope: !op):
      %copies = transform.structured.match ops{["linalg.copy"]} in %scope : (!op) -> !op
      %plain = transform.structured.linalg_copy_to_memref %copies : (!op) -> !op
    }
    transform.yield
  }
}
