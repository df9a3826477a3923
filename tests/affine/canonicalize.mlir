// Chains of affine ops collapse into one, or into a value.
// RUN: mlir-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @compose
// CHECK-NEXT:    affine.min affine_map<()[s0] -> (7, s0 * 2 + 2)>()[%arg0]
// CHECK-NEXT:    return
func.func @compose(%n: index) -> index {
  %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%n)
  %inner = affine.min affine_map<(d0) -> (d0 * 2, 7)>(%next)
  %outer = affine.min affine_map<(d0) -> (7, d0)>(%inner)
  return %outer : index
}

// CHECK-LABEL: func @digits
// CHECK-NEXT:    return %arg0, %arg0
func.func @digits(%n: index) -> (index, index) {
  %d:3 = affine.delinearize_index %n into (3, 4, 5) : index, index, index
  %joined = affine.linearize_index [%d#0, %d#1, %d#2] by (3, 4, 5) : index
  %summed = affine.apply affine_map<()[s0, s1, s2] -> (s0 * 20 + s1 * 5 + s2)>()[%d#0, %d#1, %d#2]
  return %joined, %summed : index, index
}

// CHECK-LABEL: func @negative_digits
// CHECK:         return %c-2, %c1
func.func @negative_digits() -> (index, index) {
  %n = arith.constant -7 : index
  %d:2 = affine.delinearize_index %n into (4) : index, index
  return %d#0, %d#1 : index, index
}
