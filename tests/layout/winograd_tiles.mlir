// The three Winograd transforms are tiled over windows, images and channels, but not within a window.
// RUN: tinytile-interp --entry=tiled --check %s 2>&1 | FileCheck %s --check-prefix=TILED --implicit-check-not=warning
// RUN: tinytile-interp --entry=mixed --check %s 2>&1 | FileCheck %s --check-prefix=MIXED
// RUN: not tinytile-interp --entry=within_window %s 2>&1 | FileCheck %s --check-prefix=WITHIN
!op = !transform.any_op
func.func @square(%x: tensor<2x10x14x3xf64>, %w: tensor<4x3x3x3xf64>, %y: tensor<2x8x12x4xf64>) -> tensor<2x8x12x4xf64> {
  %r = linalg.conv_2d_nhwc_fhwc {same} ins(%x, %w : tensor<2x10x14x3xf64>, tensor<4x3x3x3xf64>)
      outs(%y : tensor<2x8x12x4xf64>) -> tensor<2x8x12x4xf64>
  return %r : tensor<2x8x12x4xf64>
}
func.func @widening(%x: tensor<1x6x6x2xf32>, %w: tensor<2x3x3x2xf64>, %y: tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {mixed} ins(%x, %w : tensor<1x6x6x2xf32>, tensor<2x3x3x2xf64>)
      outs(%y : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %r : tensor<1x4x4x2xf32>
}

module attributes {transform.with_named_sequence} {
  // TILED:     scf.for {{.*}} -> (tensor<6x6x3x4xf64>)
  // TILED:     scf.for {{.*}} -> (tensor<6x6x2x3x2x3xf64>)
  // TILED:     linalg.batch_matmul
  // TILED:     scf.for {{.*}} -> (tensor<2x8x12x4xf64>)
  // TILED-NOT: winograd
  transform.named_sequence @tiled(%root: !op) {
    %conv = transform.structured.match attributes {same} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 1 : i32} : (!op) -> !op
    %filter = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!op) -> !op
    %input = transform.structured.match ops{["linalg.winograd_input_transform"]} in %root : (!op) -> !op
    %output = transform.structured.match ops{["linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %f:3 = transform.structured.tile_using_for %filter tile_sizes [2, 0, 0, 1] : (!op) -> (!op, !op, !op)
    %i:4 = transform.structured.tile_using_for %input tile_sizes [0, 0, 1, 1, 1, 0] : (!op) -> (!op, !op, !op, !op)
    %o:4 = transform.structured.tile_using_for %output tile_sizes [0, 0, 1, 1, 0, 2] : (!op) -> (!op, !op, !op, !op)
    %all = transform.merge_handles %f#0, %i#0, %o#0 : !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }

  // MIXED: linalg.batch_matmul ins({{.*}} : tensor<16x4x2xf32>, tensor<16x2x2xf64>)
  transform.named_sequence @mixed(%root: !op) {
    %conv = transform.structured.match attributes {mixed} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 0 : i32} : (!op) -> !op
    %all = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %d = transform.structured.decompose_winograd_op %all : (!op) -> !op
    transform.yield
  }

  // WITHIN: error: {{.*}}a window is transformed as a whole
  transform.named_sequence @within_window(%root: !op) {
    %conv = transform.structured.match attributes {same} in %root : (!op) -> !op
    %w = transform.structured.winograd_conv2d %conv {fmr = 1 : i32} : (!op) -> !op
    %input = transform.structured.match ops{["linalg.winograd_input_transform"]} in %root : (!op) -> !op
    %i:2 = transform.structured.tile_using_for %input tile_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }
}
