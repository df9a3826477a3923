// Properties of a product, and zeros for an op of another kind.
// RUN: tinytile-interp %s 2>&1 | FileCheck %s

// CHECK: remark: 1 : i64, 9 : i64, 7 : i64, 2 : i64, 0 : i64
func.func @product(%a: tensor<5x7xf32>, %b: tensor<7x9xf16>, %c: tensor<5x9xf32>) -> tensor<5x9xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x7xf32>, tensor<7x9xf16>) outs(%c : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %r : tensor<5x9xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %product, %lanes, %depth, %bytes = transform.tinytile.query %ops ["product", "lanes", "reduction", "shared_bytes"] : !op -> !n, !n, !n, !n
    %other = transform.tinytile.query %root ["structured"] : !op -> !n
    %all = transform.merge_handles %product, %lanes, %depth, %bytes, %other : !n
    transform.debug.emit_param_as_remark %all : !n
    transform.yield
  }
}
