// The size of a result comes from the op's operands, so that an op that was only measured goes. The patterns and both passes
// agree.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_patterns(
// CHECK:       %[[N:.*]] = tensor.dim %arg0, %c0
// CHECK-NEXT:  %[[PADDED:.*]] = affine.apply #{{.*}}%[[N]]
// CHECK-NEXT:  return %[[PADDED]]
func.func @by_patterns(%a: tensor<?xf32>, %x: f32) -> index {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %a low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %n = tensor.dim %padded, %c0 : tensor<?xf32>
  return %n : index
}

// CHECK-LABEL: func @ranked(
// CHECK-NOT:   linalg.transpose
// CHECK:       %[[N:.*]] = tensor.dim %arg0, %c1
// CHECK-NEXT:  return %[[N]]
func.func @ranked(%a: tensor<3x?xf32>, %out: tensor<?x3xf32>) -> index {
  %c0 = arith.constant 0 : index
  %turned = linalg.transpose ins(%a : tensor<3x?xf32>) outs(%out : tensor<?x3xf32>) permutation = [1, 0]
  %n = tensor.dim %turned, %c0 : tensor<?x3xf32>
  return %n : index
}

// CHECK-LABEL: func @shaped(
// CHECK-NOT:   tensor.collapse_shape
// CHECK:       %[[N:.*]] = tensor.dim %arg0, %c1
// CHECK-NEXT:  %[[ALL:.*]] = affine.apply #{{.*}}%[[N]]
// CHECK-NEXT:  return %[[ALL]]
func.func @shaped(%a: tensor<3x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<3x?xf32> into tensor<?xf32>
  %n = tensor.dim %flat, %c0 : tensor<?xf32>
  return %n : index
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_patterns = transform.structured.match attributes {sym_name = "by_patterns"} in %root : (!op) -> !op
    transform.apply_patterns to %by_patterns {
      transform.apply_patterns.memref.resolve_ranked_shaped_type_result_dims
    } : !op
    %ranked = transform.structured.match attributes {sym_name = "ranked"} in %root : (!op) -> !op
    %0 = transform.apply_registered_pass "resolve-ranked-shaped-type-result-dims" to %ranked : (!op) -> !op
    %shaped = transform.structured.match attributes {sym_name = "shaped"} in %root : (!op) -> !op
    %1 = transform.apply_registered_pass "resolve-shaped-type-result-dims" to %shaped : (!op) -> !op
    transform.yield
  }
}
