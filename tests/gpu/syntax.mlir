// The dialect reads and prints as MLIR does, in both forms.
// RUN: tinytile-interp opt %s | tinytile-interp opt | FileCheck %s
// RUN: tinytile-interp opt --mlir-print-op-generic %s | tinytile-interp opt | FileCheck %s
// CHECK: gpu.func @k(%arg0: f32 {my.unit}, %arg1: memref<?xf32>) workgroup(%arg2 : memref<4xf32, #gpu.address_space<workgroup>>)
// CHECK-SAME: private(%arg3 : memref<2xf32, 5>) kernel attributes {known_block_size = array<i32: 1, 2, 3>} {
// CHECK: %thread_id_x = gpu.thread_id x upper_bound 32
// CHECK: %shuffleResult, %valid = gpu.shuffle xor %arg0, %c1_i32, %c1_i32 : f32
// CHECK: gpu.all_reduce add %arg0 uniform {
// CHECK: gpu.subgroup_reduce maximumf %arg0 cluster(size = 4, stride = 2) : (f32) -> f32
// CHECK: gpu.printf "%f\0A", %arg0 : f32
// CHECK: %1 = gpu.launch_func async [%0] @m::@k blocks in (%arg3, %arg3, %arg3) threads in (%arg3, %arg3, %arg3) : i32
// CHECK-SAME: dynamic_shared_memory_size %arg3 args(%arg0 : f32, %arg1 : memref<?xf32>)
// CHECK: %memref, %asyncToken = gpu.alloc async [%1] (%arg2) : memref<?xf32>
// CHECK: gpu.launch clusters(%arg16, %arg17, %arg18) in (%arg19 = %arg2, %arg20 = %arg2, %arg21 = %arg2) blocks(%arg4, %arg5, %arg6) in (%arg10 =
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32 {my.unit}, %buffer: memref<?xf32>) workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>>)
        private(%p: memref<2xf32, 5>) kernel attributes {known_block_size = array<i32: 1, 2, 3>} {
      %id = gpu.thread_id x upper_bound 32
      %one = arith.constant 1 : i32
      %other, %valid = gpu.shuffle xor %x, %one, %one : f32
      %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
      %most = gpu.subgroup_reduce maximumf %x cluster(size = 4, stride = 2) : (f32) -> f32
      gpu.printf "%f\n", %x : f32
      gpu.return
    }
  }
  func.func @host(%x: f32, %buffer: memref<?xf32>, %n: index, %i: i32) {
    %start = gpu.wait async
    %ran = gpu.launch_func async [%start] @m::@k blocks in (%i, %i, %i) threads in (%i, %i, %i) : i32
        dynamic_shared_memory_size %i args(%x : f32, %buffer : memref<?xf32>)
    %copy, %made = gpu.alloc async [%ran] (%n) : memref<?xf32>
    gpu.launch clusters(%cx, %cy, %cz) in (%a = %n, %b = %n, %c = %n) blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
        threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      gpu.terminator
    }
    return
  }
}
