// A loop's range decides a minimum only if the step divides it.
// RUN: mlir-opt %s --scf-for-loop-canonicalization --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @sizes
// CHECK:   %[[SHORT:.*]] = affine.min affine_map<(d0) -> (4, -d0 + 10)>
// CHECK:   memref.store %c4,
// CHECK:   memref.store %[[SHORT]],
func.func @sizes(%out: memref<index>) {
  scf.forall (%i) = (0) to (12) step (4) {
    %full = affine.min affine_map<(d0) -> (4, 12 - d0)>(%i)
    %short = affine.min affine_map<(d0) -> (4, 10 - d0)>(%i)
    memref.store %full, %out[] : memref<index>
    memref.store %short, %out[] : memref<index>
  }
  return
}
