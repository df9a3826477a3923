// transform.verify passes valid IR, and stops the run at an op that an earlier step has broken.
// RUN: mlir-opt %s --transform-interpreter --verify-diagnostics

func.func @compare(%x: i32) -> i1 {
  // expected-remark @below {{valid so far}}
  // expected-note @below {{}}
  %r = arith.cmpi eq, %x, %x : i32
  return %r : i1
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %compare = transform.structured.match ops{["arith.cmpi"]} in %root : (!op) -> !op
    transform.verify %f : !op
    transform.debug.emit_remark_at %compare, "valid so far" : !op
    transform.annotate %compare "predicate" : !op
    // expected-error @below {{predicate}}
    transform.verify %f : !op
    transform.yield
  }
}
