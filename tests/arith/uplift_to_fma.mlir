// A product and a sum fuse only if both allow it, and keep the flags that both have.
// RUN: mlir-opt %s --math-uplift-to-fma | FileCheck %s

// CHECK:      %[[F:.*]] = math.fma %arg0, %arg1, %arg2 fastmath<nnan,contract>
// CHECK-NEXT: %[[P:.*]] = arith.mulf %[[F]], %arg1 :
// CHECK-NEXT: arith.addf %[[P]], %arg2
func.func @f(%a: f32, %b: f32, %c: f32) -> f32 {
  %p = arith.mulf %a, %b fastmath<fast> : f32
  %s = arith.addf %c, %p fastmath<nnan,contract> : f32
  %q = arith.mulf %s, %b : f32
  %t = arith.addf %q, %c fastmath<contract> : f32
  return %t : f32
}
