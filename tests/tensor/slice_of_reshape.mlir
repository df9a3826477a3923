// A slice goes before a reshape only where it is a contiguous run of the source.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @whole_rows(
// CHECK:       %[[ROWS:.*]] = tensor.extract_slice %arg0[%c6] [12] [1]
// CHECK-NEXT:  tensor.expand_shape %[[ROWS]] {{.*}} into tensor<2x6xf32>
func.func @whole_rows(%a: tensor<24xf32>) -> tensor<2x6xf32> {
  %matrix = tensor.expand_shape %a [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %r = tensor.extract_slice %matrix[1, 0] [2, 6] [1, 1] : tensor<4x6xf32> to tensor<2x6xf32>
  return %r : tensor<2x6xf32>
}

// CHECK-LABEL: func @half_rows(
// CHECK-NEXT:  tensor.expand_shape %arg0
// CHECK-NEXT:  tensor.extract_slice
func.func @half_rows(%a: tensor<24xf32>) -> tensor<2x3xf32> {
  %matrix = tensor.expand_shape %a [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %r = tensor.extract_slice %matrix[1, 0] [2, 3] [1, 1] : tensor<4x6xf32> to tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: func @collapsed(
// CHECK-NEXT:  %[[PART:.*]] = tensor.extract_slice %arg0[1, 2] [1, 3] [1, 1]
// CHECK-NEXT:  tensor.collapse_shape %[[PART]]
func.func @collapsed(%a: tensor<4x6xf32>) -> tensor<3xf32> {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %r = tensor.extract_slice %flat[8] [3] [1] : tensor<24xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.bubble_up_extract_slice
    } : !op
    transform.yield
  }
}
