// canonicalize uses what the ranges of loops and digits decide.
// RUN: mlir-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

func.func private @use(index)

// CHECK-LABEL: func @bounds
// CHECK:         affine.for %{{.*}} = 0 to 5 {
// CHECK:         affine.for %{{.*}} = 0 to min affine_map<(d0) -> (5, d0 * -5 + 14)>
// CHECK:         affine.for %{{.*}} = 2 to 9 {
func.func @bounds() {
  affine.for %b = 0 to 3 {
    affine.for %i = 0 to min affine_map<(b) -> (5, 15 - b * 5)>(%b) {
      func.call @use(%i) : (index) -> ()
    }
    affine.for %i = 0 to min affine_map<(b) -> (5, 14 - b * 5)>(%b) {
      func.call @use(%i) : (index) -> ()
    }
    affine.for %i = max affine_map<(b) -> (b, 2)>(%b) to 9 {
      func.call @use(%i) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: func @digits
// CHECK:         return %c0, %c0, %arg0, %arg1
func.func @digits(%x: index, %y: index) -> (index, index, index, index) {
  %zero = affine.apply affine_map<()[x] -> ((x mod 8) floordiv 8)>()[%x]
  %n = affine.linearize_index disjoint [%x, %y] by (3, 5) : index
  %d:3 = affine.delinearize_index %n into (7, 3, 5) : index, index, index
  return %zero, %d#0, %d#1, %d#2 : index, index, index, index
}
