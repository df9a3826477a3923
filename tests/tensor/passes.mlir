// Passes over tensor ops give the forms that mlir-opt gives.
// RUN: mlir-opt %s --one-shot-bufferize | FileCheck %s --check-prefix=BUFFERS
// RUN: mlir-opt %s --linalg-fold-unit-extent-dims | FileCheck %s --check-prefix=UNITS
// RUN: mlir-opt %s --canonicalize | FileCheck %s --check-prefix=CANON

// BUFFERS-LABEL: func @constant_padding
// BUFFERS: memref.subview %{{.*}}[2] [4] [1] : memref<7xf32> to memref<4xf32, strided<[1], offset: 2>>
func.func @constant_padding(%t: tensor<4xf32>, %x: f32) -> tensor<7xf32> {
  %c2 = arith.constant 2 : index
  %r = tensor.pad %t low[%c2] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// UNITS-LABEL: func @unit_joins_the_next
// UNITS: tensor.collapse_shape %arg0 {{\[}}[0], [1, 2]]
func.func @unit_joins_the_next(%part: tensor<2x1x4xf32>, %whole: tensor<8x8x8xf32>) -> tensor<8x8x8xf32> {
  %r = tensor.insert_slice %part into %whole[0, 0, 0] [2, 1, 4] [1, 1, 1] : tensor<2x1x4xf32> into tensor<8x8x8xf32>
  return %r : tensor<8x8x8xf32>
}

// CANON-LABEL: func @read_back
// CANON: %[[MOVING:.*]] = tensor.extract
// CANON-NEXT: return %[[MOVING]], %arg1
func.func @read_back(%t: tensor<4xf32>, %x: f32, %i: index) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  %moving = tensor.extract %0[%i] : tensor<4xf32>
  %1 = tensor.insert %x into %t[%c1] : tensor<4xf32>
  %fixed = tensor.extract %1[%c1] : tensor<4xf32>
  return %moving, %fixed : f32, f32
}

// An op that uses its own result would be rewritten without end.
// CANON-LABEL: func @unreachable
// CANON-NEXT: return
// CANON-NEXT: }
func.func @unreachable() {
  return
^again:
  %one = arith.constant 1 : i64
  %more = arith.addi %more, %one : i64
  cf.br ^again
}
