// Under opt --strict a warning is an error, however few messages are asked for, and nothing is written.
// RUN: tinytile-interp opt --transform-dialect-check-uses %s 2>&1 | FileCheck %s --check-prefix=WARNS
// WARNS: warning: operand 0 may have been consumed
// WARNS: transform.named_sequence @twice
// RUN: not tinytile-interp opt --strict --transform-dialect-check-uses %s 2>&1 | FileCheck %s --implicit-check-not=module
// RUN: not tinytile-interp opt --strict --mlir-diagnostic-verbosity-level=errors --transform-dialect-check-uses %s -o %t 2>&1 | FileCheck %s
// RUN: not test -e %t
// CHECK: error: operand 0 may have been consumed before this step [--strict]
// RUN: tinytile-interp opt --strict --verify-diagnostics --transform-dialect-check-uses %s
// RUN: tinytile-interp opt --strict --cse %s

module attributes {transform.with_named_sequence} {
  // expected-note @below {{the handle is defined here}}
  transform.named_sequence @twice(%loop: !transform.any_op {transform.consumed}) {
    // expected-note @below {{this step consumes it}}
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    // expected-error @below {{may have been consumed}}
    transform.print %loop : !transform.any_op
    transform.yield
  }
}
