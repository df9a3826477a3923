// A suite that was written for mlir-opt expects upstream's words and notes; --diagnostics=lines holds it to the lines alone.
// RUN: split-file %s %t
// RUN: sed s/INNER/RUN/ %t/wording > %t/wording.mlir && sed s/INNER/RUN/ %t/misplaced > %t/misplaced.mlir
// RUN: not tinytile-interp test %t/wording.mlir | FileCheck %s --check-prefix=WORDS
// RUN: tinytile-interp test --diagnostics=lines %t/wording.mlir | grep '1 passed'
// RUN: not tinytile-interp test --diagnostics=lines %t/misplaced.mlir | FileCheck %s --check-prefix=LINE
// RUN: not tinytile-interp test --diagnostics=words %t 2>&1 | grep 'all, only-expected or lines'
// RUN: not tinytile-interp test --mlir-opt=no-such-program %t 2>&1 | grep 'not a program that can be run'

// WORDS: line 5 gave no error that says "in other words"
// LINE: line 3 gave no error

//--- wording
// INNER: mlir-opt %s -verify-diagnostics
// expected-note @below {{a note of upstream's}}
func.func @f(%x: f32) -> f32 {
  // expected-error @below {{in other words}}
  %y = arith.addi %x, %x : f32
  return %y : f32
}
//--- misplaced
// INNER: mlir-opt %s -verify-diagnostics
// expected-error @below {{in other words}}
func.func @f() {
  return
}
