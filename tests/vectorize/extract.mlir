// A tensor.extract in the body is one read only if its lanes are equal or adjacent elements.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @adjacent
  // CHECK:       transfer_read %arg0{{.*}} {in_bounds = [true]} : tensor<9x9xf32>, vector<4xf32>
  func.func @adjacent(%table: tensor<9x9xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
    %c2 = arith.constant 2 : index
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<4xf32>) {
    ^bb0(%old: f32):
      %i = linalg.index 0 : index
      %j = arith.addi %i, %c2 : index
      %v = tensor.extract %table[%c2, %j] : tensor<9x9xf32>
      linalg.yield %v : f32
    } -> tensor<4xf32>
    return %r : tensor<4xf32>
  }

  // CHECK-LABEL: func @equal
  // CHECK:       transfer_read %arg0{{.*}} permutation_map
  func.func @equal(%table: tensor<9x9xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
    %c2 = arith.constant 2 : index
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<4xf32>) {
    ^bb0(%old: f32):
      %i = linalg.index 0 : index
      %j = arith.addi %c2, %c2 : index
      %v = tensor.extract %table[%c2, %j] : tensor<9x9xf32>
      linalg.yield %v : f32
    } -> tensor<4xf32>
    return %r : tensor<4xf32>
  }

  // CHECK-LABEL: func @every_other
  // CHECK:       vector.gather %arg0
  func.func @every_other(%table: tensor<9x9xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
    %c2 = arith.constant 2 : index
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<4xf32>) {
    ^bb0(%old: f32):
      %i = linalg.index 0 : index
      %j = arith.addi %i, %i : index
      %v = tensor.extract %table[%c2, %j] : tensor<9x9xf32>
      linalg.yield %v : f32
    } -> tensor<4xf32>
    return %r : tensor<4xf32>
  }

  // CHECK-LABEL: func @column
  // CHECK:       vector.gather %arg0
  func.func @column(%table: tensor<9x9xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
    %c2 = arith.constant 2 : index
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<4xf32>) {
    ^bb0(%old: f32):
      %i = linalg.index 0 : index
      %j = arith.addi %i, %c2 : index
      %v = tensor.extract %table[%j, %c2] : tensor<9x9xf32>
      linalg.yield %v : f32
    } -> tensor<4xf32>
    return %r : tensor<4xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %ops {vectorize_nd_extract} : !op
    transform.yield
  }
}
