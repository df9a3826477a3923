// Even where a reduction has one iteration, the threads that get none would write back the old sum.
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s
// CHECK: error: this step would change the result: loop 1 is a reduction
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: tensor<6x1xf32>, %x: tensor<1xf32>, %y: tensor<6xf32>) -> tensor<6xf32> {
    %r = linalg.matvec ins(%a, %x : tensor<6x1xf32>, tensor<1xf32>) outs(%y : tensor<6xf32>) -> tensor<6xf32>
    return %r : tensor<6xf32>
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matvec"]} in %root : (!h) -> !h
    %0:2 = transform.structured.tile_using_forall %op num_threads [0, 4] : (!h) -> (!h, !h)
    transform.yield
  }
}
