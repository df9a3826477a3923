// Moves and arithmetic on constants are done at build time, unless the result is much larger, or not defined.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @chain(
// CHECK:       arith.constant dense<{{\[\[}}-1, -4], [-2, -5], [-3, 6]]> : tensor<3x2xi16>
// CHECK-NOT:   linalg.
// CHECK:       return
func.func @chain() -> tensor<3x2xi16> {
  %flat = arith.constant dense_resource<weights> : tensor<6xi8>
  %w = tensor.expand_shape %flat [[0, 1]] output_shape [2, 3] : tensor<6xi8> into tensor<2x3xi8>
  %e = tensor.empty() : tensor<3x2xi8>
  %t = linalg.transpose ins(%w : tensor<2x3xi8>) outs(%e : tensor<3x2xi8>) permutation = [1, 0]
  %zero = arith.constant 0 : i16
  %f = tensor.empty() : tensor<3x2xi16>
  %r = linalg.map ins(%t : tensor<3x2xi8>) outs(%f : tensor<3x2xi16>) (%a: i8, %unused: i16) {
    %wide = arith.extsi %a : i8 to i16
    %negated = arith.subi %zero, %wide : i16
    linalg.yield %negated : i16
  }
  return %r : tensor<3x2xi16>
}

// CHECK-LABEL: func @grows(
// CHECK:       linalg.broadcast
func.func @grows() -> tensor<5x3xf32> {
  %w = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %e = tensor.empty() : tensor<5x3xf32>
  %r = linalg.broadcast ins(%w : tensor<3xf32>) outs(%e : tensor<5x3xf32>) dimensions = [0]
  return %r : tensor<5x3xf32>
}

// CHECK-LABEL: func @halves(
// CHECK:       arith.constant dense<[1.500000e+00, -2.000000e+00, 2.500000e-01]> : tensor<3xf32>
func.func @halves() -> tensor<3xf32> {
  %w = arith.constant dense<[1.5, -2.0, 0.25]> : tensor<3xf16>
  %e = tensor.empty() : tensor<3xf32>
  %r = linalg.copy ins(%w : tensor<3xf16>) outs(%e : tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

{-# dialect_resources: { builtin: { weights: "0x010000000102030405FA" } } #-}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %n = transform.param.constant 2 -> !n
    transform.tinytile.fold_constants %ops most_growth %n : !op, !n
    transform.yield
  }
}
