// Batched attention of several heads, between reshapes and transposes, never stores all its scores.
// RUN: tinytile-interp --schedule=cpu --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-NOT: memref<2x2x5x5xf32>
// CHECK-NOT: memref<4x5x5xf32>
// CHECK:     return
func.func @forward(%v0: tensor<2x5x7xf32>, %v1: tensor<64x7xf32>, %v15: tensor<64x7xf32>, %v29: tensor<64x7xf32>, %v43: tensor<2x1x1x5xf32>) -> tensor<2x5x64xf32> {
  %v2 = tensor.collapse_shape %v0 [[0, 1], [2]] : tensor<2x5x7xf32> into tensor<10x7xf32>
  %v3 = tensor.empty() : tensor<7x64xf32>
  %v4 = linalg.transpose ins(%v1 : tensor<64x7xf32>) outs(%v3 : tensor<7x64xf32>) permutation = [1, 0]
  %v5 = arith.constant 0.000000000e+00 : f32
  %v6 = tensor.empty() : tensor<10x64xf32>
  %v7 = linalg.fill ins(%v5 : f32) outs(%v6 : tensor<10x64xf32>) -> tensor<10x64xf32>
  %v8 = linalg.matmul ins(%v2, %v4 : tensor<10x7xf32>, tensor<7x64xf32>) outs(%v7 : tensor<10x64xf32>) -> tensor<10x64xf32>
  %v9 = tensor.expand_shape %v8 [[0, 1], [2]] output_shape [2, 5, 64] : tensor<10x64xf32> into tensor<2x5x64xf32>
  %v11 = tensor.expand_shape %v9 [[0], [1], [2, 3]] output_shape [2, 5, 2, 32] : tensor<2x5x64xf32> into tensor<2x5x2x32xf32>
  %v13 = tensor.empty() : tensor<2x2x5x32xf32>
  %v14 = linalg.transpose ins(%v11 : tensor<2x5x2x32xf32>) outs(%v13 : tensor<2x2x5x32xf32>) permutation = [0, 2, 1, 3]
  %v16 = tensor.collapse_shape %v0 [[0, 1], [2]] : tensor<2x5x7xf32> into tensor<10x7xf32>
  %v17 = tensor.empty() : tensor<7x64xf32>
  %v18 = linalg.transpose ins(%v15 : tensor<64x7xf32>) outs(%v17 : tensor<7x64xf32>) permutation = [1, 0]
  %v19 = arith.constant 0.000000000e+00 : f32
  %v20 = tensor.empty() : tensor<10x64xf32>
  %v21 = linalg.fill ins(%v19 : f32) outs(%v20 : tensor<10x64xf32>) -> tensor<10x64xf32>
  %v22 = linalg.matmul ins(%v16, %v18 : tensor<10x7xf32>, tensor<7x64xf32>) outs(%v21 : tensor<10x64xf32>) -> tensor<10x64xf32>
  %v23 = tensor.expand_shape %v22 [[0, 1], [2]] output_shape [2, 5, 64] : tensor<10x64xf32> into tensor<2x5x64xf32>
  %v25 = tensor.expand_shape %v23 [[0], [1], [2, 3]] output_shape [2, 5, 2, 32] : tensor<2x5x64xf32> into tensor<2x5x2x32xf32>
  %v27 = tensor.empty() : tensor<2x2x5x32xf32>
  %v28 = linalg.transpose ins(%v25 : tensor<2x5x2x32xf32>) outs(%v27 : tensor<2x2x5x32xf32>) permutation = [0, 2, 1, 3]
  %v30 = tensor.collapse_shape %v0 [[0, 1], [2]] : tensor<2x5x7xf32> into tensor<10x7xf32>
  %v31 = tensor.empty() : tensor<7x64xf32>
  %v32 = linalg.transpose ins(%v29 : tensor<64x7xf32>) outs(%v31 : tensor<7x64xf32>) permutation = [1, 0]
  %v33 = arith.constant 0.000000000e+00 : f32
  %v34 = tensor.empty() : tensor<10x64xf32>
  %v35 = linalg.fill ins(%v33 : f32) outs(%v34 : tensor<10x64xf32>) -> tensor<10x64xf32>
  %v36 = linalg.matmul ins(%v30, %v32 : tensor<10x7xf32>, tensor<7x64xf32>) outs(%v35 : tensor<10x64xf32>) -> tensor<10x64xf32>
  %v37 = tensor.expand_shape %v36 [[0, 1], [2]] output_shape [2, 5, 64] : tensor<10x64xf32> into tensor<2x5x64xf32>
  %v39 = tensor.expand_shape %v37 [[0], [1], [2, 3]] output_shape [2, 5, 2, 32] : tensor<2x5x64xf32> into tensor<2x5x2x32xf32>
  %v41 = tensor.empty() : tensor<2x2x5x32xf32>
  %v42 = linalg.transpose ins(%v39 : tensor<2x5x2x32xf32>) outs(%v41 : tensor<2x2x5x32xf32>) permutation = [0, 2, 1, 3]
  %v44 = tensor.empty() : tensor<2x2x32x5xf32>
  %v45 = linalg.transpose ins(%v28 : tensor<2x2x5x32xf32>) outs(%v44 : tensor<2x2x32x5xf32>) permutation = [0, 1, 3, 2]
  %v46 = tensor.collapse_shape %v14 [[0, 1], [2], [3]] : tensor<2x2x5x32xf32> into tensor<4x5x32xf32>
  %v47 = tensor.collapse_shape %v45 [[0, 1], [2], [3]] : tensor<2x2x32x5xf32> into tensor<4x32x5xf32>
  %v48 = arith.constant 0.000000000e+00 : f32
  %v49 = tensor.empty() : tensor<4x5x5xf32>
  %v50 = linalg.fill ins(%v48 : f32) outs(%v49 : tensor<4x5x5xf32>) -> tensor<4x5x5xf32>
  %v51 = linalg.batch_matmul ins(%v46, %v47 : tensor<4x5x32xf32>, tensor<4x32x5xf32>) outs(%v50 : tensor<4x5x5xf32>) -> tensor<4x5x5xf32>
  %v52 = tensor.expand_shape %v51 [[0, 1], [2], [3]] output_shape [2, 2, 5, 5] : tensor<4x5x5xf32> into tensor<2x2x5x5xf32>
  %v53 = arith.constant 1.767766953e-01 : f32
  %v54 = tensor.empty() : tensor<2x2x5x5xf32>
  %v55 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v52 : tensor<2x2x5x5xf32>) outs(%v54 : tensor<2x2x5x5xf32>) {
  ^bb0(%a: f32, %b: f32):
    %r = arith.mulf %a, %v53 : f32
    linalg.yield %r : f32
  } -> (tensor<2x2x5x5xf32>)
  %v57 = tensor.empty() : tensor<2x2x5x5xf32>
  %v58 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v55, %v43 : tensor<2x2x5x5xf32>, tensor<2x1x1x5xf32>) outs(%v57 : tensor<2x2x5x5xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> (tensor<2x2x5x5xf32>)
  %v59 = arith.constant 0xFF800000 : f32
  %v60 = tensor.empty() : tensor<2x2x5xf32>
  %v61 = linalg.fill ins(%v59 : f32) outs(%v60 : tensor<2x2x5xf32>) -> tensor<2x2x5xf32>
  %v62 = arith.constant 0 : i64
  %v63 = tensor.empty() : tensor<2x2x5xi64>
  %v64 = linalg.fill ins(%v62 : i64) outs(%v63 : tensor<2x2x5xi64>) -> tensor<2x2x5xi64>
  %v65:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%v58 : tensor<2x2x5x5xf32>) outs(%v61, %v64 : tensor<2x2x5xf32>, tensor<2x2x5xi64>) {
  ^bb0(%a: f32, %b: f32, %c: i64):
    %i = linalg.index 3 : index
    %j = arith.index_cast %i : index to i64
    %r = arith.maximumf %a, %b : f32
    %p = arith.cmpf ogt, %a, %b : f32
    %s = arith.select %p, %j, %c : i64
    linalg.yield %r, %s : f32, i64
  } -> (tensor<2x2x5xf32>, tensor<2x2x5xi64>)
  %v66 = tensor.expand_shape %v65#0 [[0], [1], [2, 3]] output_shape [2, 2, 5, 1] : tensor<2x2x5xf32> into tensor<2x2x5x1xf32>
  %v67 = tensor.empty() : tensor<2x2x5x5xf32>
  %v68 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v58, %v66 : tensor<2x2x5x5xf32>, tensor<2x2x5x1xf32>) outs(%v67 : tensor<2x2x5x5xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> (tensor<2x2x5x5xf32>)
  %v69 = tensor.empty() : tensor<2x2x5x5xf32>
  %v70 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v68 : tensor<2x2x5x5xf32>) outs(%v69 : tensor<2x2x5x5xf32>) {
  ^bb0(%a: f32, %b: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> (tensor<2x2x5x5xf32>)
  %v71 = arith.constant 0.000000000e+00 : f32
  %v72 = tensor.empty() : tensor<2x2x5x1xf32>
  %v73 = linalg.fill ins(%v71 : f32) outs(%v72 : tensor<2x2x5x1xf32>) -> tensor<2x2x5x1xf32>
  %v74 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%v70 : tensor<2x2x5x5xf32>) outs(%v73 : tensor<2x2x5x1xf32>) {
  ^bb0(%a: f32, %b: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> (tensor<2x2x5x1xf32>)
  %v75 = tensor.empty() : tensor<2x2x5x5xf32>
  %v76 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%v70, %v74 : tensor<2x2x5x5xf32>, tensor<2x2x5x1xf32>) outs(%v75 : tensor<2x2x5x5xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> (tensor<2x2x5x5xf32>)
  %v77 = tensor.collapse_shape %v76 [[0, 1], [2], [3]] : tensor<2x2x5x5xf32> into tensor<4x5x5xf32>
  %v78 = tensor.collapse_shape %v42 [[0, 1], [2], [3]] : tensor<2x2x5x32xf32> into tensor<4x5x32xf32>
  %v79 = arith.constant 0.000000000e+00 : f32
  %v80 = tensor.empty() : tensor<4x5x32xf32>
  %v81 = linalg.fill ins(%v79 : f32) outs(%v80 : tensor<4x5x32xf32>) -> tensor<4x5x32xf32>
  %v82 = linalg.batch_matmul ins(%v77, %v78 : tensor<4x5x5xf32>, tensor<4x5x32xf32>) outs(%v81 : tensor<4x5x32xf32>) -> tensor<4x5x32xf32>
  %v83 = tensor.expand_shape %v82 [[0, 1], [2], [3]] output_shape [2, 2, 5, 32] : tensor<4x5x32xf32> into tensor<2x2x5x32xf32>
  %v84 = tensor.empty() : tensor<2x5x2x32xf32>
  %v85 = linalg.transpose ins(%v83 : tensor<2x2x5x32xf32>) outs(%v84 : tensor<2x5x2x32xf32>) permutation = [0, 2, 1, 3]
  %v86 = tensor.collapse_shape %v85 [[0], [1], [2, 3]] : tensor<2x5x2x32xf32> into tensor<2x5x64xf32>
  return %v86 : tensor<2x5x64xf32>
}
