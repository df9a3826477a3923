// An insertion writes along the dimensions that its source has, and nothing beyond its slice.
// RUN: tinytile-interp --entry=static --check %s | FileCheck %s --check-prefix=STATIC
// RUN: tinytile-interp --entry=masked --check %s | FileCheck %s --check-prefix=MASKED

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // STATIC-DAG: #[[MAP:.*]] = affine_map<(d0, d1, d2) -> (d0, d2)>
  // STATIC:     transfer_write {{.*}} permutation_map = #[[MAP]]} : vector<2x3xf32>, tensor<4x4x5xf32>
  // MASKED:     vector.create_mask %c2{{.*}}, %c3{{.*}} : vector<4x4xi1>
  // MASKED:     vector.create_mask %c2{{.*}}, %c3{{.*}} : vector<4x4xi1>
  func.func @drops_the_middle(%a: tensor<2x3xf32>, %dest: tensor<4x4x5xf32>) -> tensor<4x4x5xf32> {
    %r = tensor.insert_slice %a into %dest[1, 2, 1] [2, 1, 3] [1, 1, 1] : tensor<2x3xf32> into tensor<4x4x5xf32>
    return %r : tensor<4x4x5xf32>
  }

  // STATIC-LABEL: func @strided
  // STATIC-NEXT:  tensor.insert_slice
  func.func @strided(%a: tensor<3xf32>, %dest: tensor<8xf32>) -> tensor<8xf32> {
    %r = tensor.insert_slice %a into %dest[1] [3] [2] : tensor<3xf32> into tensor<8xf32>
    return %r : tensor<8xf32>
  }

  transform.named_sequence @static(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.structured.vectorize_children_and_apply_patterns %f {disable_transfer_permutation_map_lowering_patterns} : (!op) -> !op
    transform.yield
  }

  transform.named_sequence @masked(%root: !op) {
    %ops = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    %first, %strided = transform.split_handle %ops : (!op) -> (!op, !op)
    transform.structured.vectorize %first vector_sizes [4, 4] : !op
    transform.yield
  }
}
