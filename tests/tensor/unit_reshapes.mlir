// A reshape that only undoes a slice's dropping of a unit dimension folds into the slice, on either side.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @extract(
// CHECK-NEXT:  %[[ROW:.*]] = tensor.extract_slice %arg0[2, 1] [1, 4] [1, 1] : tensor<3x6xf32> to tensor<1x4xf32>
// CHECK-NEXT:  return %[[ROW]]
func.func @extract(%a: tensor<3x6xf32>) -> tensor<1x4xf32> {
  %flat = tensor.extract_slice %a[2, 1] [1, 4] [1, 1] : tensor<3x6xf32> to tensor<4xf32>
  %row = tensor.expand_shape %flat [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
  return %row : tensor<1x4xf32>
}

// CHECK-LABEL: func @insert(
// CHECK-NEXT:  tensor.insert_slice %arg0 into %arg1[2, 1] [1, 4] [1, 1] : tensor<1x4xf32> into
func.func @insert(%row: tensor<1x4xf32>, %into: tensor<3x6xf32>) -> tensor<3x6xf32> {
  %flat = tensor.collapse_shape %row [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
  %r = tensor.insert_slice %flat into %into[2, 1] [1, 4] [1, 1] : tensor<4xf32> into tensor<3x6xf32>
  return %r : tensor<3x6xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.reassociative_reshape_folding
    } : !op
    transform.yield
  }
}
