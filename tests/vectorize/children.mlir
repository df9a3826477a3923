// Vectorizing a function forwards vectors through tensors and slices, and recovers contractions.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @tile
  // CHECK-NOT:   tensor.
  // CHECK:       %[[SUM:.*]] = vector.contract {{.*}}, %cst : vector<2x4xf16>, vector<4x3xf16> into vector<2x3xf32>
  // CHECK-NEXT:  transfer_write %[[SUM]], %arg2[%c2, %c1]
  func.func @tile(%a: tensor<6x4xf16>, %b: tensor<4x3xf16>, %c: tensor<6x5xf32>) -> tensor<6x5xf32> {
    %zero = arith.constant 0.0 : f32
    %rows = tensor.extract_slice %a[2, 0] [2, 4] [1, 1] : tensor<6x4xf16> to tensor<2x4xf16>
    %tile = tensor.extract_slice %c[2, 1] [2, 3] [1, 1] : tensor<6x5xf32> to tensor<2x3xf32>
    %init = linalg.fill ins(%zero : f32) outs(%tile : tensor<2x3xf32>) -> tensor<2x3xf32>
    %sum = linalg.matmul ins(%rows, %b : tensor<2x4xf16>, tensor<4x3xf16>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
    %r = tensor.insert_slice %sum into %c[2, 1] [2, 3] [1, 1] : tensor<2x3xf32> into tensor<6x5xf32>
    return %r : tensor<6x5xf32>
  }

  // CHECK-LABEL: func @staged
  // CHECK-NOT:   memref.copy
  // CHECK:       transfer_read %arg0[%c0], %arg1 : memref<3xf32>, vector<4xf32>
  func.func @staged(%a: memref<3xf32>, %pad: f32) -> vector<4xf32> {
    %c0 = arith.constant 0 : index
    %buffer = memref.alloc() : memref<4xf32>
    linalg.fill ins(%pad : f32) outs(%buffer : memref<4xf32>)
    %part = memref.subview %buffer[0] [3] [1] : memref<4xf32> to memref<3xf32, strided<[1]>>
    memref.copy %a, %part : memref<3xf32> to memref<3xf32, strided<[1]>>
    %v = vector.transfer_read %buffer[%c0], %pad {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    memref.dealloc %buffer : memref<4xf32>
    return %v : vector<4xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.structured.vectorize_children_and_apply_patterns %f {fold_type_extensions_into_contract} : (!op) -> !op
    transform.yield
  }
}
