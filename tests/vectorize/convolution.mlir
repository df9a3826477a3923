// 1-D convolutions and pooling unroll their window; with a stride, also their width.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL:   func @plain
  // CHECK-COUNT-3: vector.outerproduct
  func.func @plain(%in: tensor<6xf16>, %w: tensor<3xf16>, %out: tensor<4xf32>) -> tensor<4xf32> {
    %r = linalg.conv_1d
        ins(%in, %w : tensor<6xf16>, tensor<3xf16>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
    return %r : tensor<4xf32>
  }

  // CHECK-LABEL:   func @strided
  // CHECK-COUNT-6: vector.contract
  func.func @strided(%in: tensor<1x6x3xi8>, %w: tensor<2x3x4xi8>, %out: tensor<1x3x4xi32>) -> tensor<1x3x4xi32> {
    %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
        ins(%in, %w : tensor<1x6x3xi8>, tensor<2x3x4xi8>) outs(%out : tensor<1x3x4xi32>) -> tensor<1x3x4xi32>
    return %r : tensor<1x3x4xi32>
  }

  // CHECK-LABEL:   func @channels_first
  // CHECK-COUNT-2: vector.contract
  func.func @channels_first(%in: tensor<2x3x6xf32>, %w: tensor<5x3x2xf32>, %out: tensor<2x5x4xf32>) -> tensor<2x5x4xf32> {
    %r = linalg.conv_1d_ncw_fcw {strides = dense<1> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
        ins(%in, %w : tensor<2x3x6xf32>, tensor<5x3x2xf32>) outs(%out : tensor<2x5x4xf32>) -> tensor<2x5x4xf32>
    return %r : tensor<2x5x4xf32>
  }

  // CHECK-LABEL:   func @depthwise
  // CHECK-COUNT-2: vector.fma {{.*}} : vector<1x12xf32>
  func.func @depthwise(%in: tensor<1x5x3xf32>, %w: tensor<2x3xf32>, %out: tensor<1x4x3xf32>) -> tensor<1x4x3xf32> {
    %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
        ins(%in, %w : tensor<1x5x3xf32>, tensor<2x3xf32>) outs(%out : tensor<1x4x3xf32>) -> tensor<1x4x3xf32>
    return %r : tensor<1x4x3xf32>
  }

  // CHECK-LABEL:   func @pooling
  // CHECK-COUNT-4: arith.maximumf
  func.func @pooling(%in: tensor<1x2x5xf32>, %w: tensor<2xf32>, %out: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
    %r = linalg.pooling_ncw_max {strides = dense<3> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
        ins(%in, %w : tensor<1x2x5xf32>, tensor<2xf32>) outs(%out : tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
    return %r : tensor<1x2x2xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.structured.vectorize_children_and_apply_patterns %f {flatten_1d_depthwise_conv} : (!op) -> !op
    transform.yield
  }
}
