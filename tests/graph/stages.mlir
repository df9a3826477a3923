// The stock sequences that prepare a graph: a convolution turns channels last, loses its unit batch, and has its filter widened.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @convolution(
// CHECK:       linalg.generic {{.*}} : tensor<7x9x3xf32>, tensor<9x3x3x3xf32>) outs({{.*}} : tensor<5x7x9xf32>)
func.func @convolution(%x: tensor<1x3x7x9xf32>, %c: tensor<1x9x5x7xf32>) -> tensor<1x9x5x7xf32> {
  %w = arith.constant dense<0.5> : tensor<9x3x3x3xf16>
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x3x7x9xf32>, tensor<9x3x3x3xf16>) outs(%c : tensor<1x9x5x7xf32>) -> tensor<1x9x5x7xf32>
  return %y : tensor<1x9x5x7xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %few = transform.param.constant 4 -> !n
    transform.include @choose_layouts failures(propagate) (%root) : (!op) -> ()
    transform.include @connect_layers failures(propagate) (%root) : (!op) -> ()
    transform.include @prepare_operands failures(propagate) (%root, %few) : (!op, !n) -> ()
    transform.yield
  }
}
