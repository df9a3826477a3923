// A transpose becomes the inverse permutation in its user's map. A rotation of three dimensions tells that from the permutation
// itself.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:       affine_map<(d0, d1, d2) -> (d2, d0, d1)>
// CHECK-LABEL: func @rotated(
// CHECK-NOT:   linalg.transpose
// CHECK:       linalg.elementwise {{.*}} ins(%arg0 : tensor<2x3x4xf32>)
func.func @rotated(%a: tensor<2x3x4xf32>, %out: tensor<3x4x2xf32>) -> tensor<3x4x2xf32> {
  %turned = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%out : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %r = linalg.elementwise kind=#linalg.elementwise_kind<abs>
      ins(%turned : tensor<3x4x2xf32>) outs(%out : tensor<3x4x2xf32>) -> tensor<3x4x2xf32>
  return %r : tensor<3x4x2xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "linalg-fold-into-elementwise" to %f : (!op) -> !op
    transform.yield
  }
}
