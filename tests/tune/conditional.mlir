// The tuner follows formulas and conditionals: a choice counts only where its branch is taken, and a constraint on a computed number holds.
// RUN: tinytile-interp tune %s --list | FileCheck %s --match-full-lines --implicit-check-not=size

// CHECK-DAG: size=2
// CHECK-DAG: size=8 unroll=1
// CHECK-DAG: size=8 unroll=2
!n = !transform.param<i64>
func.func @kernel(%a: tensor<9xf32>) -> tensor<9xf32> {
  return %a : tensor<9xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %size = transform.tune.knob<"size"> options = [2, 8] -> !n
    %work = transform.tinytile.if %size > 4 -> !n {
      %unroll = transform.tune.knob<"unroll"> options = [1, 2, 4] -> !n
      %product = transform.tinytile.compute %size * %unroll : !n
      transform.yield %product : !n
    } else {
      transform.yield %size : !n
    }
    %most = transform.param.constant 16 -> !n
    transform.match.param.cmpi le %work, %most : !n
    transform.yield
  }
}
