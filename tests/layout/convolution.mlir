// A strided and dilated convolution keeps its values under each rewrite, and padding its output grows the image
// by the right amount.
// RUN: tinytile-interp --entry=columns --check %s | FileCheck %s --check-prefix=COLUMNS
// RUN: tinytile-interp --entry=padded --check %s | FileCheck %s --check-prefix=PADDED
// RUN: tinytile-interp --entry=padded_far --check %s | FileCheck %s --check-prefix=PADDED-FAR
// RUN: tinytile-interp --entry=rows --check %s | FileCheck %s --check-prefix=ROWS
// RUN: tinytile-interp --entry=round_trip --check %s | FileCheck %s --check-prefix=ROUND-TRIP
// RUN: not tinytile-interp --entry=too_high %s 2>&1 | FileCheck %s --check-prefix=TOO-HIGH
!op = !transform.any_op
func.func @conv(%x: tensor<2x5x9x3xf32>, %w: tensor<4x1x3x3xf32>, %y: tensor<2x5x3x4xf32>) -> tensor<2x5x3x4xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<[1, 2]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%x, %w : tensor<2x5x9x3xf32>, tensor<4x1x3x3xf32>) outs(%y : tensor<2x5x3x4xf32>) -> tensor<2x5x3x4xf32>
  return %r : tensor<2x5x3x4xf32>
}

module attributes {transform.with_named_sequence} {
  // COLUMNS: linalg.generic {{.*}} outs({{.*}} : tensor<2x15x9xf32>)
  transform.named_sequence @columns(%root: !op) {
    %conv = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %c:2 = transform.structured.convert_conv2d_to_img2col %conv : (!op) -> (!op, !op)
    transform.yield
  }

  // PADDED: tensor<2x5x9x3xf32> to tensor<2x5x12x3xf32>
  transform.named_sequence @padded(%root: !op) {
    %conv = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %conv pad_to_multiple_of [4] {padding_dimensions = [2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // PADDED-FAR: tensor<2x5x9x3xf32> to tensor<2x5x13x3xf32>
  transform.named_sequence @padded_far(%root: !op) {
    %conv = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %conv pad_to_multiple_of [5] {padding_dimensions = [2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // ROWS: linalg.conv_1d_nwc_wcf {dilations = dense<2> : vector<1xi64>, strides = dense<2> : vector<1xi64>}
  transform.named_sequence @rows(%root: !op) {
    %conv = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %hwcf = transform.structured.transpose_conv2d %conv : (!op) -> !op
    %row, %l = transform.structured.tile_using_for %hwcf tile_sizes [0, 1] : (!op) -> (!op, !op)
    %d = transform.structured.decompose %row : (!op) -> !op
    transform.yield
  }

  // ROUND-TRIP: linalg.conv_2d_nhwc_fhwc {dilations = dense<[1, 2]> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>}
  transform.named_sequence @round_trip(%root: !op) {
    %conv = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %g = transform.structured.generalize %conv : (!op) -> !op
    %i = transform.structured.interchange %g iterator_interchange = [3, 0, 1, 2, 6, 4, 5] : (!op) -> !op
    %s = transform.structured.specialize %i : (!op) -> !op
    transform.yield
  }

  // TOO-HIGH: error: neither the height nor the width is 1
  transform.named_sequence @too_high(%root: !op) {
    %conv = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %d = transform.structured.decompose %conv : (!op) -> !op
    transform.yield
  }
}
