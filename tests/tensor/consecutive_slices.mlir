// The inner slice's offset is scaled by the outer one's stride, and the strides multiply.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @extracts(
// CHECK-NEXT:  %[[SLICE:.*]] = tensor.extract_slice %arg0[5] [2] [6]
// CHECK-NEXT:  return %[[SLICE]]
func.func @extracts(%a: tensor<20xf32>) -> tensor<2xf32> {
  %odd = tensor.extract_slice %a[1] [8] [2] : tensor<20xf32> to tensor<8xf32>
  %r = tensor.extract_slice %odd[2] [2] [3] : tensor<8xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: func @inserts(
// CHECK-NEXT:  %[[WHOLE:.*]] = tensor.insert_slice %arg0 into %arg2[2, 1] [1, 4] [1, 1]
// CHECK-NEXT:  return %[[WHOLE]]
func.func @inserts(%a: tensor<4xf32>, %row: tensor<1x4xf32>, %into: tensor<3x6xf32>) -> tensor<3x6xf32> {
  %filled = tensor.insert_slice %a into %row[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
  %r = tensor.insert_slice %filled into %into[2, 1] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<3x6xf32>
  return %r : tensor<3x6xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.merge_consecutive_insert_extract_slice
    } : !op
    transform.yield
  }
}
