// With --schedule, the payload's own sequences hide neither a library's nor the stock ones, but can still be included.
// Nor does its entry run in place of the schedule's.
// RUN: split-file %s %t
// RUN: tinytile-interp --schedule=%t/schedule.mlir -L %t/library.mlir %t/payload.mlir | FileCheck %s --implicit-check-not=wrong
// CHECK:     module attributes {my.from_library, my.from_payload}
// CHECK-NOT: arith.constant
// RUN: not tinytile-interp --schedule=%t/library.mlir %t/payload.mlir 2>&1 | FileCheck %s --check-prefix=NO-ENTRY
// NO-ENTRY: error: {{.*}}library.mlir has no sequence @__transform_main to run

//--- payload.mlir
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f() {
    %dead = arith.constant 1 : i32
    return
  }
  transform.named_sequence @cleanup(%root: !h {transform.readonly}) {
    transform.annotate %root "my.wrong" : !h
    transform.yield
  }
  transform.named_sequence @shared(%root: !h {transform.readonly}) {
    transform.annotate %root "my.wrong" : !h
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    transform.annotate %root "my.wrong" : !h
    transform.yield
  }
  transform.named_sequence @only_here(%root: !h {transform.readonly}) {
    transform.annotate %root "my.from_payload" : !h
    transform.yield
  }
}

//--- library.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @shared(%root: !transform.any_op {transform.readonly}) {
    transform.annotate %root "my.from_library" : !transform.any_op
    transform.yield
  }
}

//--- schedule.mlir
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  transform.include @cleanup failures(propagate) (%root) : (!transform.any_op) -> ()
  transform.include @shared failures(propagate) (%root) : (!transform.any_op) -> ()
  transform.include @only_here failures(propagate) (%root) : (!transform.any_op) -> ()
}
