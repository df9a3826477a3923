// Each pass lowers its own ops and leaves the others; @lower_to_linalg leaves none.
// RUN: mlir-opt %s --tosa-to-linalg-named | FileCheck %s --check-prefix=NAMED
// RUN: mlir-opt %s --tosa-to-tensor --tosa-to-arith | FileCheck %s --check-prefix=TENSOR
// RUN: mlir-opt %s --tosa-to-linalg-pipeline | FileCheck %s --check-prefix=PIPELINE
// RUN: not mlir-opt %s --tosa-to-linalg 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: tinytile-interp %s --schedule=lower_to_linalg --check | FileCheck %s --implicit-check-not=tosa.

// NAMED:    linalg.conv_2d_nhwc_fhwc_q
// NAMED:    tosa.rescale
// NAMED:    tosa.reshape
// TENSOR:   arith.constant dense<-3> : tensor<1xi8>
// TENSOR:   tosa.conv2d
// TENSOR:   tensor.collapse_shape {{.*}} tensor<1x3x3x4xi8> into tensor<9x4xi8>
// PIPELINE: linalg.conv_2d_nhwc_fhwc_q
// PIPELINE: tosa.apply_scale {{.*}} {rounding_mode = DOUBLE_ROUND}
// PIPELINE: tosa.reshape {{.*}} (tensor<1x3x3x4xi8>, !tosa.shape<2>)
// EARLY:    error: tosa.conv2d: tosa-to-linalg does not lower this op
// EARLY:    help: run tosa-to-linalg-named first
// CHECK:    linalg.transpose {{.*}} permutation = [1, 2, 3, 0]
// CHECK:    linalg.conv_2d_nhwc_hwcf_q
// CHECK:    arith.shrsi
// CHECK:    tensor.collapse_shape
func.func @layer(%x: tensor<1x5x5x2xi8>, %w: tensor<4x3x3x2xi8>, %bias: tensor<4xi32>) -> tensor<9x4xi8> {
  %point = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<1500000000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<34> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sums = tosa.conv2d %x, %w, %bias, %point, %point {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x5x5x2xi8>, tensor<4x3x3x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x4xi32>
  %narrow = tosa.rescale %sums, %multiplier, %shift, %zero, %point
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x3x3x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x3x3x4xi8>
  %shape = tosa.const_shape {values = dense<[9, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %line = tosa.const_shape {values = dense<36> : tensor<1xindex>} : () -> !tosa.shape<1>
  %detour = tosa.reshape %narrow, %line : (tensor<1x3x3x4xi8>, !tosa.shape<1>) -> tensor<36xi8>
  %flat = tosa.reshape %detour, %shape : (tensor<36xi8>, !tosa.shape<2>) -> tensor<9x4xi8>
  return %flat : tensor<9x4xi8>
}
