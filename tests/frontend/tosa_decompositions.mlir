// A depthwise convolution of 1x1 is a product and a sum, and a transposed one of stride 1 is a convolution with reversed
// weights.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @depthwise(
// CHECK-NOT:   tosa.depthwise_conv2d
// CHECK:       tosa.mul
// CHECK:       tosa.add
func.func @depthwise(%a: tensor<1x3x3x2xf32>, %weights: tensor<1x1x2x2xf32>, %bias: tensor<4xf32>) -> tensor<1x3x3x4xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.depthwise_conv2d %a, %weights, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x3x3x2xf32>, tensor<1x1x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
  return %r : tensor<1x3x3x4xf32>
}

// CHECK-LABEL: func @transposed(
// CHECK-COUNT-2: tosa.reverse
// CHECK:       tosa.conv2d {{.*}} pad = array<i64: 1, 1, 2, 2>
func.func @transposed(%a: tensor<1x3x3x2xf32>, %weights: tensor<4x2x3x2xf32>, %bias: tensor<4xf32>) -> tensor<1x4x5x4xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.transpose_conv2d %a, %weights, %bias, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x3x3x2xf32>, tensor<4x2x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x5x4xf32>
  return %r : tensor<1x4x5x4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "tosa-optional-decompositions" to %f : (!op) -> !op
    transform.yield
  }
}
