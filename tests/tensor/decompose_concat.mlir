// Each part of a concatenation is inserted at the sum of the sizes before it, also after a dynamic one.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @three(
// CHECK:       %[[EMPTY:.*]] = tensor.empty(%{{.*}}) : tensor<2x?xf32>
// CHECK:       %[[ONE:.*]] = tensor.insert_slice %arg0 into %[[EMPTY]][0, 0] [2, 3] [1, 1]
// CHECK:       %[[TWO:.*]] = tensor.insert_slice %arg1 into %[[ONE]][0, 3] [2, %{{.*}}] [1, 1]
// CHECK:       tensor.insert_slice %arg0 into %[[TWO]][0, %{{.*}}] [2, 3] [1, 1]
func.func @three(%a: tensor<2x3xf32>, %b: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %r = tensor.concat dim(1) %a, %b, %a : (tensor<2x3xf32>, tensor<2x?xf32>, tensor<2x3xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.decompose_concat
    } : !op
    transform.yield
  }
}
