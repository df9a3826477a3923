// With narrow inputs, Winograd's transforms keep the inputs' type, and the products are summed in the result's.
// RUN: tinytile-interp --check %s | FileCheck %s
// CHECK: linalg.batch_matmul ins({{.*}} : tensor<16x4x2xf16>, tensor<16x2x2xf16>) outs({{.*}} : tensor<16x4x2xf32>)
// CHECK-NOT: linalg.winograd
!op = !transform.any_op
func.func @mixed(%x: tensor<1x6x6x2xf16>, %w: tensor<2x3x3x2xf16>, %y: tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32> {
  %r = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x6x6x2xf16>, tensor<2x3x3x2xf16>)
      outs(%y : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %r : tensor<1x4x4x2xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %conv = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 0 : i32} : (!op) -> !op
    %all = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }
}
