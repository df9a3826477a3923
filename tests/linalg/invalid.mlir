// The verifiers say which sizes, maps or types disagree.
// RUN: mlir-opt %s --split-input-file --verify-diagnostics

func.func @sizes(%a: memref<2x3xf32>, %b: memref<4x5xf32>, %c: memref<2x5xf32>) {
  // expected-error @below {{dimension 0 of operand 1 (memref<4x5xf32>) is 4, and must equal dimension 1 of operand 0, which is 3}}
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<4x5xf32>) outs(%c : memref<2x5xf32>)
  return
}

// -----

func.func @window(%x: memref<5xf32>, %w: memref<3xf32>, %y: memref<4xf32>) {
  // expected-error @below {{is 5, but its index d0 + d1 reaches 5}}
  linalg.conv_1d ins(%x, %w : memref<5xf32>, memref<3xf32>) outs(%y : memref<4xf32>)
  return
}

// -----

func.func @function(%x: memref<4xi32>) {
  // expected-error @below {{exp is not defined on i32}}
  linalg.exp ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
  return
}

// -----

func.func @no_extent(%x: memref<4xf32>) {
  // expected-error @below {{no operand is indexed by d1 alone}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} outs(%x : memref<4xf32>) {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  }
  return
}

// -----

func.func @permutation(%x: memref<4x4xf32>) {
  // expected-error @below {{[0 0] is not a permutation of the 2 dimensions}}
  linalg.transpose ins(%x : memref<4x4xf32>) outs(%x : memref<4x4xf32>) permutation = [0, 0]
  return
}

// -----

func.func @partial_tile(%x: tensor<7xf32>, %tiles: tensor<2x4xf32>) {
  // expected-error @below {{its tiles do not divide dimension 0, of size 7}}
  %packed = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<7xf32> -> tensor<2x4xf32>
  return
}
