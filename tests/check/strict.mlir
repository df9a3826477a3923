// A kernel that could not be checked is a warning, an error under --strict, and no pass for a test that checks nothing else.
// RUN: split-file %s %t
// RUN: tinytile-interp --schedule=cleanup --check %t/kernel.mlir -o %t/out.mlir 2>&1 | FileCheck %s --check-prefix=WARNS
// WARNS: warning: @logs was not checked
// RUN: not tinytile-interp --schedule=cleanup --check --strict %t/kernel.mlir -o %t/never.mlir 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS: error: @logs was not checked: {{.*}} [--strict]
// RUN: not test -e %t/never.mlir

// RUN: sed 's/ONLY/RUN/' %t/kernel.mlir > %t/only.mlir
// RUN: not tinytile-interp test %t/only.mlir | FileCheck %s --check-prefix=TEST
// TEST: error: the kernel was not checked, and the test checks nothing else

//--- kernel.mlir
// ONLY: tinytile-interp --schedule=cleanup --check %s
func.func private @log(f32)
func.func @logs(%x: f32) -> f32 {
  func.call @log(%x) : (f32) -> ()
  return %x : f32
}
