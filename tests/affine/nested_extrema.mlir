// An extremum of an extremum loses the result that the inner one rules out, by the step and by the pass alike.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_step(
// CHECK:       %[[SIZE:.*]] = affine.min
// CHECK-NEXT:  %[[SMALLER:.*]] = affine.min
// CHECK-NEXT:  return %[[SIZE]], %[[SMALLER]]
func.func @by_step(%n: index) -> (index, index) {
  %size = affine.min affine_map<()[n] -> (n, 16)>()[%n]
  %same = affine.min affine_map<()[size] -> (size, 32)>()[%size]
  %smaller = affine.min affine_map<()[size] -> (size, 2)>()[%size]
  return %same, %smaller : index, index
}

// CHECK-LABEL: func @by_pass(
// CHECK:       %[[SIZE:.*]] = affine.max
// CHECK-NEXT:  return %[[SIZE]]
func.func @by_pass(%n: index) -> index {
  %size = affine.max affine_map<()[n] -> (n, 4)>()[%n]
  %same = affine.max affine_map<()[size] -> (size, 2)>()[%size]
  return %same : index
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_step = transform.structured.match attributes {sym_name = "by_step"} in %root : (!op) -> !op
    %minima = transform.structured.match ops{["affine.min"]} in %by_step : (!op) -> !op
    transform.affine.simplify_min_max_affine_ops %minima : !op
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "affine-simplify-min-max" to %by_pass : (!op) -> !op
    transform.yield
  }
}
