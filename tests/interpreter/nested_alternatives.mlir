// An alternatives may take as its scope the copy that an outer one is working on. --diff follows both.
// RUN: tinytile-interp --diff %s 2> %t | FileCheck %s --implicit-check-not=dropped
// CHECK: func.func @copy({{.*}} attributes {inner}
// CHECK:   linalg.generic
// RUN: FileCheck %s --check-prefix=DIFF --input-file=%t
// DIFF:      + func.func @copy({{.*}} attributes {dropped}
// DIFF:      alternative 1 on func.func @copy is undone
// DIFF:      + func.func @copy({{.*}} attributes {inner}
// DIFF:      transform.structured.generalize
// DIFF:      {{^ +}}func.func @copy({{.*}} attributes {inner}
// DIFF-NEXT: - %copied = linalg.copy
// DIFF-NEXT: + %copied = linalg.generic
// DIFF-NEXT: + ^bb0(%in: f32, %out: f32):
!h = !transform.any_op
func.func @copy(%from: tensor<16xf32>, %to: tensor<16xf32>) -> tensor<16xf32> {
  %copied = linalg.copy ins(%from : tensor<16xf32>) outs(%to : tensor<16xf32>) -> tensor<16xf32>
  return %copied : tensor<16xf32>
}
transform.sequence failures(propagate) {
^bb0(%root: !h):
  %func = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
  transform.alternatives %func : !h {
  ^bb0(%outer: !h):
    %kept = transform.alternatives %outer : !h -> !h {
    ^bb0(%inner: !h):
      transform.annotate %inner "dropped" : !h
      transform.match.operation_name %inner ["scf.for"] : !h
      transform.yield %inner : !h
    }, {
    ^bb0(%inner: !h):
      transform.annotate %inner "inner" : !h
      transform.yield %inner : !h
    }
    %copy = transform.structured.match ops{["linalg.copy"]} in %kept : (!h) -> !h
    %generic = transform.structured.generalize %copy : (!h) -> !h
  }
}
