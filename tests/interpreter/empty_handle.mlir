// A check for an empty handle lets a sequence go on only where nothing matched.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @without_exp(
// CHECK-SAME:  attributes {cheap}
func.func @without_exp(%x: f32) -> f32 {
  return %x : f32
}

// CHECK-LABEL: func @with_exp(
// CHECK-NOT:   cheap
// CHECK:       math.exp
func.func @with_exp(%x: f32) -> f32 {
  %r = math.exp %x : f32
  return %r : f32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.foreach %f : !op {
    ^bb0(%each: !op):
      transform.sequence %each : !op failures(suppress) {
      ^bb0(%scope: !op):
        transform.sequence %scope : !op failures(propagate) {
        ^bb0(%function: !op):
          %exp = transform.structured.match ops{["math.exp"]} in %function : (!op) -> !op
          transform.match.operation_empty %exp : !op
          transform.annotate %function "cheap" : !op
        }
      }
    }
    transform.yield
  }
}
