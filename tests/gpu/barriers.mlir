// A barrier stays only between two accesses to one buffer, one of them a write. Two arguments may be one buffer.
// RUN: tinytile-interp opt --gpu-eliminate-barriers %s | FileCheck %s --implicit-check-not=gpu.barrier
// CHECK:      memref.store %arg2, %alloc
// CHECK-NEXT: memref.store %arg2, %arg0
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: memref.load %arg1
// CHECK:      gpu.barrier
// CHECK-NEXT: memref.store {{.*}}, %alloc
func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32, %n: index) {
  %c1 = arith.constant 1 : index
  %own = memref.alloc() : memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    gpu.barrier
    memref.store %x, %own[%tx] : memref<4xf32>
    gpu.barrier
    memref.store %x, %a[%tx] : memref<4xf32>
    gpu.barrier
    %y = memref.load %b[%c1] : memref<4xf32>
    %z = memref.load %own[%c1] : memref<4xf32>
    %sum = arith.addf %y, %z : f32
    gpu.barrier
    gpu.barrier
    memref.store %sum, %own[%tx] : memref<4xf32>
    gpu.barrier
    gpu.terminator
  }
  return
}
