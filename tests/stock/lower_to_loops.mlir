// @lower_to_loops leaves no structured op, also of those that arithmetic on tensors becomes, and a handle to go on with.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @squares(
// CHECK-SAME:  memref<6xf32>
// CHECK:       scf.for
// CHECK:       arith.mulf {{.*}} : f32
// CHECK:       } {found}
func.func @squares(%a: tensor<6xf32>) -> tensor<6xf32> {
  %r = arith.mulf %a, %a : tensor<6xf32>
  return %r : tensor<6xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %lowered = transform.include @lower_to_loops failures(propagate) (%root) : (!op) -> !op
    %loops = transform.structured.match ops{["scf.for"]} in %lowered : (!op) -> !op
    transform.annotate %loops "found" : !op
    transform.yield
  }
}
