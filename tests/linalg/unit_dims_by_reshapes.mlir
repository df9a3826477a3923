// Loops of one iteration go, and reshapes stand around the op. The index of the loop that stays is renumbered.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @row(
// CHECK:       tensor.collapse_shape %arg0 {{.*}} into tensor<5xindex>
// CHECK:       %[[FLAT:.*]] = linalg.generic {{.*}} iterator_types = ["parallel"]
// CHECK:       linalg.index 0
// CHECK:       tensor.expand_shape %[[FLAT]] {{.*}} into tensor<1x5xindex>
#same = affine_map<(i, j) -> (i, j)>
func.func @row(%a: tensor<1x5xindex>, %out: tensor<1x5xindex>) -> tensor<1x5xindex> {
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<1x5xindex>) outs(%out : tensor<1x5xindex>) {
  ^bb0(%x: index, %old: index):
    %j = linalg.index 1 : index
    %sum = arith.addi %x, %j : index
    linalg.yield %sum : index
  } -> tensor<1x5xindex>
  return %r : tensor<1x5xindex>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
    } : !op
    transform.yield
  }
}
