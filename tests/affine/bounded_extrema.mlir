// A range that the schedule vouches for includes its lower bound and excludes its upper one, and decides only the extrema that
// hold over all of it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @extrema(
// CHECK:       %[[I:.*]] = arith.remui
// CHECK-NEXT:  %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT:  %[[UNDECIDED:.*]] = affine.min #{{.*}}%[[I]]
// CHECK-NEXT:  return %[[C8]], %[[UNDECIDED]], %[[I]]
func.func @extrema(%n: index) -> (index, index, index) {
  %c5 = arith.constant 5 : index
  %i = arith.remui %n, %c5 : index
  %decided = affine.min affine_map<(i) -> (13 - i, 8)>(%i)
  %undecided = affine.min affine_map<(i) -> (11 - i, 8)>(%i)
  %itself = affine.max affine_map<(i) -> (i, -1)>(%i)
  return %decided, %undecided, %itself : index, index, index
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %extrema = transform.structured.match ops{["affine.min", "affine.max"]} in %root : (!op) -> !op
    %i = transform.structured.match ops{["arith.remui"]} in %root : (!op) -> !op
    transform.affine.simplify_bounded_affine_ops %extrema with [%i : !op] within [0] and [5] : !op
    transform.yield
  }
}
