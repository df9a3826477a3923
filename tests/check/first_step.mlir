// Padding a sum with ones changes it. --check names that step, not the harmless ones around it, and writes no output.
// RUN: not tinytile-interp --check --allow-unsafe %s -o %t 2>&1 | FileCheck %s
// CHECK: first_step.mlir:[[#@LINE+16]]:{{.*}} error: this step changes the result of @sum: result 0 is now
// CHECK: note: run by this transform.include
// CHECK: note: on seeded inputs (5xf32, {{.*}})
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @sum(%x: tensor<5xf32>, %init: tensor<f32>) -> tensor<f32> {
    %r = linalg.reduce { arith.addf } ins(%x : tensor<5xf32>) outs(%init : tensor<f32>) dimensions = [0]
    return %r : tensor<f32>
  }

  // The second of three transforms is the wrong one.
  transform.named_sequence @steps(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!h) -> !h
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [3] : (!h) -> (!h, !h)
    %generic = transform.structured.generalize %tiled : (!h) -> !h
    %padded, %pad, %copy =
      transform.structured.pad %generic {padding_dimensions = [0], padding_values = [1.0 : f32, 0.0 : f32]} : (!h) -> (!h, !h, !h)
    transform.apply_cse to %root : !h
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    transform.include @steps failures(propagate) (%root) : (!h) -> ()
    transform.yield
  }
}
