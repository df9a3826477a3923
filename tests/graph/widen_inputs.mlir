// Conversions leave a product, and keep their sign.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @halves(
// CHECK-COUNT-2: arith.extf
// CHECK:       linalg.generic {{.*}} : tensor<?x7xf32>, tensor<7x9xf32>)
// CHECK-NOT:   arith.extf
func.func @halves(%a: tensor<?x7xf16>, %b: tensor<7x9xbf16>, %c: tensor<?x9xf32>) -> tensor<?x9xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x7xf16>, tensor<7x9xbf16>) outs(%c : tensor<?x9xf32>) -> tensor<?x9xf32>
  return %r : tensor<?x9xf32>
}

// CHECK-LABEL: func @unsigned(
// CHECK-COUNT-2: arith.extui
// CHECK:       linalg.generic {{.*}} : tensor<5x7xi32>, tensor<7x9xi32>)
func.func @unsigned(%a: tensor<5x7xi8>, %b: tensor<7x9xi8>, %c: tensor<5x9xi32>) -> tensor<5x9xi32> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<5x7xi8>, tensor<7x9xi8>)
      outs(%c : tensor<5x9xi32>) -> tensor<5x9xi32>
  return %r : tensor<5x9xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.tinytile.widen_inputs %ops : !op
    transform.yield
  }
}
