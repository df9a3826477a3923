// A function of the channel alone is computed once for each channel.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @normalize(
// CHECK:       math.absf
// CHECK-NEXT:  math.sqrt
// CHECK-NEXT:  linalg.yield
// CHECK-NEXT:  -> tensor<5xf32>
// CHECK-NOT:   math.
// CHECK:       arith.mulf
func.func @normalize(%x: tensor<5x7xf32>, %v: tensor<5xf32>) -> tensor<5x7xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(c, i) -> (c)>, affine_map<(c, i) -> (c, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%v : tensor<5xf32>) outs(%x : tensor<5x7xf32>) {
  ^bb0(%a: f32, %b: f32):
    %size = math.absf %a : f32
    %root = math.sqrt %size : f32
    %p = arith.mulf %b, %root : f32
    linalg.yield %p : f32
  } -> tensor<5x7xf32>
  return %r : tensor<5x7xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %n = transform.param.constant 7 -> !n
    transform.tinytile.hoist_invariants %ops least_repeats %n : !op, !n
    transform.yield
  }
}
