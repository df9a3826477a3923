// With --mlir-opt, upstream's tool reads and writes what is not built in: other dialects' syntax, bytecode, flags and options.
// REQUIRES: mlir-opt-22
// RUN: split-file %s %t
// DEFINE: %{opt} = mlir-opt --mlir-opt=mlir-opt-22

// Only upstream's canonicalizer knows that the real part of a new complex number is its first operand.
// RUN: %{opt} %t/complex.mlir --canonicalize | FileCheck %s --check-prefix=FOLDED
// FOLDED-NOT: complex.re
// FOLDED:     complex.abs
// RUN: not mlir-opt %t/complex.mlir 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: complex.mlir:2:8: error: unknown op 'complex.create'
// ALONE: --mlir-opt=PATH

// A schedule runs here, and its messages point into the file.
// RUN: %{opt} %t/scheduled.mlir --transform-interpreter --verify-diagnostics | FileCheck %s --check-prefix=SCHEDULED
// SCHEDULED: complex.abs %{{.*}} {seen} : complex<f32>
// Upstream is given only the payload, so the schedule may have our steps and stock sequences.
// RUN: tinytile-interp --mlir-opt=mlir-opt-22 %t/own_steps.mlir --verify-diagnostics | grep '"complex.abs"'
// RUN: not %{opt} %t/wrong.mlir --cse 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: wrong.mlir:2:{{[0-9]+}}: error: {{.*}}complex

// RUN: %{opt} %t/loop.mlir --raise-loops-to-linalg --emit-bytecode -o %t/loop.mlirbc
// RUN: mlir-opt-22 %t/loop.mlirbc | grep linalg.fill
// RUN: %{opt} %t/loop.mlirbc --convert-linalg-to-loops | grep scf.for
// RUN: tinytile-interp --mlir-opt=mlir-opt-22 --no-schedule %t/loop.mlirbc --emit=bytecode | mlir-opt-22 | grep linalg.fill
// RUN: not mlir-opt %t/loop.mlirbc 2>&1 | grep 'with --mlir-opt=PATH'
// RUN: %{opt} %t/loop.mlir --mlir-print-value-users | grep 'is used by'
// RUN: %{opt} %t/loop.mlir --cse --mlir-pass-statistics 2>&1 | grep 'statistics'
// RUN: not %{opt} --strict %S/../command/opt_strict.mlir --transform-dialect-check-uses --mlir-pass-statistics 2>&1 | grep 'gave a warning'
// RUN: %{opt} %t/loop.mlir -p 'builtin.module(spirv.module(cse),func.func(lower-affine))' | grep scf.for
// RUN: %{opt} %t/loop.mlir --canonicalize=disable-patterns=none --lower-affine | grep scf.for
// RUN: not %{opt} %t/loop.mlir --canonicalize=top-dwn 2>&1 | grep 'did you mean "top-down"'

// Passes of both tools take turns, and what one of upstream's prints is kept.
// RUN: %{opt} %t/loop.mlir --affine-loop-tile=tile-size=4 --print-op-stats --lower-affine 2>&1 | FileCheck %s --check-prefix=TURNS
// TURNS: affine.for {{ *}}, 2
// TURNS-COUNT-2: scf.for
// Upstream cannot read an older spelling, so the command does not stay with it.
// RUN: %{opt} %t/older.mlir --strip-debuginfo | grep vector.broadcast

// RUN: sed s/INNER/RUN/ %t/suite > %t/suite.mlir
// RUN: tinytile-interp test --mlir-opt=mlir-opt-22 %t/suite.mlir | grep '1 passed'

//--- complex.mlir
func.func @f(%x: f32, %y: f32) -> (f32, f32) {
  %z = complex.create %x, %y : complex<f32>
  %re = complex.re %z : complex<f32>
  %abs = complex.abs %z : complex<f32>
  return %re, %abs : f32, f32
}
//--- scheduled.mlir
func.func @f(%z: complex<f32>) -> f32 {
  // expected-remark @below {{found}}
  %abs = complex.abs %z : complex<f32>
  return %abs : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %abs = transform.structured.match ops{["complex.abs"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.annotate %abs "seen" : !transform.any_op
    transform.debug.emit_remark_at %abs, "found" : !transform.any_op
    transform.yield
  }
}
//--- own_steps.mlir
!h = !transform.any_op
!number = complex<f32>
module attributes {transform.with_named_sequence} {
  func.func @f(%z: !number)
      -> f32 {  // A brace: }
    // expected-remark @below {{found}}
    %abs = complex.abs %z : !number
    return %abs : f32
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly})
  {
    transform.include @cleanup failures(propagate) (%root) : (!h) -> ()
    %abs = transform.structured.match ops{["complex.abs"]} in %root : (!h) -> !h
    transform.debug.emit_remark_at %abs, "found" : !h
    transform.yield
  }
}
//--- wrong.mlir
func.func @f(%x: f32) {
  %abs = complex.abs %x : f32
  return
}
//--- loop.mlir
func.func @clear(%m: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %m[%i] : memref<8xf32>
  }
  return
}
//--- older.mlir
func.func @f(%x: f32) -> vector<4xf32> {
  %v = vector.splat %x : vector<4xf32>
  return %v : vector<4xf32>
}
//--- suite
// INNER: mlir-opt %S/loop.mlir -affine-loop-tile=tile-size=4 | grep 'step 4'
