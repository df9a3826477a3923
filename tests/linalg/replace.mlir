// The op in the region takes over the target's uses, and the result is a handle to it. The step is meant to change the values.
// RUN: tinytile-interp %s | FileCheck %s

// CHECK-LABEL: func @constant(
// CHECK-NEXT:  %[[NEW:.*]] = arith.constant {new} dense<7> : tensor<3xi32>
// CHECK-NEXT:  return %[[NEW]]
func.func @constant() -> tensor<3xi32> {
  %r = arith.constant dense<0> : tensor<3xi32>
  return %r : tensor<3xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %zeros = transform.structured.match ops{["arith.constant"]} in %f : (!op) -> !op
    %new = transform.structured.replace %zeros {
      %sevens = arith.constant dense<7> : tensor<3xi32>
    } : (!op) -> !op
    transform.annotate %new "new" : !op
    transform.yield
  }
}
