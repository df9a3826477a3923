// A depthwise convolution with one filter per channel loses that dimension, and keeps its strides.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @depthwise(
// CHECK-COUNT-2: tensor.collapse_shape
// CHECK-NEXT:  %[[PLAIN:.*]] = linalg.depthwise_conv_2d_nhwc_hwc {{.*}}strides = dense<2>
// CHECK-NEXT:  tensor.expand_shape %[[PLAIN]]
func.func @depthwise(%a: tensor<1x4x4x3xf32>, %filter: tensor<2x2x3x1xf32>, %out: tensor<1x2x2x3x1xf32>) -> tensor<1x2x2x3x1xf32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%a, %filter : tensor<1x4x4x3xf32>, tensor<2x2x3x1xf32>) outs(%out : tensor<1x2x2x3x1xf32>) -> tensor<1x2x2x3x1xf32>
  return %r : tensor<1x2x2x3x1xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "simplify-depthwise-conv" to %f : (!op) -> !op
    transform.yield
  }
}
