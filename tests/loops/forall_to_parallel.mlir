// An scf.forall keeps its lower bounds and steps as an scf.parallel, by the step and by the pass alike.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_step(
// CHECK:       scf.parallel (%[[I:.*]], %[[J:.*]]) = (%c1, %c0) to (%c6, %c7) step (%c2, %c3)
// CHECK-NEXT:  memref.store %{{.*}}[%[[I]], %[[J]]]
func.func @by_step(%x: f32, %out: memref<6x7xf32>) {
  scf.forall (%i, %j) = (1, 0) to (6, 7) step (2, 3) {
    memref.store %x, %out[%i, %j] : memref<6x7xf32>
  }
  return
}

// CHECK-LABEL: func @by_pass(
// CHECK:       scf.parallel (%[[I:.*]]) = (%c2) to (%c9) step (%c3)
// CHECK-NEXT:  memref.store %{{.*}}[%[[I]]]
func.func @by_pass(%x: f32, %out: memref<9xf32>) {
  scf.forall (%i) = (2) to (9) step (3) {
    memref.store %x, %out[%i] : memref<9xf32>
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_step = transform.structured.match attributes {sym_name = "by_step"} in %root : (!op) -> !op
    %forall = transform.structured.match ops{["scf.forall"]} in %by_step : (!op) -> !op
    %parallel = transform.loop.forall_to_parallel %forall : (!op) -> !transform.op<"scf.parallel">
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "scf-forall-to-parallel" to %by_pass : (!op) -> !op
    transform.yield
  }
}
