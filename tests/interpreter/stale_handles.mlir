// Consuming a handle spoils those into it, and the error says by which step and through which op.
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s
// RUN: not tinytile-interp --entry=reuse %s 2>&1 | FileCheck --check-prefix=REUSE %s
// RUN: not tinytile-interp --entry=lost %s 2>&1 | FileCheck --check-prefix=LOST %s
// RUN: tinytile-interp --entry=follows %s | FileCheck --check-prefix=FOLLOWS %s
!op = !transform.any_op
func.func @f(%x: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  // FOLLOWS:      %[[SQUARE:.*]] = arith.muli %arg0, %arg0 {survivor}
  // FOLLOWS-NEXT: return %{{.*}}, %[[SQUARE]], %[[SQUARE]]
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  return %same, %a, %b : i32, i32, i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    %new = transform.apply_registered_pass "cse" to %f : (!op) -> !op
    transform.print %add : !op
    // CHECK:      :[[@LINE-1]]:5: error: the handle %add is stale: transform.apply_registered_pass, on line [[@LINE-2]], consumed the handle %f
    // CHECK-NEXT: transform.print %add
    // CHECK-NEXT: ^~~~
    // CHECK:      note: the consumed handle pointed to this func.func
    // CHECK:      note: the stale handle points to this arith.addi inside it
    transform.yield
  }
  transform.named_sequence @reuse(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.apply_registered_pass "cse" to %f : (!op) -> !op
    transform.print %f : !op
    // REUSE: :[[@LINE-1]]:5: error: the handle %f is stale: transform.apply_registered_pass consumed it, on line [[@LINE-2]]
    transform.yield
  }
  transform.named_sequence @lost(%root: !op {transform.readonly}) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    transform.apply_patterns to %root { transform.apply_patterns.canonicalization } : !op
    // LOST: :[[@LINE-1]]:5: error: this step replaced arith.addi by a block argument, so the handle %add cannot follow it
    transform.print %add : !op
    transform.yield
  }
  transform.named_sequence @follows(%root: !op {transform.readonly}) {
    %both = transform.structured.match ops{["arith.muli"]} in %root : (!op) -> !op
    %first, %second = transform.split_handle %both : (!op) -> (!op, !op)
    transform.apply_cse to %root : !op
    transform.annotate %second "survivor" : !op
    transform.yield
  }
}
