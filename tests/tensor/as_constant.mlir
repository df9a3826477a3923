// A generated tensor and a padded constant are evaluated, with the padding on the right sides.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @constants(
// CHECK-DAG:   arith.constant dense<7> : tensor<3xi32>
// CHECK-DAG:   arith.constant dense<{{\[\[}}7, 7, 7], [1, 2, 7], [3, 4, 7]]> : tensor<3x3xi32>
// CHECK-NEXT:  return
func.func @constants() -> (tensor<3xi32>, tensor<3x3xi32>) {
  %seven = arith.constant 7 : i32
  %sevens = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %seven : i32
  } : tensor<3xi32>
  %small = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %padded = tensor.pad %small low[1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %seven : i32
  } : tensor<2x2xi32> to tensor<3x3xi32>
  return %sevens, %padded : tensor<3xi32>, tensor<3x3xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.rewrite_as_constant
    } : !op
    transform.yield
  }
}
