// An unused input and a repeated one go. The same tensor under another map is no repeat.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @inputs(
// CHECK:       ins(%arg0, %arg0 : tensor<3x3xf32>, tensor<3x3xf32>) outs(
// CHECK-NEXT:  ^bb0(%[[X:.*]]: f32, %[[TURNED:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT:  %[[SQUARE:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT:  arith.subf %[[SQUARE]], %[[TURNED]]
#same = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
!matrix = tensor<3x3xf32>
func.func @inputs(%a: !matrix, %unused: !matrix, %out: !matrix) -> !matrix {
  %r = linalg.generic {indexing_maps = [#same, #same, #same, #turned, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a, %unused, %a, %a : !matrix, !matrix, !matrix, !matrix) outs(%out : !matrix) {
  ^bb0(%x: f32, %ignored: f32, %again: f32, %turned: f32, %old: f32):
    %square = arith.mulf %x, %again : f32
    %difference = arith.subf %square, %turned : f32
    linalg.yield %difference : f32
  } -> !matrix
  return %r : !matrix
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !op
    transform.yield
  }
}
