// @lower_to_llvm leaves only the LLVM dialect, with no other program. A small temporary goes on the stack, and a large one is freed.
// The result is an argument's buffer, so the caller gets a copy, which must be lowered too.
// RUN: tinytile-interp --schedule=lower_to_llvm %s | FileCheck %s \
// RUN:   --implicit-check-not='{{(linalg|scf|memref|arith|bufferization|builtin)\.}}' --implicit-check-not='call @free'

// CHECK-LABEL: llvm.func @sum_of_magnitudes(
// CHECK:       llvm.call @malloc
// CHECK:       llvm.intr.fabs
// CHECK:       llvm.fadd
// CHECK:       llvm.call @malloc
// CHECK:       llvm.call @free
func.func @sum_of_magnitudes(%a: tensor<4x8192xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4x8192xf32>
  %magnitudes = linalg.abs ins(%a : tensor<4x8192xf32>) outs(%empty : tensor<4x8192xf32>) -> tensor<4x8192xf32>
  %r = linalg.reduce { arith.addf } ins(%magnitudes : tensor<4x8192xf32>) outs(%init : tensor<4xf32>) dimensions = [1]
  return %r : tensor<4xf32>
}

// The buffer's room is taken once, before the loop, and the strided copy needs no runtime.
// CHECK-LABEL: llvm.func @rows(
// CHECK-NOT:   llvm.br
// CHECK:       llvm.alloca
// CHECK:       llvm.br
// CHECK-NOT:   memrefCopy
// CHECK:       llvm.intr.memcpy
func.func @rows(%from: memref<2x4xf32, strided<[8, 1]>>, %to: memref<2x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %tile = memref.alloc() : memref<2x4xf32>
    memref.copy %from, %tile : memref<2x4xf32, strided<[8, 1]>> to memref<2x4xf32>
    linalg.add ins(%tile, %to : memref<2x4xf32>, memref<2x4xf32>) outs(%to : memref<2x4xf32>)
  }
  return
}
