// Reshapes leave the chain of ops for its ends, unless a reduction would be left with short runs.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @linear(
// CHECK:       %[[PRODUCT:.*]] = linalg.generic {{.*}} : tensor<3x5x7xf32>, tensor<7x9xf32>)
// CHECK-NOT:   _shape
// CHECK:       linalg.generic {{.*}} ins(%[[PRODUCT]] : tensor<3x5x9xf32>)
// CHECK:       tensor.expand_shape {{.*}} into tensor<1x3x5x9xf32>
func.func @linear(%x: tensor<1x3x5x7xf32>, %w: tensor<7x9xf32>, %c: tensor<15x9xf32>) -> tensor<1x3x5x9xf32> {
  %rows = tensor.collapse_shape %x [[0, 1, 2], [3]] : tensor<1x3x5x7xf32> into tensor<15x7xf32>
  %y = linalg.matmul ins(%rows, %w : tensor<15x7xf32>, tensor<7x9xf32>) outs(%c : tensor<15x9xf32>) -> tensor<15x9xf32>
  %z = tensor.expand_shape %y [[0, 1, 2], [3]] output_shape [1, 3, 5, 9] : tensor<15x9xf32> into tensor<1x3x5x9xf32>
  %e = tensor.empty() : tensor<1x3x5x9xf32>
  %r = linalg.abs ins(%z : tensor<1x3x5x9xf32>) outs(%e : tensor<1x3x5x9xf32>) -> tensor<1x3x5x9xf32>
  return %r : tensor<1x3x5x9xf32>
}

// CHECK-LABEL: func @short_runs(
// CHECK:       tensor.collapse_shape
// CHECK:       linalg.matvec
func.func @short_runs(%x: tensor<5x3xf32>, %w: tensor<7x15xf32>, %c: tensor<7xf32>) -> tensor<7xf32> {
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<5x3xf32> into tensor<15xf32>
  %y = linalg.matvec ins(%w, %flat : tensor<7x15xf32>, tensor<15xf32>) outs(%c : tensor<7xf32>) -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// The image is longer than the result, so the window of size 1 has to stay.
// CHECK-LABEL: func @longer_image(
// CHECK:       linalg.conv_1d
func.func @longer_image(%x: tensor<7xf32>, %w: tensor<1xf32>, %c: tensor<5xf32>) -> tensor<5xf32> {
  %y = linalg.conv_1d ins(%x, %w : tensor<7xf32>, tensor<1xf32>) outs(%c : tensor<5xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: func @unused_index(
// CHECK-NOT:   arith.select
// CHECK:       return
func.func @unused_index(%x: tensor<3x7xf32>, %m: tensor<3xf32>, %i: tensor<3xi64>) -> tensor<3xf32> {
  %s:2 = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%x : tensor<3x7xf32>) outs(%m, %i : tensor<3xf32>, tensor<3xi64>) {
  ^bb0(%a: f32, %best: f32, %at: i64):
    %k = linalg.index 1 : index
    %j = arith.index_cast %k : index to i64
    %more = arith.cmpf ogt, %a, %best : f32
    %max = arith.maximumf %a, %best : f32
    %where = arith.select %more, %j, %at : i64
    linalg.yield %max, %where : f32, i64
  } -> (tensor<3xf32>, tensor<3xi64>)
  return %s#0 : tensor<3xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %n = transform.param.constant 4 -> !n
    transform.tinytile.dissolve_reshapes %root least_run %n : !op, !n
    transform.yield
  }
}
