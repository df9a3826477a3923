// The layout passes from a convolution through an activation, a pad and a pooling, and is undone once, at the end.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @layers(
// CHECK:       linalg.transpose {{.*}} permutation = [0, 2, 3, 1]
// CHECK:       linalg.transpose {{.*}} permutation = [0, 2, 3, 1]
// CHECK-NOT:   linalg.transpose
// CHECK:       tensor.pad {{.*}} low[0, 1, 2, 0] high[0, 1, 0, 0]
// CHECK-NOT:   linalg.transpose
// CHECK:       linalg.generic {{.*}} outs({{.*}} : tensor<2x3x4x5xf32>)
// CHECK:       linalg.transpose {{.*}} permutation = [0, 3, 1, 2]
// CHECK-NEXT:  return
func.func @layers(%x: tensor<2x3x7x9xf32>, %w: tensor<5x3x3x3xf32>, %c: tensor<2x5x5x7xf32>) -> tensor<2x5x3x4xf32> {
  %low = arith.constant -3.0 : f32
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<2x3x7x9xf32>, tensor<5x3x3x3xf32>) outs(%c : tensor<2x5x5x7xf32>) -> tensor<2x5x5x7xf32>
  %e = tensor.empty() : tensor<2x5x5x7xf32>
  %z = linalg.abs ins(%y : tensor<2x5x5x7xf32>) outs(%e : tensor<2x5x5x7xf32>) -> tensor<2x5x5x7xf32>
  %padded = tensor.pad %z low[0, 0, 1, 2] high[0, 0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index, %l: index):
    tensor.yield %low : f32
  } : tensor<2x5x5x7xf32> to tensor<2x5x7x9xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %f = tensor.empty() : tensor<2x5x3x4xf32>
  %init = linalg.fill ins(%low : f32) outs(%f : tensor<2x5x3x4xf32>) -> tensor<2x5x3x4xf32>
  %r = linalg.pooling_nchw_sum {strides = dense<2> : vector<2xi64>} ins(%padded, %window : tensor<2x5x7x9xf32>, tensor<3x3xf32>)
      outs(%init : tensor<2x5x3x4xf32>) -> tensor<2x5x3x4xf32>
  return %r : tensor<2x5x3x4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %convolutions = transform.structured.match ops{["linalg.conv_2d_nchw_fchw"]} in %root : (!op) -> !op
    transform.tinytile.channels_last %convolutions : !op
    transform.yield
  }
}
