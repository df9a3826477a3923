// Code motion takes out a chain of invariant ops, but neither a load of what the loop writes nor a division that may be by
// zero. The step moves ops out of its targets alone, and the pass out of every loop.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_step(
// CHECK:       arith.muli
// CHECK-NEXT:  arith.addi
// CHECK-NEXT:  scf.for
// CHECK-NEXT:  arith.divsi
// CHECK-NEXT:  memref.load
func.func @by_step(%x: i32, %sum: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  scf.for %i = %c0 to %c3 step %c1 {
    %square = arith.muli %x, %x : i32
    %divisor = arith.addi %square, %one : i32
    %quotient = arith.divsi %x, %divisor : i32
    %old = memref.load %sum[] : memref<i32>
    %more = arith.addi %old, %quotient : i32
    %new = arith.addi %more, %divisor : i32
    memref.store %new, %sum[] : memref<i32>
  }
  return
}

// CHECK-LABEL: func @by_pass(
// CHECK:       arith.muli
// CHECK-NEXT:  scf.for
// CHECK-NEXT:  arith.addi
// CHECK-NEXT:  scf.for
// CHECK-NEXT:  memref.store
func.func @by_pass(%x: index, %out: memref<3x3xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    scf.for %j = %c0 to %c3 step %c1 {
      %square = arith.muli %x, %x : index
      %of_row = arith.addi %square, %i : index
      memref.store %of_row, %out[%i, %j] : memref<3x3xindex>
    }
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_step = transform.structured.match attributes {sym_name = "by_step"} in %root : (!op) -> !op
    %loop = transform.structured.match ops{["scf.for"]} in %by_step : (!op) -> !op
    transform.apply_licm to %loop : !op
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "loop-invariant-code-motion" to %by_pass : (!op) -> !op
    transform.yield
  }
}
