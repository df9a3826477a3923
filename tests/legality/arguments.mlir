// A wrong argument is refused with its numbers, and under failures(suppress) the op stays as it was.
// DEFINE: %{run} = not tinytile-interp %s --entry
// RUN: %{run}=too_long 2>&1 | FileCheck --check-prefix=LONG %s
// RUN: %{run}=all_zero 2>&1 | FileCheck --check-prefix=ZERO %s
// RUN: %{run}=negative_parameter 2>&1 | FileCheck --check-prefix=NEGATIVE %s
// RUN: %{run}=string_parameter 2>&1 | FileCheck --check-prefix=STRING %s
// RUN: %{run}=long_permutation 2>&1 | FileCheck --check-prefix=PERMUTATION %s
// RUN: %{run}=lanes 2>&1 | FileCheck --check-prefix=LANES %s
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s
// CHECK:      checked: @kernel gives the same results
// CHECK:      func.func @kernel
// CHECK-NEXT:   linalg.matmul
// CHECK-NEXT:   return
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: tensor<8x6xf32>, %b: tensor<6x4xf32>, %c: tensor<8x4xf32>) -> tensor<8x4xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<8x6xf32>, tensor<6x4xf32>) outs(%c : tensor<8x4xf32>) -> tensor<8x4xf32>
    return %r : tensor<8x4xf32>
  }
  transform.named_sequence @too_long(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    // LONG: error: the list of tile sizes has 4 entries, but linalg.matmul has 3 loops
    %0:5 = transform.structured.tile_using_for %op tile_sizes [2, 2, 2, 2] : (!h) -> (!h, !h, !h, !h, !h)
    transform.yield
  }
  transform.named_sequence @all_zero(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    // ZERO: error: every size is 0, so there is no loop to make a forall of
    %0:2 = transform.structured.tile_using_forall %op tile_sizes [0, 0] : (!h) -> (!h, !h)
    transform.yield
  }
  transform.named_sequence @negative_parameter(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %size = transform.param.constant -2 -> !transform.param<i64>
    // NEGATIVE: error: the tile size at position 0 is -2; it must be positive
    %0:2 = transform.structured.tile_using_for %op tile_sizes [%size] : (!h, !transform.param<i64>) -> (!h, !h)
    transform.yield
  }
  transform.named_sequence @string_parameter(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %size = transform.param.constant "four" -> !transform.any_param
    // STRING: error: a size is the parameter "four", and must be an integer
    %0:2 = transform.structured.tile_using_for %op tile_sizes [%size] : (!h, !transform.any_param) -> (!h, !h)
    transform.yield
  }
  transform.named_sequence @long_permutation(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    // PERMUTATION: error: the interchange has 4 entries, but linalg.matmul has 3 loops
    %0:3 = transform.structured.tile_using_for %op tile_sizes [2, 2] interchange = [3, 1, 2, 0] : (!h) -> (!h, !h, !h)
    transform.yield
  }
  transform.named_sequence @lanes(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    // LANES: error: cannot vectorize: loop 2 has extent 6, which is more than its vector size, 4
    transform.structured.vectorize %op vector_sizes [8, 4, 4] : !h
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    transform.include @too_long failures(suppress) (%root) : (!h) -> ()
    transform.include @all_zero failures(suppress) (%root) : (!h) -> ()
    transform.include @negative_parameter failures(suppress) (%root) : (!h) -> ()
    transform.include @long_permutation failures(suppress) (%root) : (!h) -> ()
    transform.include @lanes failures(suppress) (%root) : (!h) -> ()
    transform.yield
  }
}
