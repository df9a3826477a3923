// The handle that decompose_winograd_op returns is a structured op, which a schedule may go on to tile.
// RUN: tinytile-interp %s | FileCheck %s
// RUN: tinytile-interp opt --transform-interpreter %s | FileCheck %s
// CHECK: scf.for
// CHECK: linalg.generic
// CHECK: linalg.winograd_input_transform
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @conv(%x: tensor<2x6x6x2xf32>, %w: tensor<4x3x3x2xf32>, %y: tensor<2x4x4x4xf32>) -> tensor<2x4x4x4xf32> {
    %r = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<2x6x6x2xf32>, tensor<4x3x3x2xf32>)
        outs(%y : tensor<2x4x4x4xf32>) -> tensor<2x4x4x4xf32>
    return %r : tensor<2x4x4x4xf32>
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %conv = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %root : (!op) -> !op
    %output = transform.structured.winograd_conv2d %conv {fmr = 0 : i32} : (!op) -> !op
    %filter = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!op) -> !op
    %product = transform.structured.decompose_winograd_op %filter : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %product tile_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }
}
