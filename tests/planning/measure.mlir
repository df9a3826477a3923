// What a schedule learns about an op before it chooses sizes: a product shares its right operand among its rows, and an
// elementwise op shares nothing.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @product(
// CHECK:       linalg.matmul {bytes = 4 : i64, lanes = 20 : i64, parallel = 120 : i64, reduction = 7 : i64, reuse = 6 : i64, shared = 1 : i64}
func.func @product(%a: tensor<6x7xf32>, %b: tensor<7x20xf32>, %c: tensor<6x20xf32>) -> tensor<6x20xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x7xf32>, tensor<7x20xf32>) outs(%c : tensor<6x20xf32>) -> tensor<6x20xf32>
  return %r : tensor<6x20xf32>
}

// CHECK-LABEL: func @widening(
// CHECK:       linalg.copy {bytes = 8 : i64, lanes = 5 : i64, parallel = 15 : i64, reduction = 1 : i64, reuse = 0 : i64, shared = -1 : i64}
func.func @widening(%a: tensor<3x5xf32>, %out: tensor<3x5xf64>) -> tensor<3x5xf64> {
  %r = linalg.copy ins(%a : tensor<3x5xf32>) outs(%out : tensor<3x5xf64>) -> tensor<3x5xf64>
  return %r : tensor<3x5xf64>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      %bytes, %lanes, %parallel, %reduction, %shared, %reuse = transform.tinytile.measure %op : (!op) -> (!n, !n, !n, !n, !n, !n)
      transform.annotate %op "bytes" = %bytes : !op, !n
      transform.annotate %op "lanes" = %lanes : !op, !n
      transform.annotate %op "parallel" = %parallel : !op, !n
      transform.annotate %op "reduction" = %reduction : !op, !n
      transform.annotate %op "shared" = %shared : !op, !n
      transform.annotate %op "reuse" = %reuse : !op, !n
    }
    transform.yield
  }
}
