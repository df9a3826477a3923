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

// CHECK-LABEL: func @split_and_join(
// CHECK:       linalg.generic
// CHECK-NOT:   linalg.transpose
// CHECK:       tensor.extract_slice {{.*}}[0, 0, 0, 1] [1, 3, 4, 2] [1, 1, 1, 2]
// CHECK-NEXT:  tensor.empty
// CHECK-NEXT:  linalg.transpose ins(%arg3
// CHECK-NEXT:  tensor.concat dim(3) {{.*}} -> tensor<1x3x4x13xf32>
// CHECK-NEXT:  tensor.empty
// CHECK-NEXT:  linalg.transpose
// CHECK-NEXT:  return
func.func @split_and_join(%x: tensor<1x2x3x4xf32>, %w: tensor<5x2x1x1xf32>, %c: tensor<1x5x3x4xf32>, %skip: tensor<1x6x3x4xf32>)
    -> tensor<1x13x3x4xf32> {
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x2x3x4xf32>, tensor<5x2x1x1xf32>) outs(%c : tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32>
  %odd = tensor.extract_slice %y[0, 1, 0, 0] [1, 2, 3, 4] [1, 2, 1, 1] : tensor<1x5x3x4xf32> to tensor<1x2x3x4xf32>
  %r = tensor.concat dim(1) %odd, %skip, %y : (tensor<1x2x3x4xf32>, tensor<1x6x3x4xf32>, tensor<1x5x3x4xf32>) -> tensor<1x13x3x4xf32>
  return %r : tensor<1x13x3x4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %convolutions = transform.structured.match ops{["linalg.conv_2d_nchw_fchw"]} in %root : (!op) -> !op
    transform.tinytile.channels_last %convolutions : !op
    transform.yield
  }
}
