// mlir-opt's two passes that analyze schedules. The first sees only the very handle that was consumed.
// RUN: tinytile-interp opt %s --transform-dialect-check-uses --verify-diagnostics
// RUN: tinytile-interp opt %s --transform-infer-effects | FileCheck %s

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK: @steps(%{{.*}}: !transform.any_op {transform.consumed}, %{{.*}}: !transform.any_op {mine, transform.readonly})
  // expected-note @below {{the handle is defined here}}
  transform.named_sequence @steps(%loop: !h, %other: !h {mine}) {
    %inner = transform.structured.match ops{["linalg.add"]} in %loop : (!h) -> !h
    transform.foreach %other : !h {
    ^bb0(%each: !h):
      // expected-note @below {{this step consumes it}}
      transform.loop.unroll %loop {factor = 2} : !h
    }
    transform.print %inner : !h
    // expected-warning @below {{operand 0 may have been consumed before this step}}
    transform.print %loop : !h
    transform.yield
  }
}
