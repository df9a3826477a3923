// --check finds dynamic sizes that fit together, tolerates a reordered sum, and never calls a kernel that it could not run checked.
// RUN: tinytile-interp --check %s -o %t 2>&1 | FileCheck %s --implicit-check-not=checked:
// CHECK: checked: @matmul gives the same results
// CHECK: checked: @convolution gives the same results
// CHECK: warning: @calls_out was not checked: func.call: @elsewhere has no body
// CHECK: warning: @only_nan was not checked: on the test inputs it gives back no numbers
// CHECK: warning: @always_fails was not checked: it fails on the test inputs even before the schedule
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %e = math.exp %a : tensor<?x?xf32>
    %r = linalg.matmul ins(%e, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
    return %r : tensor<?x?xf32>
  }
  func.func @convolution(%x: memref<?xf32>, %filter: memref<?xf32>, %out: memref<?xf32>) {
    linalg.conv_1d ins(%x, %filter : memref<?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
    return
  }
  func.func private @elsewhere() -> f32
  func.func @calls_out() -> f32 {
    %r = call @elsewhere() : () -> f32
    return %r : f32
  }
  func.func @only_nan(%x: f32) -> f32 {
    %zero = arith.subf %x, %x : f32
    %r = arith.divf %zero, %zero : f32
    return %r : f32
  }
  func.func @always_fails(%m: memref<2xf32>) -> f32 {
    %r = affine.load %m[2] : memref<2xf32>
    return %r : f32
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %0:4 = transform.structured.tile_reduction_using_for %matmul by tile_sizes = [0, 0, 4] : (!h) -> (!h, !h, !h, !h)
    %conv = transform.structured.match ops{["linalg.conv_1d"]} in %root : (!h) -> !h
    %1:2 = transform.structured.tile_using_forall %conv tile_sizes [4] : (!h) -> (!h, !h)
    transform.yield
  }
}
