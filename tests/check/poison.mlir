// A flag that does not hold gives poison, so --check sees a step that adds one.
// RUN: tinytile-interp run --engine=eval --no-schedule --function=signed --input=100 --input=27 %s | FileCheck %s --check-prefix=FITS
// FITS: {{^}}127
// RUN: not tinytile-interp run --engine=eval --no-schedule --function=signed --input=100 --input=28 %s 2>&1 | FileCheck %s --check-prefix=POISON
// RUN: not tinytile-interp run --engine=eval --no-schedule --function=unsigned --input=-1 %s 2>&1 | FileCheck %s --check-prefix=POISON
// RUN: not tinytile-interp run --engine=eval --no-schedule --function=exact --input=7 --input=2 %s 2>&1 | FileCheck %s --check-prefix=POISON
// POISON: error: result 0 is poison
// POISON: whose flags do not hold for its operands

// RUN: not tinytile-interp --check --function=wraps %s 2>&1 | FileCheck %s
// CHECK: error: this step changes the result of @wraps: {{.*}} is poison
func.func @signed(%a: i8, %b: i8) -> i8 {
  %r = arith.addi %a, %b overflow<nsw> : i8
  return %r : i8
}
func.func @unsigned(%a: i16) -> i8 {
  %r = arith.trunci %a overflow<nuw> : i16 to i8
  return %r : i8
}
func.func @exact(%a: i8, %b: i8) -> i8 {
  %r = arith.divsi %a, %b exact : i8
  return %r : i8
}
func.func @wraps(%a: tensor<64xi32>) -> tensor<64xi32> {
  %r = arith.muli %a, %a : tensor<64xi32>
  return %r : tensor<64xi32>
}
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %product = transform.structured.match ops{["arith.muli"]} in %root : (!h) -> !h
    %nsw = transform.param.constant #arith.overflow<nsw> -> !transform.any_param
    transform.annotate %product "overflowFlags" = %nsw : !h, !transform.any_param
    transform.yield
  }
}
