// A small filter is transposed to lie along the channels, as the image does.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @depthwise(
// CHECK:       %[[FILTER:.*]] = linalg.transpose {{.*}} outs({{.*}} : tensor<3x19xf32>)
// CHECK:       linalg.generic {{.*}} ins(%{{.*}}, %[[FILTER]] :
func.func @depthwise(%x: tensor<23x19xf32>, %f: tensor<19x3xf32>, %c: tensor<21x19xf32>) -> tensor<21x19xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(w, c, k) -> (w + k, c)>, affine_map<(w, c, k) -> (c, k)>, affine_map<(w, c, k) -> (w, c)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%x, %f : tensor<23x19xf32>, tensor<19x3xf32>) outs(%c : tensor<21x19xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<21x19xf32>
  return %r : tensor<21x19xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %n = transform.param.constant 16 -> !n
    transform.tinytile.align_inputs %ops least_reads %n : !op, !n
    transform.yield
  }
}
