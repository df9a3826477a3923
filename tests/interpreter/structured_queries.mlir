// What the matchers of structured ops report is written on the ops: the roles of a convolution's loops, the counts of its
// operands, the width of its elements, and its one user.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @convolution(
// CHECK:       linalg.conv_1d_nwc_wcf {batch = 0 : i64, bits = 16 : i64, channel_in = 4 : i64, channel_out = 2 : i64, dilation = 3 : i64,
// CHECK-SAME:  filter = 3 : i64, image = 1 : i64, inits = 1 : i64, inputs = 2 : i64, stride = 2 : i64,
// CHECK-NEXT:  linalg.abs {user}
func.func @convolution(%a: tensor<2x8x3xf16>, %filter: tensor<2x3x4xf16>, %out: tensor<2x3x4xf16>) -> tensor<2x3x4xf16> {
  %sums = linalg.conv_1d_nwc_wcf {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
      ins(%a, %filter : tensor<2x8x3xf16>, tensor<2x3x4xf16>) outs(%out : tensor<2x3x4xf16>) -> tensor<2x3x4xf16>
  %r = linalg.abs ins(%sums : tensor<2x3x4xf16>) outs(%out : tensor<2x3x4xf16>) -> tensor<2x3x4xf16>
  return %r : tensor<2x3x4xf16>
}

!op = !transform.any_op
!n = !transform.param<i64>
!value = !transform.any_value
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %conv = transform.structured.match ops{["linalg.conv_1d_nwc_wcf"]} in %root : (!op) -> !op
    %roles:8 = transform.match.structured %conv : (!op) -> (!n, !n, !n, !n, !n, !n, !n, !n) {
    ^bb0(%op: !op):
      %r:8 = transform.match.structured.classify_convolution_dims %op : (!op) -> (!n, !n, !n, !n, !n, !n, !n, !n)
      transform.match.structured.yield %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7 : !n, !n, !n, !n, !n, !n, !n, !n
    }
    %inputs, %inits, %bits, %user = transform.match.structured %conv : (!op) -> (!n, !n, !n, !op) {
    ^bb0(%op: !op):
      %inputs = transform.match.structured.num_inputs %op : (!op) -> !n
      %inits = transform.match.structured.num_inits %op : (!op) -> !n
      %result = transform.match.structured.result %op[0] : (!op) -> !value
      %bits = transform.match.structured.elemental_bitwidth %result : (!value) -> !n
      %user = transform.match.structured.result %op[-1] {single} : (!op) -> !op
      transform.match.structured.yield %inputs, %inits, %bits, %user : !n, !n, !n, !op
    }
    transform.annotate %conv "batch" = %roles#0 : !op, !n
    transform.annotate %conv "image" = %roles#1 : !op, !n
    transform.annotate %conv "channel_out" = %roles#2 : !op, !n
    transform.annotate %conv "filter" = %roles#3 : !op, !n
    transform.annotate %conv "channel_in" = %roles#4 : !op, !n
    transform.annotate %conv "stride" = %roles#6 : !op, !n
    transform.annotate %conv "dilation" = %roles#7 : !op, !n
    transform.annotate %conv "inputs" = %inputs : !op, !n
    transform.annotate %conv "inits" = %inits : !op, !n
    transform.annotate %conv "bits" = %bits : !op, !n
    transform.annotate %user "user" : !op
    transform.yield
  }
}
