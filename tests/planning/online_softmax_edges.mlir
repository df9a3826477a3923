// The mean of 256 values of 2048 overflows no f16, and attention over no keys leaves the init.
// RUN: tinytile-interp --strict %s -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir
// RUN: tinytile-interp run --engine=eval --function=narrow %t.mlir | FileCheck %s --check-prefix=NARROW
// RUN: tinytile-interp run --engine=eval --function=no_keys --input=0 %t.mlir | FileCheck %s --check-prefix=EMPTY

// CHECK-COUNT-2: scf.forall (
// NARROW:        2048
// EMPTY-NOT:     NaN
// EMPTY:         7.5
func.func @narrow() -> tensor<2x2xf16> {
  %empty = tensor.empty() : tensor<2x256xf16>
  %scores = arith.constant dense<1.0> : tensor<2x256xf16>
  %values = arith.constant dense<2048.0> : tensor<256x2xf16>
  %zero = arith.constant dense<0.0> : tensor<2x2xf16>
  %p = linalg.softmax dimension(1) ins(%scores : tensor<2x256xf16>) outs(%empty : tensor<2x256xf16>) -> tensor<2x256xf16>
  %r = linalg.matmul ins(%p, %values : tensor<2x256xf16>, tensor<256x2xf16>) outs(%zero : tensor<2x2xf16>) -> tensor<2x2xf16>
  return %r : tensor<2x2xf16>
}

func.func @no_keys(%keys: index) -> tensor<2x2xf32> {
  %one = arith.constant 1.0 : f32
  %scores = tensor.splat %one[%keys] : tensor<2x?xf32>
  %values = tensor.splat %one[%keys] : tensor<?x2xf32>
  %init = arith.constant dense<7.5> : tensor<2x2xf32>
  %p = linalg.softmax dimension(1) ins(%scores : tensor<2x?xf32>) outs(%scores : tensor<2x?xf32>) -> tensor<2x?xf32>
  %r = linalg.matmul ins(%p, %values : tensor<2x?xf32>, tensor<?x2xf32>) outs(%init : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root : (!h) -> !h
    %parts = transform.structured.decompose_interface %softmax : (!h) -> !h
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %loops = transform.tinytile.online_softmax %op blocks [2, 64] : (!h) -> !h
    transform.yield
  }
}
