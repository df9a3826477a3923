// A vector of 64 lanes covers a dynamic dimension only if that is no longer, so --check must try one that is.
// RUN: not tinytile-interp --check %s 2>&1 | FileCheck %s
// CHECK: error: this step changes the result of @negate: element [0 64] of result 0
// CHECK: on seeded inputs (3x67xf32, 3x67xf32)

// With a size or inputs of the user's, it tries only those.
// RUN: tinytile-interp --check --dynamic-size=50 %s -o %t 2>&1 | FileCheck %s --check-prefix=OWN
// OWN: checked: @negate gives the same results: 10000 elements compared by the evaluator; sets of inputs: 4
// RUN: tinytile-interp run --no-schedule --engine=eval --dynamic-size=7 %s --output=%t.npy
// RUN: tinytile-interp --check --input=%t.npy --input=%t.npy %s -o %t 2>&1 | FileCheck %s --check-prefix=GIVEN
// GIVEN: checked: @negate gives the same results: 49 elements compared by the evaluator; sets of inputs: 1
// RUN: tinytile-interp --check --input=%t.npy %s -o %t 2>&1 | FileCheck %s --check-prefix=FIRST
// FIRST: checked: @negate gives the same results: 196 elements

// RUN: not tinytile-interp --dynamic-size=50 %s 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: error: --dynamic-size goes with --check
!t = tensor<?x?xf32>
func.func @negate(%x: !t, %y: !t) -> !t {
  %r = linalg.negf ins(%x : !t) outs(%y : !t) -> !t
  return %r : !t
}
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!h) -> !h
    %row, %loop = transform.structured.tile_using_for %op tile_sizes [1, 0] : (!h) -> (!h, !h)
    transform.structured.vectorize %row vector_sizes [1, 64] : !h
    transform.yield
  }
}
