// The main command holds its messages to comments, also those that arise in a library.
// RUN: split-file %s %t
// RUN: tinytile-interp --verify-diagnostics -L %t/lib.mlir --schedule=tile %t/at_op.mlir
// RUN: tinytile-interp --verify-diagnostics -L %t/lib.mlir %t/at_include.mlir
// RUN: not tinytile-interp --verify-diagnostics -L %t/lib.mlir --schedule=cleanup %t/at_op.mlir 2>&1 | FileCheck %s --check-prefix=UNMET
// UNMET: error: line 3 gave no error that says "has 1 loop"
// RUN: not tinytile-interp --verify-diagnostics -L %t/lib.mlir --schedule=tile %t/plain.mlir 2>&1 | FileCheck %s --check-prefix=UNEXPECTED
// UNEXPECTED: lib.mlir:6:{{.*}}error: no comment expects this error

// A sweep checks every point, or a seeded sample, and names the one that fails.
// RUN: tinytile-interp --check --sweep -L %t/lib.mlir --schedule=strips --set=unroll=1 %t/plain.mlir 2>%t/said | FileCheck %s --check-prefix=ALL
// RUN: grep -F checked: %t/said | count 3
// RUN: grep -F 'swept 3 of 3 schedules' %t/said
// ALL: // Choices: size=2
// ALL: step %c2
// ALL: // Choices: size=3
// ALL: step %c3
// ALL: // Choices: size=4
// RUN: tinytile-interp --sweep=2 --seed=7 -L %t/lib.mlir --schedule=strips --set=unroll=1 %t/plain.mlir -o %t/sample
// RUN: tinytile-interp --sweep=2 --seed=7 -L %t/lib.mlir --schedule=strips --set=unroll=1 %t/plain.mlir | diff %t/sample -
// RUN: grep -F Choices: %t/sample | count 2
// RUN: not tinytile-interp --sweep -L %t/lib.mlir --schedule=strips %t/plain.mlir 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS: point 1 of the sweep fails: size=2 unroll=0
// FAILS: must be a positive i64
// RUN: not tinytile-interp --sweep=0 --schedule=cleanup %t/plain.mlir 2>&1 | grep -F -e '--sweep is all, or a number'

//--- lib.mlir
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [2, 2] : (!h) -> (!h, !h, !h)
    transform.yield
  }
  transform.named_sequence @strips(%root: !h {transform.readonly}) {
    %size = transform.tune.knob<"size"> = 2 from options = [2, 3, 4] -> !n
    %unroll = transform.tune.knob<"unroll"> = 1 from options = [0, 1] -> !n
    %op = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%size] : (!h, !n) -> (!h, !h)
    transform.loop.unroll %loop {factor = %unroll} : !h
    transform.yield
  }
}
//--- plain.mlir
func.func @clear(%a: memref<8xf32>, %zero: f32) {
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return
}
//--- at_op.mlir
func.func @clear(%a: memref<8xf32>, %zero: f32) {
  // expected-error @below {{has 1 loop}}
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return
}
//--- at_include.mlir
func.func @clear(%a: memref<8xf32>, %zero: f32) {
  // expected-note @below {{applied to linalg.fill}}
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return
}
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{has 1 loop}}
  transform.include @tile failures(propagate) (%root) : (!transform.any_op) -> ()
}
