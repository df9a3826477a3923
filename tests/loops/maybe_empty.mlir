// Peeling assumes that the upper bound is not below the lower one, and says so where it cannot tell.
// RUN: mlir-opt %s --scf-for-loop-peeling 2>&1 | FileCheck %s

// CHECK: warning: {{.*}}upper bound is below its lower bound
// CHECK-COUNT-2: scf.for %
func.func @kernel(%from: index, %to: index, %out: memref<index>) {
  %c4 = arith.constant 4 : index
  scf.for %i = %from to %to step %c4 {
    memref.store %i, %out[] : memref<index>
  }
  return
}
