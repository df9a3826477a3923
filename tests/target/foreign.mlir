// Code for another processor is refused before it can crash; the evaluator and C source need no such processor.
// REQUIRES: amd64, cc
// RUN: not tinytile-interp run --target=neon --input=2 %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not tinytile-interp bench --target=neon %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: this machine cannot run code for --target=neon
// RUN: tinytile-interp run --target=neon --engine=eval --input=2 %s | FileCheck %s
// RUN: tinytile-interp run --target=sse2 --input=2 %s | FileCheck %s
// CHECK: output 0
// CHECK-NEXT: 4
// RUN: tinytile-interp build --target=neon -o %t.c %s && FileCheck %s --check-prefix=SOURCE < %t.c
// SOURCE: -march=armv8-a
func.func @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
