// The window of a thread that gets no iterations must not reach beyond the input.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK: scf.forall {{.*}} in (5)
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: tensor<8xi32>, %filter: tensor<3xi32>, %out: tensor<6xi32>) -> tensor<6xi32> {
    %conv = linalg.conv_1d ins(%in, %filter : tensor<8xi32>, tensor<3xi32>) outs(%out : tensor<6xi32>) -> tensor<6xi32>
    return %conv : tensor<6xi32>
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.conv_1d"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_forall %op num_threads [5] : (!h) -> (!h, !h)
    transform.yield
  }
}
