// A nest that cannot be raised stays, a remark on request says why, and the loops inside it are still tried.
// RUN: mlir-opt %s --raise-loops-to-linalg=explain --verify-diagnostics | FileCheck %s --implicit-check-not=linalg.
// RUN: mlir-opt %s --raise-loops-to-linalg -o %t 2>&1 | count 0

// CHECK-LABEL: func @running_sum
// CHECK:       affine.for
func.func @running_sum(%a: memref<8xf32>) {
  // expected-remark @+1 {{one iteration may read an element that another writes}}
  affine.for %i = 1 to 8 {
    // expected-note @+1 {{because of this affine.load}}
    %before = affine.load %a[%i - 1] : memref<8xf32>
    %own = affine.load %a[%i] : memref<8xf32>
    %sum = arith.addf %before, %own : f32
    affine.store %sum, %a[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func @histogram
// CHECK:       affine.for
func.func @histogram(%at: memref<8xindex>, %bins: memref<4xf32>, %x: f32) {
  // expected-remark @+1 {{where it stores is not a linear function}}
  affine.for %i = 0 to 8 {
    %bin = affine.load %at[%i] : memref<8xindex>
    // expected-note @+1 {{because of this memref.store}}
    memref.store %x, %bins[%bin] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func @horner
// CHECK:       affine.for
func.func @horner(%a: memref<8xf32>, %value: memref<f32>, %x: f32) {
  // expected-remark @+1 {{the order of those writes matters}}
  affine.for %i = 0 to 8 {
    %old = affine.load %value[] : memref<f32>
    %coefficient = affine.load %a[%i] : memref<8xf32>
    %scaled = arith.mulf %old, %x : f32
    %new = arith.addf %scaled, %coefficient : f32
    // expected-note @+1 {{because of this affine.store}}
    affine.store %new, %value[] : memref<f32>
  }
  return
}

// CHECK-LABEL: func @triangle
// CHECK:       affine.for
// CHECK:       linalg.fill
func.func @triangle(%a: memref<8x8xf32>, %x: f32) {
  // expected-remark @+1 {{the number of iterations of an inner loop depends on an outer one}}
  affine.for %i = 0 to 8 {
    // expected-note @+1 {{because of this affine.for}}
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      affine.store %x, %a[%i, %j] : memref<8x8xf32>
    }
  }
  return
}
