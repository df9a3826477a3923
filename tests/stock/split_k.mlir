// @split_k finds the reduction loop itself.
// RUN: tinytile-interp --check %s | FileCheck %s
// CHECK: scf.forall ({{.*}}) in (4)
// CHECK: linalg.reduce ins({{.*}} : tensor<3x4xf32>)
!op = !transform.any_op
func.func @sums(%x: tensor<3x100xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.reduce { arith.addf } ins(%x : tensor<3x100xf32>) outs(%init : tensor<3xf32>) dimensions = [1]
  return %r : tensor<3xf32>
}
transform.sequence failures(propagate) {
^bb0(%root: !op):
  %sum = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
  %four = transform.param.constant 4 -> !transform.param<i64>
  %part = transform.include @split_k failures(propagate) (%sum, %four) : (!op, !transform.param<i64>) -> !op
}
