// @lower_to_llvm leaves only the LLVM dialect, and frees the buffer that the kernel needs for itself. The result is an argument's
// buffer, so the caller gets a copy: that was once left as a bufferization.clone, which no LLVM tool takes.
// REQUIRES: mlir-opt-22
// RUN: tinytile-interp --schedule=lower_to_llvm --mlir-opt=mlir-opt-22 %s | mlir-opt-22 | FileCheck %s \
// RUN:   --implicit-check-not='{{(linalg|scf|memref|arith|bufferization|builtin)\.}}' --implicit-check-not='call @free'

// CHECK-LABEL: llvm.func @sum_of_magnitudes(
// CHECK:       llvm.call @malloc
// CHECK:       llvm.intr.fabs
// CHECK:       llvm.fadd
// CHECK:       llvm.call @malloc
// CHECK:       llvm.call @free
func.func @sum_of_magnitudes(%a: tensor<4x8xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4x8xf32>
  %magnitudes = linalg.abs ins(%a : tensor<4x8xf32>) outs(%empty : tensor<4x8xf32>) -> tensor<4x8xf32>
  %r = linalg.reduce { arith.addf } ins(%magnitudes : tensor<4x8xf32>) outs(%init : tensor<4xf32>) dimensions = [1]
  return %r : tensor<4xf32>
}
