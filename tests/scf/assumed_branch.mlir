// The branch that the schedule names takes the place of the scf.if, and what it yields takes that of the results.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @first(
// CHECK-NOT:   scf.if
// CHECK:       %[[SUM:.*]] = arith.addi
// CHECK-NEXT:  return %[[SUM]]
func.func @first(%x: i32) -> i32 {
  %always = arith.cmpi eq, %x, %x : i32
  %r = scf.if %always -> i32 {
    %sum = arith.addi %x, %x : i32
    scf.yield %sum : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @second(
// CHECK-NOT:   scf.if
// CHECK:       %[[SQUARE:.*]] = arith.muli
// CHECK-NEXT:  return %[[SQUARE]]
func.func @second(%x: i32) -> i32 {
  %never = arith.cmpi ne, %x, %x : i32
  %r = scf.if %never -> i32 {
    scf.yield %x : i32
  } else {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  }
  return %r : i32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %first = transform.structured.match attributes {sym_name = "first"} in %root : (!op) -> !op
    %always = transform.structured.match ops{["scf.if"]} in %first : (!op) -> !op
    transform.scf.take_assumed_branch %always : (!op) -> ()
    %second = transform.structured.match attributes {sym_name = "second"} in %root : (!op) -> !op
    %never = transform.structured.match ops{["scf.if"]} in %second : (!op) -> !op
    transform.scf.take_assumed_branch %never take_else_branch : (!op) -> ()
    transform.yield
  }
}
