// Each loop of a structured op becomes a vector dimension, whatever its maps.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @matmul
  // CHECK:       transfer_read {{.*}} tensor<2x4xf32>, vector<2x3x4xf32>
  // CHECK:       vector.multi_reduction <add>, {{.*}} [2] : vector<2x3x4xf32> to vector<2x3xf32>
  func.func @matmul(%a: tensor<2x4xf32>, %b: tensor<4x3xf32>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<2x4xf32>, tensor<4x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
    return %r : tensor<2x3xf32>
  }

  // CHECK-LABEL: func @indices_into_transposed_buffer
  // CHECK:       arith.remsi {{.*}} : vector<2x3x4xindex>
  // CHECK:       transfer_write {{.*}} : vector<2x3x4xi32>, memref<3x4x2xi32>
  func.func @indices_into_transposed_buffer(%out: memref<3x4x2xi32>) {
    linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (j, k, i)>], iterator_types = ["parallel", "parallel", "parallel"]}
        outs(%out : memref<3x4x2xi32>) {
    ^bb0(%old: i32):
      %i = linalg.index 0 : index
      %j = linalg.index 1 : index
      %k = linalg.index 2 : index
      %n = affine.apply affine_map<(i, j, k) -> ((i * 7 - j * 5) mod 4 + (k - 2) floordiv 2 + (j - 1) ceildiv 2)>(%i, %j, %k)
      %v = arith.index_cast %n : index to i32
      linalg.yield %v : i32
    }
    return
  }

  // A term that does not depend on the loops must still be added once per iteration.
  // CHECK-LABEL: func @sum_of_a_scalar
  // CHECK:       vector.multi_reduction <add>, {{.*}} [1] : vector<3x5xi32> to vector<3xi32>
  func.func @sum_of_a_scalar(%a: tensor<3x5xi32>, %s: i32, %out: tensor<3x1xi32>) -> tensor<3x1xi32> {
    %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, 0)>], iterator_types = ["parallel", "reduction"]}
        ins(%a : tensor<3x5xi32>) outs(%out : tensor<3x1xi32>) {
    ^bb0(%x: i32, %acc: i32):
      %sum = arith.addi %acc, %s : i32
      linalg.yield %sum : i32
    } -> tensor<3x1xi32>
    return %r : tensor<3x1xi32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %ops : !op
    transform.yield
  }
}
