// vector.contract widens its inputs as signed numbers, so unsigned ones are widened before it.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @signed
  // CHECK:       vector.mask {{.*}} vector.contract {{.*}} : vector<4x4xi8>, vector<4x4xi8> into vector<4x4xi32>
  func.func @signed(%a: tensor<3x4xi8>, %b: tensor<4x2xi8>, %c: tensor<3x2xi32>) -> tensor<3x2xi32> {
    %r = linalg.matmul ins(%a, %b : tensor<3x4xi8>, tensor<4x2xi8>) outs(%c : tensor<3x2xi32>) -> tensor<3x2xi32>
    return %r : tensor<3x2xi32>
  }

  // CHECK-LABEL:   func @unsigned
  // CHECK-COUNT-2: arith.extui
  // CHECK:         vector.contract {{.*}} : vector<4x4xi32>, vector<4x4xi32> into vector<4x4xi32>
  func.func @unsigned(%a: tensor<3x4xi8>, %b: tensor<4x2xi8>, %c: tensor<3x2xi32>) -> tensor<3x2xi32> {
    %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
        ins(%a, %b : tensor<3x4xi8>, tensor<4x2xi8>) outs(%c : tensor<3x2xi32>) -> tensor<3x2xi32>
    return %r : tensor<3x2xi32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %ops vector_sizes [4, 4, 4] {create_named_contraction} : !op
    transform.yield
  }
}
