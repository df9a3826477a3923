// A tile whose size is a constant value gets a static type, which reaches the op on it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @tile(
// CHECK:       tensor.extract_slice %arg0[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
// CHECK-NOT:   tensor<?xf32>
// CHECK:       linalg.abs ins(%{{.*}} : tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>)
// CHECK-NEXT:  tensor.insert_slice {{.*}} tensor<4xf32> into tensor<8xf32>
func.func @tile(%a: tensor<8xf32>) -> tensor<8xf32> {
  %c4 = arith.constant 4 : index
  %tile = tensor.extract_slice %a[2] [%c4] [1] : tensor<8xf32> to tensor<?xf32>
  %done = linalg.abs ins(%tile : tensor<?xf32>) outs(%tile : tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.insert_slice %done into %a[2] [%c4] [1] : tensor<?xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.tiling_canonicalization
    } : !op
    transform.yield
  }
}
