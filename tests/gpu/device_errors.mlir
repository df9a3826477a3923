// The error says what is missing: the target, or room on the device.
// REQUIRES: opencl
// DEFINE: %{example} = %S/../../examples/gpu_matmul.mlir
// RUN: not tinytile-interp run %{example} 2>&1 | FileCheck --check-prefix=TARGET %s
// TARGET: error: {{.*}}gpu.launch: it needs a GPU, and the target is host
// TARGET: help: pass --target=opencl or --target=cuda
// RUN: not tinytile-interp run --target=opencl --function=threads --input=100000 %s 2>&1 | FileCheck --check-prefix=THREADS %s
// THREADS: error: the launch at {{.*}}device_errors.mlir:[[@LINE+7]]:3 needs 100000 threads along x, and {{.*}} allows
// RUN: not tinytile-interp run --target=opencl --function=threads --input=3 %s 2>&1 | FileCheck --check-prefix=ASSERT %s
// ASSERT: an assertion failed in a kernel
// RUN: not tinytile-interp run --target=opencl --function=memory %s 2>&1 | FileCheck --check-prefix=MEMORY %s
// MEMORY: error: the launch at {{.*}} needs {{[0-9]+}} bytes of workgroup memory, and {{.*}} allows
func.func @threads(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %is_early = arith.cmpi ule, %tx, %c1 : index
    cf.assert %is_early, "too late"
    gpu.terminator
  }
  return
}
func.func @memory(%out: memref<1xindex>, %i: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
      workgroup(%shared: memref<20000000xindex, 3>) {
    memref.store %c1, %shared[%i] : memref<20000000xindex, 3>
    gpu.barrier
    %x = memref.load %shared[%tx] : memref<20000000xindex, 3>
    memref.store %x, %out[%tx] : memref<1xindex>
    gpu.terminator
  }
  return
}
