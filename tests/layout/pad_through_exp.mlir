// A padding of zero is not neutral once it has gone through exp; minus infinity is.
// RUN: not tinytile-interp --entry=with_zero %s 2>&1 | FileCheck %s --check-prefix=WITH-ZERO
// RUN: not tinytile-interp --entry=packed %s 2>&1 | FileCheck %s --check-prefix=PACKED
// RUN: tinytile-interp --entry=with_infinity --check %s | FileCheck %s --check-prefix=WITH-INFINITY
!op = !transform.any_op
func.func @sum_exp(%x: tensor<3x5xf32>, %sum: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.reduce ins(%x : tensor<3x5xf32>) outs(%sum : tensor<3xf32>) dimensions = [1]
    (%in: f32, %acc: f32) {
      %e = math.exp %in : f32
      %s = arith.addf %acc, %e : f32
      linalg.yield %s : f32
    }
  return %r : tensor<3xf32>
}

module attributes {transform.with_named_sequence} {
  // WITH-ZERO: error: {{.*}} feeds 1.000000e+00 : f32 to arith.addf
  transform.named_sequence @with_zero(%root: !op) {
    %r = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %r pad_to_multiple_of [4] {padding_dimensions = [1]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // PACKED: error: {{.*}} feeds 1.000000e+00 : f32 to arith.addf
  transform.named_sequence @packed(%root: !op) {
    %r = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p = transform.structured.pack %r packed_sizes = [0, 4] : (!op) -> !op
    transform.yield
  }

  // WITH-INFINITY: linalg.reduce ins({{.*}} : tensor<3x8xf32>)
  transform.named_sequence @with_infinity(%root: !op) {
    %r = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %r pad_to_multiple_of [4] {padding_dimensions = [1], padding_values = [0xFF800000 : f32]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
