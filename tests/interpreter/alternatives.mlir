// A failed alternative leaves no trace; if all fail, the error gives the reason of each.
// RUN: tinytile-interp %s | FileCheck %s --implicit-check-not=first
// CHECK: func.func @poly{{.*}} attributes {kept, second}
// RUN: not tinytile-interp --entry=none %s 2>&1 | FileCheck --check-prefix=NONE %s
// NONE: error: none of the 1 alternatives applies
// NONE: note: alternative 1 fails here: func.func is not one of ["scf.for"]
!op = !transform.any_op
func.func @poly(%x: f32, %y: f32) -> f32 {
  %sum = arith.addf %x, %y : f32
  %product = arith.mulf %sum, %x : f32
  %total = arith.addf %product, %y : f32
  return %total : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %winner = transform.alternatives %f : !op -> !op {
    ^bb0(%scope: !op):
      transform.annotate %scope "first" : !op
      transform.match.operation_name %scope ["scf.for"] : !op
      transform.yield %scope : !op
    }, {
    ^bb0(%scope: !op):
      transform.annotate %scope "second" : !op
      transform.yield %scope : !op
    }
    transform.annotate %winner "kept" : !op
    transform.yield
  }
  transform.named_sequence @none(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.alternatives %f : !op {
    ^bb0(%scope: !op):
      transform.match.operation_name %scope ["scf.for"] : !op
    }
    transform.yield
  }
}
