// A body that is already on buffers, between tensor arguments and results, is finished like any other.
// A tensor keeps the value that its buffer had, whatever is stored there later.
// RUN: tinytile-interp --schedule=cpu --check %s -o %t 2>&1 | FileCheck %s
// RUN: tinytile-interp --schedule=finish --check %s 2>&1 | FileCheck %s
// CHECK-DAG: checked: @doubles
// CHECK-DAG: checked: @overwrites
// RUN: tinytile-interp opt --tinytile-restrict-tensors %s | FileCheck %s --check-prefix=PASS
// PASS-LABEL: @doubles
// PASS-NOT:   memref.copy
// PASS:       to_tensor %alloc restrict :
// PASS-LABEL: @overwrites
// PASS:       memref.copy %arg0, %alloc
// PASS-NEXT:  to_tensor %alloc restrict writable
func.func @doubles(%x: tensor<4xf32>) -> tensor<4xf32> {
  %in = bufferization.to_buffer %x read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %out = memref.alloc() : memref<4xf32>
  linalg.add ins(%in, %in : memref<4xf32, strided<[?], offset: ?>>, memref<4xf32, strided<[?], offset: ?>>) outs(%out : memref<4xf32>)
  %r = bufferization.to_tensor %out : memref<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @overwrites(%m: memref<?xf32>, %x: f32) -> tensor<?xf32> {
  %before = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  return %before : tensor<?xf32>
}
