// The evaluator stops a kernel at the op that races, waits in vain, leaves its buffer or reads what nobody wrote.
// DEFINE: %{run} = tinytile-interp run --engine=eval %s --function
// RUN: not %{run}=no_barrier 2>&1 | FileCheck --check-prefix=RACE %s
// RACE: error: memref.store: a race: thread [1 0 0] of block [0 0 0] writes element 1 of a buffer in workgroup memory, and thread [0 0 0] of block [0 0 0] reads it
// RACE: note: the other access is this memref.load
// RACE: help: put a gpu.barrier between the two
// RUN: not %{run}=two_blocks 2>&1 | FileCheck --check-prefix=BLOCKS %s
// BLOCKS: error: memref.store: a race: thread [0 0 0] of block [1 0 0] writes element 0 {{.*}} block [0 0 0] writes another value
// BLOCKS: help: no barrier orders two blocks
// RUN: not %{run}=divergent 2>&1 | FileCheck --check-prefix=DIVERGENT %s
// DIVERGENT: error: gpu.barrier: not all threads of the block reach it: thread [0 0 0] of block [0 0 0] waits here, and thread [1 0 0]
// RUN: not %{run}=outside 2>&1 | FileCheck --check-prefix=OUTSIDE %s
// OUTSIDE: error: memref.store: index [4] is out of bounds for shape [4]
// RUN: not %{run}=unwritten 2>&1 | FileCheck --check-prefix=UNWRITTEN %s
// UNWRITTEN: error: memref.load: thread [0 0 0] of block [1 0 0] reads element 0 of a buffer in workgroup memory, which no thread has written

// Threads that store one value do not race, and nor do atomic updates.
// RUN: %{run}=same_value | FileCheck --check-prefix=SAME %s
// SAME: [4, 4, 4, 64]
!shared = memref<4xindex, #gpu.address_space<workgroup>>
func.func @no_barrier(%out: memref<4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
      workgroup(%shared: !shared) {
    memref.store %tx, %shared[%tx] : !shared
    %x = memref.load %shared[%c1] : !shared
    memref.store %x, %out[%tx] : memref<4xindex>
    gpu.terminator
  }
  return
}
func.func @two_blocks(%out: memref<4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
      workgroup(%shared: !shared) {
    memref.store %bx, %out[%tx] : memref<4xindex>
    gpu.terminator
  }
  return
}
func.func @divergent(%out: memref<4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
      workgroup(%shared: !shared) {
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}
func.func @outside(%out: memref<4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
      workgroup(%shared: !shared) {
    %next = arith.addi %tx, %c1 : index
    memref.store %tx, %out[%next] : memref<4xindex>
    gpu.terminator
  }
  return
}
func.func @unwritten(%out: memref<4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
      workgroup(%shared: !shared) {
    %first = arith.cmpi eq, %bx, %c0 : index
    scf.if %first {
      memref.store %c1, %shared[%tx] : !shared
    }
    gpu.barrier
    %x = memref.load %shared[%c0] : !shared
    gpu.terminator
  }
  return
}
func.func @same_value() -> memref<4xi32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %out = memref.alloc() : memref<4xi32>
  memref.store %zero, %out[%c3] : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %front = memref.subview %out[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
    linalg.fill ins(%four : i32) outs(%front : memref<3xi32, strided<[1]>>)
    %x = memref.load %out[%c1] : memref<4xi32>
    %old = memref.atomic_rmw addi %x, %out[%c3] : (i32, memref<4xi32>) -> i32
    gpu.terminator
  }
  return %out : memref<4xi32>
}
