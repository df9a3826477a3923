// The inner loop reads the value that the outer iteration started with.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op

// CHECK: error: {{.*}}reads iter_arg 0 of an outer one
module attributes {transform.with_named_sequence} {
  func.func @kernel(%start: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %total = scf.for %i = %c0 to %c3 step %c1 iter_args(%before = %start) -> (i32) {
      %row = scf.for %j = %c0 to %c3 step %c1 iter_args(%sum = %before) -> (i32) {
        %next = arith.addi %sum, %before : i32
        scf.yield %next : i32
      }
      scf.yield %row : i32
    } {outer}
    return %total : i32
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %loop = transform.structured.match attributes {outer} in %root : (!h) -> !h
    %merged = transform.loop.coalesce %loop : (!h) -> !h
    transform.yield
  }
}
