// A name that is nearly right gets the right one offered, and a warning prints once however often its step runs.
// RUN: tinytile-interp %s 2>&1 | FileCheck %s
// CHECK:     warning: no op is named "arith.adf", so it matches nothing; did you mean "arith.addf"?
// CHECK-NOT: warning:
// RUN: not tinytile-interp --entry=pass %s 2>&1 | FileCheck --check-prefix=PASS %s
// PASS: error: no built-in pass is named "canonicalise"
// PASS: help: did you mean "canonicalize"?
// RUN: not tinytile-interp --entry=option %s 2>&1 | FileCheck --check-prefix=OPTION %s
// OPTION: error: the pass canonicalize has no option "topdown"
// OPTION: help: did you mean "top-down"?
// RUN: not tinytile-interp --entry=optoin %s 2>&1 | FileCheck --check-prefix=ENTRY %s
// ENTRY: error: there is no sequence @optoin to run; there are: @__transform_main, @steps, @pass, @option
// ENTRY: help: did you mean @option?
// RUN: tinytile-interp --entry=steps %s 2>&1 | FileCheck --check-prefix=STEPS --implicit-check-not=warning: %s
// STEPS: warning: no op is named "func.fun", so it matches nothing; did you mean "func.func"?
// STEPS: warning: transform.get_parent_op has no option dedupliate, and ignores it
// STEPS: help: did you mean deduplicate?
// STEPS: warning: no op is named "airth.addf", so it matches nothing; did you mean "arith.addf"?
!op = !transform.any_op
func.func @poly(%x: f32, %y: f32) -> f32 {
  %sum = arith.addf %x, %y : f32
  %product = arith.mulf %sum, %x : f32
  %total = arith.addf %product, %y : f32
  return %total : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %adds = transform.structured.match ops{["arith.addf"]} in %root : (!op) -> !op
    transform.foreach %adds : !op {
    ^bb0(%add: !op):
      %none = transform.structured.match ops{["arith.adf"]} in %add : (!op) -> !op
    }
    transform.yield
  }
  transform.named_sequence @steps(%root: !op {transform.readonly}) {
    %adds = transform.structured.match ops{["arith.addf", "theirs.addf"]} in %root {note = "mine"} : (!op) -> !op
    %0 = transform.get_parent_op %adds {op_name = "func.fun", allow_empty_results} : (!op) -> !op
    %1 = transform.get_parent_op %adds {dedupliate} : (!op) -> !op
    %2 = transform.select "airth.addf" in %adds : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @pass(%root: !op {transform.consumed}) {
    %new = transform.apply_registered_pass "canonicalise" to %root : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @option(%root: !op {transform.consumed}) {
    %no = transform.param.constant false -> !transform.any_param
    %new = transform.apply_registered_pass "canonicalize" with options = {"topdown" = %no} to %root : (!op, !transform.any_param) -> !op
    transform.yield
  }
}
