// The padded lanes of an integer division must not divide by zero.
// RUN: not tinytile-interp --entry=with_zero %s 2>&1 | FileCheck %s --check-prefix=WITH-ZERO
// RUN: tinytile-interp --entry=with_one --check %s | FileCheck %s --check-prefix=WITH-ONE
!op = !transform.any_op
!t = tensor<5xi32>
func.func @divide(%x: !t) -> !t {
  %y = arith.constant dense<[1, 2, 3, 4, 5]> : !t
  %r = linalg.div ins(%x, %y : !t, !t) outs(%x : !t) -> !t
  return %r : !t
}

module attributes {transform.with_named_sequence} {
  // WITH-ZERO: error: {{.*}} arith.divsi divides by a padding of 0
  transform.named_sequence @with_zero(%root: !op) {
    %d = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %d pad_to_multiple_of [4] {padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // WITH-ONE: linalg.div {{.*}} -> tensor<8xi32>
  transform.named_sequence @with_one(%root: !op) {
    %d = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %d pad_to_multiple_of [4] {padding_dimensions = [0], padding_values = [0 : i32, 1 : i32, 0 : i32]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
