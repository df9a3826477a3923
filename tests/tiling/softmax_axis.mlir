// A part of the axis of a softmax cannot be normalized on its own.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op
!t = tensor<3x10xf32>

// CHECK: error: {{.*}}loop 1 is the axis of the softmax
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !t, %b: !t) -> !t {
    %empty = tensor.empty() : !t
    %weights = linalg.softmax dimension(1) ins(%a : !t) outs(%empty : !t) -> !t
    %scaled = linalg.mul ins(%weights, %b : !t, !t) outs(%empty : !t) -> !t
    return %scaled : !t
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.softmax"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [0, 5] : (!h) -> (!h, !h)
    transform.yield
  }
}
