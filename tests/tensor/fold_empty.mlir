// A slice or a reshape of a tensor.empty is a tensor.empty. With fold_single_use_only, one that is shared stays.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @chain(
// CHECK-NEXT:  %[[EMPTY:.*]] = tensor.empty() : tensor<6xf32>
// CHECK-NEXT:  linalg.fill {{.*}} outs(%[[EMPTY]] :
func.func @chain(%x: f32) -> tensor<6xf32> {
  %empty = tensor.empty() : tensor<4x6xf32>
  %slice = tensor.extract_slice %empty[1, 1] [2, 3] [1, 1] : tensor<4x6xf32> to tensor<2x3xf32>
  %flat = tensor.collapse_shape %slice [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %r = linalg.fill ins(%x : f32) outs(%flat : tensor<6xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// CHECK-LABEL: func @shared(
// CHECK-NEXT:  %[[EMPTY:.*]] = tensor.empty() : tensor<6xf32>
// CHECK-NEXT:  tensor.extract_slice %[[EMPTY]]
func.func @shared(%x: f32) -> (tensor<6xf32>, tensor<2xf32>) {
  %empty = tensor.empty() : tensor<6xf32>
  %slice = tensor.extract_slice %empty[1] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %all = linalg.fill ins(%x : f32) outs(%empty : tensor<6xf32>) -> tensor<6xf32>
  %part = linalg.fill ins(%x : f32) outs(%slice : tensor<2xf32>) -> tensor<2xf32>
  return %all, %part : tensor<6xf32>, tensor<2xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_tensor_empty {fold_single_use_only = true}
    } : !op
    transform.yield
  }
}
