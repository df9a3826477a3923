// Constraints compute parameters, and show the values that violate them. `opt` follows mlir-opt, and does not run them.
// RUN: tinytile-interp %s --set=m=12 --set=n=2 2>&1 | FileCheck %s
// RUN: tinytile-interp %s --set=m=12 --set=n=0 2>&1 | FileCheck %s --check-prefix=UNTILED
// RUN: not tinytile-interp %s --set=m=12 --set=n=4 2>&1 | FileCheck %s --check-prefix=VIOLATED
// RUN: not tinytile-interp %s --set=m=10 --set=n=2 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: not tinytile-interp %s --entry=by_zero 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not tinytile-interp %s --entry=too_large 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: not mlir-opt %s --transform-interpreter=entry-point=by_zero 2>&1 | FileCheck %s --check-prefix=OPT

// CHECK: remark: computed 24 : i64, -4 : i64, 1 : i64, 4 : i64
// CHECK: remark: odd true
// UNTILED: remark: computed 0 : i64

// VIOLATED: error: the constraint does not hold for %m_ = 12, %n_ = 4
// VIOLATED: note: this needs 48 <= 25
// VIOLATED-NEXT: smt.assert %fits
// FREE:  note: no value of the free variables satisfies this
// ZERO:  note: this depends on a division by zero
// LARGE: error: result 0 is 100000000000000000000, which does not fit in i64
// OPT:   error: `opt` follows mlir-opt, which does not evaluate constraints
!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %m = transform.tune.knob<"m"> options = range<1, 12> -> !n
    %n = transform.tune.knob<"n"> options = range<0, 12> -> !n
    %r:5 = transform.smt.constrain_params(%m, %n) : (!n, !n) -> (!n, !n, !n, !n, !transform.param<i1>) {
    ^bb0(%m_: !smt.int, %n_: !smt.int):
      %c0 = smt.int.constant 0
      %c2 = smt.int.constant 2
      %c3 = smt.int.constant 3
      %c25 = smt.int.constant 25
      %area = smt.int.mul %m_, %n_
      %fits = smt.int.cmp le %area, %c25
      smt.assert %fits

      // The first operand hides the division by zero in the second.
      %untiled = smt.eq %n_, %c0 : !smt.int
      %rest = smt.int.mod %m_, %n_
      %divides = smt.eq %rest, %c0 : !smt.int
      %even = smt.or %untiled, %divides
      smt.assert %even

      %third = smt.declare_fun "third" : !smt.int
      %whole = smt.int.mul %third, %c3
      %exact = smt.eq %whole, %m_ : !smt.int
      smt.assert %exact

      %negative = smt.int.constant -7
      %quotient = smt.int.div %negative, %c2
      %remainder = smt.int.mod %negative, %c2
      %odd = smt.xor %fits, %even, %exact
      smt.yield %area, %quotient, %remainder, %third, %odd : !smt.int, !smt.int, !smt.int, !smt.int, !smt.bool
    }
    %all = transform.merge_handles %r#0, %r#1, %r#2, %r#3 : !n
    transform.debug.emit_param_as_remark %all, "computed" : !n
    transform.debug.emit_param_as_remark %r#4, "odd" : !transform.param<i1>
    transform.yield
  }
  transform.named_sequence @by_zero(%root: !op {transform.readonly}) {
    %r = transform.smt.constrain_params() : () -> !n {
      %c0 = smt.int.constant 0
      %q = smt.int.div %c0, %c0
      smt.yield %q : !smt.int
    }
    transform.yield
  }
  transform.named_sequence @too_large(%root: !op {transform.readonly}) {
    %r = transform.smt.constrain_params() : () -> !n {
      %huge = smt.int.constant 100000000000000000000
      smt.yield %huge : !smt.int
    }
    transform.yield
  }
}
