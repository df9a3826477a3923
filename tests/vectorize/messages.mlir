// A refusal says what is in the way; sizes that may be too small, and huge vectors, get a warning.
// RUN: not mlir-opt %s --split-input-file --transform-interpreter -o %t 2>&1 | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4x?xf32>) -> tensor<4x?xf32> {
    %r = linalg.abs ins(%a : tensor<4x?xf32>) outs(%a : tensor<4x?xf32>) -> tensor<4x?xf32>
    return %r : tensor<4x?xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: loop 1 has no static, positive extent
    // CHECK: help: give vector_sizes
    transform.structured.vectorize %ops : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4x9xf32>) -> tensor<4x9xf32> {
    %r = linalg.abs ins(%a : tensor<4x9xf32>) outs(%a : tensor<4x9xf32>) -> tensor<4x9xf32>
    return %r : tensor<4x9xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: loop 1 has extent 9, which is more than its vector size, 8
    transform.structured.vectorize %ops vector_sizes [4, 8] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4x?xf32>) -> tensor<4x?xf32> {
    %r = linalg.abs ins(%a : tensor<4x?xf32>) outs(%a : tensor<4x?xf32>) -> tensor<4x?xf32>
    return %r : tensor<4x?xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: vector size 1 is -2, and must be positive
    transform.structured.vectorize %ops vector_sizes [4, -2] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %r = linalg.abs ins(%a : tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
    return %r : tensor<4x8xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: loops [0] have scalable sizes
    transform.structured.vectorize %ops vector_sizes [[4], 8] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<8xf32>, %out: tensor<4xf32>, %n: tensor<2xf32>) -> tensor<4xf32> {
    %r = linalg.generic {
        indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]}
        ins(%a, %n : tensor<8xf32>, tensor<2xf32>) outs(%out : tensor<4xf32>) {
    ^bb0(%x: f32, %y: f32, %acc: f32):
      %v = arith.addf %x, %acc : f32
      linalg.yield %v : f32
    } -> tensor<4xf32>
    return %r : tensor<4xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: operand 0 is indexed by {{.*}}(d0 + d1)
    transform.structured.vectorize %ops : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4xf32>, %out: tensor<4xf32>, %n: tensor<2xf32>) -> tensor<4xf32> {
    %r = linalg.generic {
        indexing_maps = [affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]}
        ins(%a, %n : tensor<4xf32>, tensor<2xf32>) outs(%out : tensor<4xf32>) {
    ^bb0(%x: f32, %y: f32, %acc: f32):
      %v = arith.subf %x, %acc : f32
      linalg.yield %v : f32
    } -> tensor<4xf32>
    return %r : tensor<4xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: output 0 is reduced, but not by one add
    transform.structured.vectorize %ops : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
    %r = linalg.abs ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
    return %r : tensor<4xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    // CHECK: error: cannot vectorize: func.func cannot be vectorized
    transform.structured.vectorize %ops : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> {
    %r = linalg.abs ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
    return %r : tensor<?xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: warning: {{.*}}dimension 0 of tensor<?xf32> is not known to be at most its vector size, 8
    transform.structured.vectorize %ops vector_sizes [8] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<20xf32>) -> tensor<20xf32> {
    %r = linalg.abs ins(%a : tensor<20xf32>) outs(%a : tensor<20xf32>) -> tensor<20xf32>
    return %r : tensor<20xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tiles, %loop = transform.structured.tile_using_for %ops tile_sizes [8] : (!op) -> (!op, !op)
    // CHECK: warning: {{.*}}can be as large as 8, but its vector size is 4
    transform.structured.vectorize %tiles vector_sizes [4] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<512x512xf32>) -> tensor<512x512xf32> {
    %r = linalg.abs ins(%a : tensor<512x512xf32>) outs(%a : tensor<512x512xf32>) -> tensor<512x512xf32>
    return %r : tensor<512x512xf32>
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // CHECK: warning: vectorizing linalg.abs makes vector<512x512xf32>, of 262144 elements
    transform.structured.vectorize %ops : !op
    transform.yield
  }
}
