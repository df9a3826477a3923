// Layers of a convolutional network stay channels last, and are computed inside the borders of their pads.
// RUN: tinytile-interp --schedule=cpu --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:     memref.alloc() {{.*}} : memref<7x8x9xf32>
// CHECK-NOT: memref.copy
// CHECK-NOT: memref<9x5x6xf32>
// CHECK:     return
func.func @forward(%v0: tensor<1x3x9x11xf32>, %v1: tensor<9x3x3x3xf32>, %v8: tensor<9xf32>, %v9: tensor<9xf32>, %v10: tensor<9xf32>, %v11: tensor<9xf32>, %v17: tensor<9x1x3x3xf32>, %v31: tensor<9x9x1x1xf32>) -> tensor<1x9xf32> {
  %v2 = arith.constant 0.000000000e+00 : f32
  %v3 = tensor.pad %v0 low[0, 0, 1, 1] high[0, 0, 1, 1] { ^bb0(%i: index, %j: index, %k: index, %l: index): tensor.yield %v2 : f32 } : tensor<1x3x9x11xf32> to tensor<1x3x11x13xf32>
  %v4 = arith.constant 0.000000000e+00 : f32
  %v5 = tensor.empty() : tensor<1x9x5x6xf32>
  %v6 = linalg.fill ins(%v4 : f32) outs(%v5 : tensor<1x9x5x6xf32>) -> tensor<1x9x5x6xf32>
  %v7 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%v3, %v1 : tensor<1x3x11x13xf32>, tensor<9x3x3x3xf32>) outs(%v6 : tensor<1x9x5x6xf32>) -> tensor<1x9x5x6xf32>
  %v12 = arith.constant 1.000000000e-05 : f32
  %v13 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v7, %v8, %v9, %v10, %v11 : tensor<1x9x5x6xf32>, tensor<9xf32>, tensor<9xf32>, tensor<9xf32>, tensor<9xf32>) outs(%v7 : tensor<1x9x5x6xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32):
    %t = arith.addf %e, %v12 : f32
    %u = math.rsqrt %t : f32
    %v = arith.subf %a, %d : f32
    %w = arith.mulf %v, %u : f32
    %x = arith.mulf %w, %b : f32
    %r = arith.addf %x, %c : f32
    linalg.yield %r : f32
  } -> (tensor<1x9x5x6xf32>)
  %v14 = arith.constant 0.000000000e+00 : f32
  %v15 = tensor.empty() : tensor<1x9x5x6xf32>
  %v16 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v13 : tensor<1x9x5x6xf32>) outs(%v15 : tensor<1x9x5x6xf32>) {
  ^bb0(%a: f32, %b: f32):
    %p = arith.cmpf ugt, %a, %v14 : f32
    %r = arith.select %p, %a, %v14 : f32
    linalg.yield %r : f32
  } -> (tensor<1x9x5x6xf32>)
  %v18 = tensor.collapse_shape %v17 [[0], [1, 2], [3]] : tensor<9x1x3x3xf32> into tensor<9x3x3xf32>
  %v19 = arith.constant 0.000000000e+00 : f32
  %v20 = tensor.pad %v16 low[0, 0, 1, 1] high[0, 0, 1, 1] { ^bb0(%i: index, %j: index, %k: index, %l: index): tensor.yield %v19 : f32 } : tensor<1x9x5x6xf32> to tensor<1x9x7x8xf32>
  %v21 = arith.constant 0.000000000e+00 : f32
  %v22 = tensor.empty() : tensor<1x9x5x6xf32>
  %v23 = linalg.fill ins(%v21 : f32) outs(%v22 : tensor<1x9x5x6xf32>) -> tensor<1x9x5x6xf32>
  %v24 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%v20, %v18 : tensor<1x9x7x8xf32>, tensor<9x3x3xf32>) outs(%v23 : tensor<1x9x5x6xf32>) -> tensor<1x9x5x6xf32>
  %v25 = arith.constant 0.000000000e+00 : f32
  %v26 = arith.constant 6.000000000e+00 : f32
  %v27 = tensor.empty() : tensor<1x9x5x6xf32>
  %v28 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v24 : tensor<1x9x5x6xf32>) outs(%v27 : tensor<1x9x5x6xf32>) {
  ^bb0(%a: f32, %b: f32):
    %p = arith.cmpf ult, %a, %v25 : f32
    %t = arith.select %p, %v25, %a : f32
    %q = arith.cmpf ugt, %t, %v26 : f32
    %r = arith.select %q, %v26, %t : f32
    linalg.yield %r : f32
  } -> (tensor<1x9x5x6xf32>)
  %v32 = arith.constant 0.000000000e+00 : f32
  %v33 = tensor.empty() : tensor<1x9x5x6xf32>
  %v34 = linalg.fill ins(%v32 : f32) outs(%v33 : tensor<1x9x5x6xf32>) -> tensor<1x9x5x6xf32>
  %v35 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%v28, %v31 : tensor<1x9x5x6xf32>, tensor<9x9x1x1xf32>) outs(%v34 : tensor<1x9x5x6xf32>) -> tensor<1x9x5x6xf32>
  %v36 = tensor.empty() : tensor<1x9x5x6xf32>
  %v37 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v16, %v35 : tensor<1x9x5x6xf32>, tensor<1x9x5x6xf32>) outs(%v36 : tensor<1x9x5x6xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> (tensor<1x9x5x6xf32>)
  %v38 = tensor.empty() : tensor<3x3xf32>
  %v39 = arith.constant 0xFF800000 : f32
  %v40 = tensor.pad %v37 low[0, 0, 1, 1] high[0, 0, 1, 1] { ^bb0(%i: index, %j: index, %k: index, %l: index): tensor.yield %v39 : f32 } : tensor<1x9x5x6xf32> to tensor<1x9x7x8xf32>
  %v41 = arith.constant 0xFF800000 : f32
  %v42 = tensor.empty() : tensor<1x9x3x3xf32>
  %v43 = linalg.fill ins(%v41 : f32) outs(%v42 : tensor<1x9x3x3xf32>) -> tensor<1x9x3x3xf32>
  %v44 = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%v40, %v38 : tensor<1x9x7x8xf32>, tensor<3x3xf32>) outs(%v43 : tensor<1x9x3x3xf32>) -> tensor<1x9x3x3xf32>
  %v45 = tensor.empty() : tensor<3x3xf32>
  %v46 = arith.constant 0.000000000e+00 : f32
  %v47 = tensor.empty() : tensor<1x9x1x1xf32>
  %v48 = linalg.fill ins(%v46 : f32) outs(%v47 : tensor<1x9x1x1xf32>) -> tensor<1x9x1x1xf32>
  %v49 = linalg.pooling_nchw_sum {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%v44, %v45 : tensor<1x9x3x3xf32>, tensor<3x3xf32>) outs(%v48 : tensor<1x9x1x1xf32>) -> tensor<1x9x1x1xf32>
  %v50 = arith.constant 9.000000000e+00 : f32
  %v51 = tensor.empty() : tensor<1x9x1x1xf32>
  %v52 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v49 : tensor<1x9x1x1xf32>) outs(%v51 : tensor<1x9x1x1xf32>) {
  ^bb0(%a: f32, %b: f32):
    %r = arith.divf %a, %v50 : f32
    linalg.yield %r : f32
  } -> (tensor<1x9x1x1xf32>)
  %v53 = tensor.collapse_shape %v52 [[0], [1, 2, 3]] : tensor<1x9x1x1xf32> into tensor<1x9xf32>
  return %v53 : tensor<1x9xf32>
}
