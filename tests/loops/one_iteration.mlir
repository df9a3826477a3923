// A loop whose step overshoots its range runs once, with its lower bound for the index. One more point in the range, and it
// stays.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @loops(
// CHECK-SAME:  %[[X:.*]]: index
// CHECK-NOT:   scf.for
// CHECK:       %[[ONCE:.*]] = arith.addi %[[X]], %c3
// CHECK-NEXT:  scf.for %{{.*}} = %c3 to %c8 step %c4 iter_args(%{{.*}} = %[[ONCE]])
func.func @loops(%x: index) -> index {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %once = scf.for %i = %c3 to %c7 step %c4 iter_args(%sum = %x) -> index {
    %next = arith.addi %sum, %i : index
    scf.yield %next : index
  }
  %twice = scf.for %i = %c3 to %c8 step %c4 iter_args(%product = %once) -> index {
    %next = arith.muli %product, %i : index
    scf.yield %next : index
  }
  return %twice : index
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.promote_if_one_iteration %loops : !op
    transform.yield
  }
}
