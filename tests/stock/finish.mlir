// @finish takes ops that no back end knows, a softmax and a pack, down to loops over buffers.
// RUN: tinytile-interp --check --schedule=finish %s 2>&1 | FileCheck %s \
// RUN:   --implicit-check-not=warning --implicit-check-not=linalg. --implicit-check-not='tensor<'

// CHECK-LABEL: func @packed_softmax(
// CHECK:       scf.for
// CHECK:       math.exp {{.*}} : f32
// CHECK:       arith.divf {{.*}} : f32
// CHECK:       memref.expand_shape
func.func @packed_softmax(%a: tensor<2x7xf32>, %out: tensor<2x2x4xf32>) -> tensor<2x2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x7xf32>
  %weights = linalg.softmax dimension(1) ins(%a : tensor<2x7xf32>) outs(%empty : tensor<2x7xf32>) -> tensor<2x7xf32>
  %r = linalg.pack %weights padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [4] into %out
      : tensor<2x7xf32> -> tensor<2x2x4xf32>
  return %r : tensor<2x2x4xf32>
}
