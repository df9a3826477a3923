// Every change of loop domain must keep linalg.index counting the original loops.
// RUN: tinytile-interp --entry=interchanged --check %s | FileCheck %s --check-prefix=INTERCHANGED
// RUN: tinytile-interp --entry=split_outer --check %s | FileCheck %s --check-prefix=SPLIT-OUTER
// RUN: tinytile-interp --entry=split_inner --check %s | FileCheck %s --check-prefix=SPLIT-INNER
// RUN: tinytile-interp --entry=scaled --check %s | FileCheck %s --check-prefix=SCALED
// RUN: tinytile-interp --entry=packed --check %s | FileCheck %s --check-prefix=PACKED
// RUN: tinytile-interp --entry=by_slices --check %s | FileCheck %s --check-prefix=BY-SLICES
// RUN: tinytile-interp --entry=by_reshapes --check %s | FileCheck %s --check-prefix=BY-RESHAPES
// RUN: not tinytile-interp --entry=uneven %s 2>&1 | FileCheck %s --check-prefix=UNEVEN
// RUN: not tinytile-interp --entry=short_order %s 2>&1 | FileCheck %s --check-prefix=SHORT-ORDER
!op = !transform.any_op
func.func @weighted(%x: tensor<3x1x8xi32>, %sum: tensor<3x1xi32>) -> tensor<3x1xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, u, k) -> (i, u, k)>, affine_map<(i, u, k) -> (i, u)>],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x : tensor<3x1x8xi32>) outs(%sum : tensor<3x1xi32>) {
  ^bb0(%in: i32, %acc: i32):
    %k = linalg.index 2 : index
    %weight = arith.index_cast %k : index to i32
    %term = arith.muli %in, %weight : i32
    %s = arith.addi %acc, %term : i32
    linalg.yield %s : i32
  } -> tensor<3x1xi32>
  return %r : tensor<3x1xi32>
}

module attributes {transform.with_named_sequence} {
  // INTERCHANGED: ["reduction", "parallel", "parallel"]
  // INTERCHANGED: linalg.index 0
  transform.named_sequence @interchanged(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %i = transform.structured.interchange %g iterator_interchange = [2, 0, 1] : (!op) -> !op
    transform.yield
  }

  // SPLIT-OUTER: tensor<3x1x8xi32> into tensor<3x1x4x2xi32>
  // SPLIT-OUTER: -> tensor<3x4x1xi32>
  transform.named_sequence @split_outer(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %s:4 = transform.structured.split_reduction %g {split_factor = 4, insert_split_dimension = 1} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }

  // SPLIT-INNER: tensor<3x1x8xi32> into tensor<3x1x2x4xi32>
  transform.named_sequence @split_inner(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %s:4 = transform.structured.split_reduction %g {split_factor = 4, inner_parallel} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }

  // SCALED-NOT: expand_shape
  // SCALED: tensor.empty() : tensor<2x4xi1>
  transform.named_sequence @scaled(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %s:4 = transform.structured.split_reduction %g {split_factor = 4, use_scaling_algorithm} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }

  // PACKED: linalg.index 2
  // PACKED-NEXT: linalg.index 3
  transform.named_sequence @packed(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %p = transform.structured.pack %g packed_sizes = [0, 0, 3] : (!op) -> !op
    transform.yield
  }

  // BY-SLICES: tensor<3x1x8xi32> to tensor<3x8xi32>
  // BY-SLICES: linalg.index 1
  transform.named_sequence @by_slices(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices } : !op
    transform.yield
  }

  // BY-RESHAPES: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2]]
  // BY-RESHAPES: linalg.index 1
  transform.named_sequence @by_reshapes(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "linalg-fold-unit-extent-dims" to %f : (!op) -> !op
    transform.yield
  }

  // UNEVEN: error: split_factor 3 does not divide loop 2, of extent 8
  transform.named_sequence @uneven(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %s:4 = transform.structured.split_reduction %g {split_factor = 3} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }

  // SHORT-ORDER: error: [1 0] is not a permutation of the 3 loops
  transform.named_sequence @short_order(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %i = transform.structured.interchange %g iterator_interchange = [1, 0] : (!op) -> !op
    transform.yield
  }
}
