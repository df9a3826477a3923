// An insertion that only adds unit dimensions goes, when the slice after it drops them again.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @there_and_back(
// CHECK-NEXT:  %[[SLICE:.*]] = tensor.extract_slice %arg0[1, 2] [2, 3] [1, 1]
// CHECK-NEXT:  return %[[SLICE]]
func.func @there_and_back(%a: tensor<4x6xf32>) -> tensor<2x3xf32> {
  %empty = tensor.empty() : tensor<1x4x6xf32>
  %expanded = tensor.insert_slice %a into %empty[0, 0, 0] [1, 4, 6] [1, 1, 1] : tensor<4x6xf32> into tensor<1x4x6xf32>
  %r = tensor.extract_slice %expanded[0, 1, 2] [1, 2, 3] [1, 1, 1] : tensor<1x4x6xf32> to tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.drop_redundant_insert_slice_rank_expansion
    } : !op
    transform.yield
  }
}
