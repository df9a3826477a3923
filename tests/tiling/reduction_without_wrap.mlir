// The running total of 100, -100, 100, -100 fits in i8, but every other term alone does not. So partial results lose the flag.
// RUN: tinytile-interp --strict --check --entry=tile %s | FileCheck %s
// RUN: tinytile-interp --strict --check --entry=split %s | FileCheck %s
// RUN: tinytile-interp --strict --check --entry=lanes %s | FileCheck %s

// CHECK-NOT: nsw
func.func @kernel() -> tensor<i8> {
  %terms = arith.constant dense<[100, -100, 100, -100]> : tensor<4xi8>
  %zero = arith.constant dense<0> : tensor<i8>
  %r = linalg.reduce ins(%terms : tensor<4xi8>) outs(%zero : tensor<i8>) dimensions = [0] (%x: i8, %sum: i8) {
    %new = arith.addi %sum, %x overflow<nsw> : i8
    linalg.yield %new : i8
  }
  return %r : tensor<i8>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!h) -> !h
    %made:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [2] : (!h) -> (!h, !h, !h, !h)
    transform.yield
  }

  transform.named_sequence @split(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!h) -> !h
    %made:4 = transform.structured.split_reduction %op {split_factor = 2, inner_parallel} : (!h) -> (!h, !h, !h, !h)
    transform.yield
  }

  transform.named_sequence @lanes(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!h) -> !h
    transform.tinytile.vectorize_loops %op sizes [2] : !h
    transform.yield
  }
}
