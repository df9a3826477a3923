// A pipeline that is given another kernel says so, and does not quietly do nothing.
// RUN: tinytile-interp %s --verify-diagnostics
!h = !transform.any_op
!v = tensor<8xf32>
module attributes {transform.with_named_sequence, tinytile.imports = ["../lib"]} {
  func.func @add(%x: !v, %y: !v) -> !v {
    %sum = linalg.add ins(%x, %y : !v, !v) outs(%y : !v) -> !v
    return %sum : !v
  }
  transform.named_sequence @__transform_main(%module: !h {transform.consumed}) {
    // expected-error @below {{expected some in this handle, but found 0}}
    %done = transform.include @gemm failures(propagate) (%module) : (!h) -> !h
    transform.yield
  }
}
