// @bufferize_module gives contiguous buffers, and a handle to the new module that a schedule can go on with.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @magnitudes(
// CHECK-SAME:  %[[A:.*]]: memref<4xf32>)
// CHECK-NOT:   memref.copy
// CHECK:       linalg.abs {on_buffers} ins(%[[A]] : memref<4xf32>)
func.func @magnitudes(%a: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %r = linalg.abs ins(%a : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %buffers = transform.include @bufferize_module failures(propagate) (%root) : (!op) -> !op
    %op = transform.structured.match ops{["linalg.abs"]} in %buffers : (!op) -> !op
    transform.annotate %op "on_buffers" : !op
    transform.yield
  }
}
