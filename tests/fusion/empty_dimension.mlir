// A reduction of no terms leaves its accumulator as it was filled, and slices of an empty dimension are valid.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s
// RUN: tinytile-interp --check --entry=rows %s 2>&1 | FileCheck --check-prefix=ROWS %s
// CHECK: checked: @kernel gives the same results
// CHECK: linalg.fill
// CHECK: scf.for
// ROWS: checked: @kernel gives the same results
// ROWS: scf.for
// ROWS: linalg.exp
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: tensor<8x0xf32>, %b: tensor<0x4xf32>, %c: tensor<8x4xf32>) -> tensor<8x4xf32> {
    %zero = arith.constant 0.0 : f32
    %e = linalg.exp ins(%a : tensor<8x0xf32>) outs(%a : tensor<8x0xf32>) -> tensor<8x0xf32>
    %f = linalg.fill ins(%zero : f32) outs(%c : tensor<8x4xf32>) -> tensor<8x4xf32>
    %r = linalg.matmul ins(%e, %b : tensor<8x0xf32>, tensor<0x4xf32>) outs(%f : tensor<8x4xf32>) -> tensor<8x4xf32>
    return %r : tensor<8x4xf32>
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %0:4 = transform.structured.fuse %op tile_sizes [2, 2, 2] : (!h) -> (!h, !h, !h, !h)
    transform.yield
  }
  transform.named_sequence @rows(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %0:2 = transform.structured.fuse %op tile_sizes [2, 0, 0] : (!h) -> (!h, !h)
    transform.yield
  }
}
