// Suppress goes on and keeps what was done; propagate stops, and empties its results; a definite failure crosses both.
// RUN: tinytile-interp %s | FileCheck %s
// CHECK: arith.addf {{.*}} {after, before}
// CHECK: arith.mulf {{.*}} {before, count = 0 : i64}
// RUN: not tinytile-interp --entry=definite %s 2>&1 | FileCheck --check-prefix=DEFINITE %s
// DEFINITE: error: this step takes a handle to exactly one op, but is given 2
// DEFINITE: note: in @needs_one, included here with failures(suppress)
!op = !transform.any_op
func.func @poly(%x: f32, %y: f32) -> f32 {
  %sum = arith.addf %x, %y : f32
  %product = arith.mulf %sum, %x : f32
  %total = arith.addf %product, %y : f32
  return %total : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @fails_midway(%ops: !op {transform.readonly}) -> !op {
    transform.annotate %ops "before" : !op
    %a, %b, %c = transform.split_handle %ops : (!op) -> (!op, !op, !op)
    transform.annotate %ops "after" : !op
    transform.yield %ops : !op
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %adds = transform.structured.match ops{["arith.addf"]} in %root : (!op) -> !op
    %mul = transform.structured.match ops{["arith.mulf"]} in %root : (!op) -> !op
    %same = transform.include @fails_midway failures(suppress) (%adds) : (!op) -> !op
    %nothing = transform.sequence %mul : !op -> !op failures(suppress) {
    ^bb0(%inner: !op):
      %emptied = transform.include @fails_midway failures(propagate) (%inner) : (!op) -> !op
      transform.yield %emptied : !op
    }
    %count = transform.num_associations %nothing : (!op) -> !transform.param<i64>
    transform.annotate %mul "count" = %count : !op, !transform.param<i64>
    transform.yield
  }
  transform.named_sequence @needs_one(%ops: !op {transform.readonly}) {
    transform.match.operation_name %ops ["arith.addf"] : !op
    transform.yield
  }
  transform.named_sequence @definite(%root: !op {transform.readonly}) {
    %adds = transform.structured.match ops{["arith.addf"]} in %root : (!op) -> !op
    transform.include @needs_one failures(suppress) (%adds) : (!op) -> ()
    transform.yield
  }
}
