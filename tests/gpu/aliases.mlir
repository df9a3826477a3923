// A kernel may be given two names of one buffer as separate arguments, so its code may not promise that they are apart.
// RUN: tinytile-interp --no-schedule --emit=opencl %s | FileCheck %s --implicit-check-not=restrict
// RUN: tinytile-interp --no-schedule --emit=cuda %s | FileCheck %s --implicit-check-not=restrict
// CHECK: tt_kernel_0({{.*}}char* a{{.*}}char* a

!row = memref<?xi32>
func.func @f(%x: !row, %other: !row, %same: i1, %size: index) {
  %c1 = arith.constant 1 : index
  %y = scf.if %same -> !row { scf.yield %x : !row } else { scf.yield %other : !row }
  gpu.launch blocks(%i, %j, %k) in (%gx = %size, %gy = %c1, %gz = %c1) threads(%a, %b, %c) in (%bx = %c1, %by = %c1, %bz = %c1) {
    %one = arith.constant 1 : i32
    %old = memref.load %x[%i] : !row
    %next = arith.addi %old, %one : i32
    memref.store %next, %y[%i] : !row
    %again = memref.load %x[%i] : !row
    %sum = arith.addi %again, %old : i32
    memref.store %sum, %y[%i] : !row
    gpu.terminator
  }
  return
}
