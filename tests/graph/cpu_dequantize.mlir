// Weights of four bits are decoded as they are read, and never stored.
// RUN: tinytile-interp --schedule=cpu --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-NOT: memref<37x{{96|3x16x2}}xf32>
// CHECK:     arith.shrui {{.*}} vector<
// CHECK-NOT: memref<37x{{96|3x16x2}}xf32>
func.func @forward(%v0: tensor<2x96xf32>, %v1: tensor<37x3x16xi8>, %v2: tensor<37x3xf32>) -> tensor<2x37xf32> {
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant 15 : i32
  %v5 = tensor.empty() : tensor<37x3x16x2xf32>
  %v6 = arith.constant 8.000000000e+00 : f32
  %v7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v1, %v2 : tensor<37x3x16xi8>, tensor<37x3xf32>) outs(%v5 : tensor<37x3x16x2xf32>) {
  ^bb0(%a: i8, %b: f32, %c: f32):
    %i = linalg.index 3 : index
    %j = arith.index_cast %i : index to i32
    %k = arith.muli %j, %v3 : i32
    %l = arith.extui %a : i8 to i32
    %m = arith.shrui %l, %k : i32
    %u = arith.andi %m, %v4 : i32
    %v = arith.uitofp %u : i32 to f32
    %w = arith.subf %v, %v6 : f32
    %r = arith.mulf %w, %b : f32
    linalg.yield %r : f32
  } -> (tensor<37x3x16x2xf32>)
  %v8 = tensor.collapse_shape %v7 [[0], [1, 2, 3]] : tensor<37x3x16x2xf32> into tensor<37x96xf32>
  %v9 = tensor.empty() : tensor<96x37xf32>
  %v10 = linalg.transpose ins(%v8 : tensor<37x96xf32>) outs(%v9 : tensor<96x37xf32>) permutation = [1, 0]
  %v11 = arith.constant 0.000000000e+00 : f32
  %v12 = tensor.empty() : tensor<2x37xf32>
  %v13 = linalg.fill ins(%v11 : f32) outs(%v12 : tensor<2x37xf32>) -> tensor<2x37xf32>
  %v14 = linalg.matmul ins(%v0, %v10 : tensor<2x96xf32>, tensor<96x37xf32>) outs(%v13 : tensor<2x37xf32>) -> tensor<2x37xf32>
  return %v14 : tensor<2x37xf32>
}
