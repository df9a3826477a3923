// @register_tile vectorizes the op that it is given, at any size, and leaves the one that it is not.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @two(
// CHECK:       math.absf {{.*}} : vector<
// CHECK:       linalg.negf
func.func @two(%a: tensor<3x37xf32>, %out: tensor<3x37xf32>) -> (tensor<3x37xf32>, tensor<3x37xf32>) {
  %magnitudes = linalg.abs ins(%a : tensor<3x37xf32>) outs(%out : tensor<3x37xf32>) -> tensor<3x37xf32>
  %negatives = linalg.negf ins(%a : tensor<3x37xf32>) outs(%out : tensor<3x37xf32>) -> tensor<3x37xf32>
  return %magnitudes, %negatives : tensor<3x37xf32>, tensor<3x37xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    transform.include @register_tile failures(propagate) (%op) : (!op) -> ()
    transform.yield
  }
}
