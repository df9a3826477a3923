// A tensor.empty keeps its dynamic sizes as an allocation, by the step and by the pass alike.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_step(
// CHECK:       %[[N:.*]] = tensor.dim
// CHECK-NEXT:  %[[NEW:.*]] = bufferization.alloc_tensor(%[[N]]) {made} : tensor<?xf32>
// CHECK-NEXT:  linalg.exp {{.*}} outs(%[[NEW]] :
func.func @by_step(%a: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func @by_pass(
// CHECK:       %[[N:.*]] = tensor.dim
// CHECK-NEXT:  %[[NEW:.*]] = bufferization.alloc_tensor(%[[N]]) : tensor<2x?xf32>
// CHECK-NEXT:  linalg.abs {{.*}} outs(%[[NEW]] :
func.func @by_pass(%a: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c1 : tensor<2x?xf32>
  %empty = tensor.empty(%n) : tensor<2x?xf32>
  %r = linalg.abs ins(%a : tensor<2x?xf32>) outs(%empty : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_step = transform.structured.match attributes {sym_name = "by_step"} in %root : (!op) -> !op
    %empty = transform.structured.match ops{["tensor.empty"]} in %by_step : (!op) -> !transform.op<"tensor.empty">
    %new = transform.bufferization.empty_tensor_to_alloc_tensor %empty
        : (!transform.op<"tensor.empty">) -> !transform.op<"bufferization.alloc_tensor">
    transform.annotate %new "made" : !transform.op<"bufferization.alloc_tensor">
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "empty-tensor-to-alloc-tensor" to %by_pass : (!op) -> !op
    transform.yield
  }
}
