// The cpu schedule keeps every value, and leaves neither tensors nor scalar linalg ops, for any size and layout.
// RUN: tinytile-interp --schedule=cpu --check %s 2>&1 | FileCheck %s --implicit-check-not=linalg. --implicit-check-not="tensor<" --implicit-check-not=warning

// CHECK-LABEL: func @odd_product_with_epilogue
// CHECK:       memref.alloc() {{.*}} : memref<13x
// CHECK:       arith.mulf {{.*}} vector<
// CHECK-NOT:   vector.transfer_write
// CHECK:       arith.maximumf {{.*}} vector<
func.func @odd_product_with_epilogue(%a: tensor<29x13xf32>, %b: tensor<131x13xf32>, %bias: tensor<131xf32>) -> tensor<29x131xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<29x131xf32>
  %init = linalg.broadcast ins(%bias : tensor<131xf32>) outs(%empty : tensor<29x131xf32>) dimensions = [0]
  %product = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : tensor<29x13xf32>, tensor<131x13xf32>) outs(%init : tensor<29x131xf32>) -> tensor<29x131xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<29x131xf32>) -> tensor<29x131xf32>
  %relu = linalg.max ins(%product, %zeros : tensor<29x131xf32>, tensor<29x131xf32>) outs(%empty : tensor<29x131xf32>) -> tensor<29x131xf32>
  return %relu : tensor<29x131xf32>
}

// CHECK-LABEL: func @dynamic_batch
// CHECK:       arith.mulf {{.*}} vector<
func.func @dynamic_batch(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return %r : tensor<?x?x?xf32>
}

// CHECK-LABEL: func @on_buffers
// CHECK:       arith.muli {{.*}} vector<
func.func @on_buffers(%a: memref<17x9xi8>, %b: memref<9x70xi8>, %c: memref<17x70xi32>) {
  linalg.matmul ins(%a, %b : memref<17x9xi8>, memref<9x70xi8>) outs(%c : memref<17x70xi32>)
  return
}

// CHECK-LABEL: func @strided_convolution
// CHECK:       arith.mulf {{.*}} vector<
func.func @strided_convolution(%x: tensor<2x3x15x23xf32>, %w: tensor<5x3x3x3xf32>, %y: tensor<2x5x7x11xf32>) -> tensor<2x5x7x11xf32> {
  %r = linalg.conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>} ins(%x, %w : tensor<2x3x15x23xf32>, tensor<5x3x3x3xf32>)
      outs(%y : tensor<2x5x7x11xf32>) -> tensor<2x5x7x11xf32>
  return %r : tensor<2x5x7x11xf32>
}

// The lanes past the end of a row must not reach the sum, though exp(0) is 1.
// CHECK-LABEL: func @ragged_softmax
// CHECK:       math.exp {{.*}} vector<
func.func @ragged_softmax(%x: tensor<?x77xf32>) -> tensor<?x77xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<?x77xf32>) outs(%x : tensor<?x77xf32>) -> tensor<?x77xf32>
  return %r : tensor<?x77xf32>
}

// CHECK-LABEL: func @indices
// CHECK:       arith.index_cast {{.*}} vector<
func.func @indices(%out: tensor<5x3xi32>) -> tensor<5x3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%out : tensor<5x3xi32>) {
  ^bb0(%unused: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %square = arith.muli %i, %i : index
    %sum = arith.addi %square, %j : index
    %n = arith.index_cast %sum : index to i32
    linalg.yield %n : i32
  } -> tensor<5x3xi32>
  return %r : tensor<5x3xi32>
}
