// The accumulating loop asks for the next panel of a large argument, at the rate that ends with the current one.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:       #[[NEXT:.*]] = affine_map<{{.*}}* 14{{.*}}+ 56
// CHECK-LABEL: func @panels(
// CHECK:       %[[PANEL:.*]] = memref.subview
// CHECK:       scf.for
// CHECK:       scf.for
// CHECK:       memref.prefetch %[[PANEL]][{{.*}}], read, locality<2>, data
func.func @panels(%w: memref<3x7x8xf32>, %out: memref<3x5x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  scf.forall (%j) in (3) {
    %panel = memref.subview %w[%j, 0, 0] [1, 7, 8] [1, 1, 1] : memref<3x7x8xf32> to memref<7x8xf32, strided<[8, 1], offset: ?>>
    scf.for %i = %c0 to %c5 step %c1 {
      %total = scf.for %k = %c0 to %c7 step %c1 iter_args(%sum = %zeros) -> vector<8xf32> {
        %row = vector.load %panel[%k, %c0] : memref<7x8xf32, strided<[8, 1], offset: ?>>, vector<8xf32>
        %next = arith.addf %sum, %row : vector<8xf32>
        scf.yield %next : vector<8xf32>
      }
      vector.store %total, %out[%j, %i, %c0] : memref<3x5x8xf32>, vector<8xf32>
    }
  }
  return
}

// A panel that is read once, at two cache lines a step, is asked for line by line.
// CHECK-LABEL:   func @stream(
// CHECK-COUNT-2: memref.prefetch
// CHECK-NOT:     memref.prefetch
func.func @stream(%w: memref<3x7x32xf32>, %out: memref<3x32xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %zeros = arith.constant dense<0.0> : vector<32xf32>
  scf.forall (%j) in (3) {
    %panel = memref.subview %w[%j, 0, 0] [1, 7, 32] [1, 1, 1] : memref<3x7x32xf32> to memref<7x32xf32, strided<[32, 1], offset: ?>>
    %total = scf.for %k = %c0 to %c7 step %c1 iter_args(%sum = %zeros) -> vector<32xf32> {
      %row = vector.load %panel[%k, %c0] : memref<7x32xf32, strided<[32, 1], offset: ?>>, vector<32xf32>
      %next = arith.addf %sum, %row : vector<32xf32>
      scf.yield %next : vector<32xf32>
    }
    vector.store %total, %out[%j, %c0] : memref<3x32xf32>, vector<32xf32>
  }
  return
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!op) -> !op
    %n = transform.param.constant 512 -> !n
    transform.tinytile.prefetch_next_panel %loop least_bytes %n : !op, !n
    transform.yield
  }
}
