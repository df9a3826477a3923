// A product reads its shared input through a transpose. The other one keeps its copy, since its rows would be gathered.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @both(
// CHECK-SAME:  %[[A:.*]]: tensor<7x5xf32>, %[[B:.*]]: tensor<9x7xf32>,
// CHECK:       %[[AT:.*]] = linalg.transpose ins(%[[A]]
// CHECK-NOT:   linalg.transpose
// CHECK:       linalg.generic {{.*}} ins(%[[AT]], %[[B]] :
func.func @both(%a: tensor<7x5xf32>, %b: tensor<9x7xf32>, %c: tensor<5x9xf32>) -> tensor<5x9xf32> {
  %ea = tensor.empty() : tensor<5x7xf32>
  %eb = tensor.empty() : tensor<7x9xf32>
  %at = linalg.transpose ins(%a : tensor<7x5xf32>) outs(%ea : tensor<5x7xf32>) permutation = [1, 0]
  %bt = linalg.transpose ins(%b : tensor<9x7xf32>) outs(%eb : tensor<7x9xf32>) permutation = [1, 0]
  %r = linalg.matmul ins(%at, %bt : tensor<5x7xf32>, tensor<7x9xf32>) outs(%c : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %r : tensor<5x9xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.tinytile.fold_moves %ops : !op
    transform.yield
  }
}
