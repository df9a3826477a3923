// An op that brings a lowering, as each TOSA op does, is rewritten by it, and the others stay.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @difference(
// CHECK-NOT:   tosa.
// CHECK:       arith.subf
// CHECK:       linalg.abs
func.func @difference(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %difference = tosa.sub %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.abs ins(%difference : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.tinytile.lower_custom_ops %root : !op
    transform.yield
  }
}
