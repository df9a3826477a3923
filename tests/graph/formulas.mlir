// Formulas on parameters, and the conditional: their values, their syntax both ways, and their failures.
// RUN: split-file %s %t
// RUN: tinytile-interp %t/values.mlir 2>&1 | FileCheck %s
// RUN: tinytile-interp opt %t/values.mlir | tinytile-interp opt --mlir-print-op-generic | tinytile-interp opt | FileCheck %s --check-prefix=PRINTED
// RUN: not tinytile-interp %t/zero.mlir 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not tinytile-interp %t/fails.mlir 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not tinytile-interp %t/one_branch.mlir 2>&1 | FileCheck %s --check-prefix=BRANCH

// CHECK: remark: 9 : i64, -4 : i64, 1 : i64, 7 : i64, 2 : i64
// PRINTED: transform.tinytile.compute %{{.*}} - (%{{.*}} - 1) * 2 + max(%{{.*}} ceildiv 2, 3) :
// PRINTED: transform.tinytile.if %{{.*}} <= 6 or not(%{{.*}}) -> !transform.param<i64> {
// PRINTED: } else {
// ZERO: error: the divisor in 7 mod 0 must be positive
// FAILS: fails.mlir:5:{{.*}} error:
// BRANCH: error: {{.*}}both regions must yield its results

//--- values.mlir
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %a = transform.param.constant 7 -> !n
    %b = transform.param.constant 2 -> !n
    %sum = transform.tinytile.compute %a - (%b - 1) * 2 + max(%a ceildiv 2, 3) : !n
    %floor = transform.tinytile.compute (0 - %a) floordiv %b : !n
    %holds = transform.tinytile.compute %a > %b and %a != 8 and %b >= 2 and %a mod %b == 1 : !n
    %lazy = transform.tinytile.compute select(%b < 2, %a floordiv 0, min(%a, 9)) : !n
    %chosen = transform.tinytile.if %a <= 6 or not(%b) -> !n {
      transform.yield %a : !n
    } else {
      transform.yield %b : !n
    }
    %all = transform.merge_handles %sum, %floor, %holds, %lazy, %chosen : !n
    transform.debug.emit_param_as_remark %all : !n
    transform.yield
  }
}

//--- zero.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %n = transform.tinytile.compute 7 mod 0 : !transform.param<i64>
    transform.yield
  }
}

//--- fails.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.tinytile.if 1 {
      // A failure in the branch that is taken is not silenced.
      transform.match.operation_name %root ["func.func"] : !transform.any_op
    }
    transform.yield
  }
}

//--- one_branch.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.tinytile.if 1 -> !transform.any_op {
      transform.yield %root : !transform.any_op
    }
    transform.yield
  }
}
