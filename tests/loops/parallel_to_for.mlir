// A parallel loop becomes one scf.for per dimension, in order, each with its own bounds and step. The step returns the
// outermost.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_step(
// CHECK:       scf.for %[[I:.*]] = %c1 to %c6 step %c2
// CHECK-NEXT:  scf.for %[[J:.*]] = %c2 to %c6 step %c1
// CHECK-NEXT:  memref.store %{{.*}}[%[[I]], %[[J]]]
// CHECK-NEXT:  }
// CHECK-NEXT:  } {outermost}
func.func @by_step(%x: f32, %out: memref<6x6xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  scf.parallel (%i, %j) = (%c1, %c2) to (%c6, %c6) step (%c2, %c1) {
    memref.store %x, %out[%i, %j] : memref<6x6xf32>
  }
  return
}

// CHECK-LABEL: func @by_pass(
// CHECK:       scf.for %[[I:.*]] = %c1 to %c6 step %c2
// CHECK-NEXT:  scf.for %[[J:.*]] = %c1 to %c6 step %c1
// CHECK-NEXT:  memref.store %{{.*}}[%[[J]], %[[I]]]
func.func @by_pass(%x: f32, %out: memref<6x6xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  scf.parallel (%i, %j) = (%c1, %c1) to (%c6, %c6) step (%c2, %c1) {
    memref.store %x, %out[%j, %i] : memref<6x6xf32>
  }
  return
}

// CHECK-LABEL: func @forall(
// CHECK:       scf.for %[[I:.*]] = %c1 to %c6 step %c2
// CHECK-NEXT:  scf.for %[[J:.*]] = %c0 to %c7 step %c3
// CHECK-NEXT:  memref.store %{{.*}}[%[[I]], %[[J]]]
func.func @forall(%x: f32, %out: memref<6x7xf32>) {
  scf.forall (%i, %j) = (1, 0) to (6, 7) step (2, 3) {
    memref.store %x, %out[%i, %j] : memref<6x7xf32>
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_step = transform.structured.match attributes {sym_name = "by_step"} in %root : (!op) -> !op
    %parallel = transform.structured.match ops{["scf.parallel"]} in %by_step : (!op) -> !op
    %outer = transform.loop.parallel_for_to_nested_fors %parallel : (!op) -> !op
    transform.annotate %outer "outermost" : !op
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %nested = transform.apply_registered_pass "scf-parallel-for-to-nested-fors" to %by_pass : (!op) -> !op
    %forall = transform.structured.match attributes {sym_name = "forall"} in %root : (!op) -> !op
    %sequential = transform.apply_registered_pass "scf-forall-to-for" to %forall : (!op) -> !op
    transform.yield
  }
}
