// Only the uses of memrefs keep a buffer alive, so freeing before bufferizing gets a warning.
// RUN: mlir-opt %s --ownership-based-buffer-deallocation 2>&1 | FileCheck %s

// CHECK: warning: bufferization.to_tensor: its buffer may be freed while
func.func @kernel(%x: f32) -> tensor<4xf32> {
  %buffer = memref.alloc() : memref<4xf32>
  %t = bufferization.to_tensor %buffer restrict writable : memref<4xf32> to tensor<4xf32>
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
