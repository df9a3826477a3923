// The second pass over a row fetches the next row, if a row of 256 bytes is within the limit.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!row = memref<1x64xf32, strided<[64, 1], offset: ?>>

// CHECK-LABEL: func @within(
// CHECK-NOT:   memref.prefetch
// CHECK:       arith.addf
// CHECK:       scf.for
// CHECK:       memref.prefetch {{.*}}[%c1{{.*}}], read
// CHECK:       arith.subf
func.func @within(%a: memref<3x64xf32>, %out: memref<3x64xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<16xf32>
  scf.forall (%i) in (3) {
    %row = memref.subview %a[%i, 0] [1, 64] [1, 1] : memref<3x64xf32> to !row
    %sums = scf.for %j = %c0 to %c64 step %c16 iter_args(%sum = %zeros) -> vector<16xf32> {
      %v = vector.transfer_read %row[%c0, %j], %zero {in_bounds = [true]} : !row, vector<16xf32>
      %next = arith.addf %sum, %v : vector<16xf32>
      scf.yield %next : vector<16xf32>
    }
    scf.for %j = %c0 to %c64 step %c16 {
      %v = vector.transfer_read %row[%c0, %j], %zero {in_bounds = [true]} : !row, vector<16xf32>
      %centred = arith.subf %v, %sums : vector<16xf32>
      vector.transfer_write %centred, %out[%i, %j] {in_bounds = [true]} : vector<16xf32>, memref<3x64xf32>
    }
  }
  return
}

// CHECK-LABEL: func @beyond(
// CHECK-NOT:   memref.prefetch
func.func @beyond(%a: memref<3x64xf32>, %out: memref<3x64xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<16xf32>
  scf.forall (%i) in (3) {
    %row = memref.subview %a[%i, 0] [1, 64] [1, 1] : memref<3x64xf32> to !row
    %sums = scf.for %j = %c0 to %c64 step %c16 iter_args(%sum = %zeros) -> vector<16xf32> {
      %v = vector.transfer_read %row[%c0, %j], %zero {in_bounds = [true]} : !row, vector<16xf32>
      %next = arith.addf %sum, %v : vector<16xf32>
      scf.yield %next : vector<16xf32>
    }
    scf.for %j = %c0 to %c64 step %c16 {
      %v = vector.transfer_read %row[%c0, %j], %zero {in_bounds = [true]} : !row, vector<16xf32>
      %centred = arith.subf %v, %sums : vector<16xf32>
      vector.transfer_write %centred, %out[%i, %j] {in_bounds = [true]} : vector<16xf32>, memref<3x64xf32>
    }
  }
  return
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %within = transform.structured.match attributes {sym_name = "within"} in %root : (!op) -> !op
    %fits = transform.structured.match ops{["scf.forall"]} in %within : (!op) -> !op
    %row = transform.param.constant 256 -> !n
    transform.tinytile.prefetch_next_block %fits up_to %row : !op, !n
    %beyond = transform.structured.match attributes {sym_name = "beyond"} in %root : (!op) -> !op
    %too_large = transform.structured.match ops{["scf.forall"]} in %beyond : (!op) -> !op
    %less = transform.param.constant 255 -> !n
    transform.tinytile.prefetch_next_block %too_large up_to %less : !op, !n
    transform.yield
  }
}
