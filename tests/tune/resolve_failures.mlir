// A failure that the schedule goes on from must skip the same steps once it is tuned. The entry is a bare sequence.
// RUN: tinytile-interp tune %s --measure-with='echo 1 #' --set=way=1 -o %t.mlir 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: tinytile-interp %t.mlir | FileCheck %s
// RUN: mlir-opt %t.mlir --transform-interpreter | FileCheck %s

// WARN: warning: this step stays in the tuned schedule
// CHECK: func.func @kernel() attributes {after, before}
!op = !transform.any_op
func.func @kernel() {
  return
}
transform.sequence failures(suppress) {
^bb0(%root: !op):
  %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
  transform.tune.alternatives<"way"> {
  }, {
    transform.annotate %f "before" : !op
    transform.smt.constrain_params() : () -> () {
      %no = smt.constant false
      smt.assert %no
    }
    transform.annotate %f "skipped" : !op
  }
  transform.annotate %f "after" : !op
}
