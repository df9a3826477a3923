// Each of Winograd's algorithms gives the convolution's values, with partial tiles and with windows of one row
// or column.
// RUN: tinytile-interp --entry=small_tiles --check %s | FileCheck %s --check-prefix=SMALL-TILES
// RUN: tinytile-interp --entry=large_tiles --check %s | FileCheck %s --check-prefix=LARGE-TILES
// RUN: tinytile-interp --entry=large_window --check %s | FileCheck %s --check-prefix=LARGE-WINDOW
// RUN: not tinytile-interp --entry=other_window %s 2>&1 | FileCheck %s --check-prefix=OTHER-WINDOW
!op = !transform.any_op
func.func @square(%x: tensor<2x7x9x2xf64>, %w: tensor<3x3x3x2xf64>, %y: tensor<2x5x7x3xf64>) -> tensor<2x5x7x3xf64> {
  %r = linalg.conv_2d_nhwc_fhwc {window = 3} ins(%x, %w : tensor<2x7x9x2xf64>, tensor<3x3x3x2xf64>)
      outs(%y : tensor<2x5x7x3xf64>) -> tensor<2x5x7x3xf64>
  return %r : tensor<2x5x7x3xf64>
}
func.func @column(%x: tensor<2x7x4x2xf64>, %w: tensor<3x3x1x2xf64>, %y: tensor<2x5x4x3xf64>) -> tensor<2x5x4x3xf64> {
  %r = linalg.conv_2d_nhwc_fhwc {window = 3} ins(%x, %w : tensor<2x7x4x2xf64>, tensor<3x3x1x2xf64>)
      outs(%y : tensor<2x5x4x3xf64>) -> tensor<2x5x4x3xf64>
  return %r : tensor<2x5x4x3xf64>
}
func.func @row(%x: tensor<2x2x8x2xf64>, %w: tensor<3x1x3x2xf64>, %y: tensor<2x2x6x3xf64>) -> tensor<2x2x6x3xf64> {
  %r = linalg.conv_2d_nhwc_fhwc {window = 3} ins(%x, %w : tensor<2x2x8x2xf64>, tensor<3x1x3x2xf64>)
      outs(%y : tensor<2x2x6x3xf64>) -> tensor<2x2x6x3xf64>
  return %r : tensor<2x2x6x3xf64>
}
func.func @large(%x: tensor<2x8x7x2xf64>, %w: tensor<3x5x5x2xf64>, %y: tensor<2x4x3x3xf64>) -> tensor<2x4x3x3xf64> {
  %r = linalg.conv_2d_nhwc_fhwc {window = 5} ins(%x, %w : tensor<2x8x7x2xf64>, tensor<3x5x5x2xf64>)
      outs(%y : tensor<2x4x3x3xf64>) -> tensor<2x4x3x3xf64>
  return %r : tensor<2x4x3x3xf64>
}

module attributes {transform.with_named_sequence} {
  // SMALL-TILES: linalg.batch_matmul ins({{.*}} : tensor<16x24x2xf64>, tensor<16x2x3xf64>)
  transform.named_sequence @small_tiles(%root: !op) {
    %conv = transform.structured.match attributes {window = 3} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 0 : i32} : (!op) -> !op
    %all = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }

  // LARGE-TILES: linalg.batch_matmul ins({{.*}} : tensor<36x8x2xf64>, tensor<36x2x3xf64>)
  transform.named_sequence @large_tiles(%root: !op) {
    %conv = transform.structured.match attributes {window = 3} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 1 : i32} : (!op) -> !op
    %all = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }

  // LARGE-WINDOW: @large
  // LARGE-WINDOW: linalg.batch_matmul
  // LARGE-WINDOW-NOT: winograd
  transform.named_sequence @large_window(%root: !op) {
    %conv = transform.structured.match attributes {window = 5} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 2 : i32} : (!op) -> !op
    %all = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }

  // OTHER-WINDOW: error: the window is [5 5], and F_2_3 needs 3 by 3
  transform.named_sequence @other_window(%root: !op) {
    %conv = transform.structured.match attributes {window = 5} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 0 : i32} : (!op) -> !op
    %all = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }
}
