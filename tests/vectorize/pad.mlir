// A pad becomes a masked read, or the padding of the transfers that use it.
// RUN: tinytile-interp --entry=masked --check %s | FileCheck %s --check-prefix=MASKED
// RUN: tinytile-interp --entry=folded --check %s | FileCheck %s --check-prefix=FOLDED

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // MASKED: vector.mask {{.*}}transfer_read %arg0{{.*}} tensor<3x5xf32>, vector<4x8xf32>
  // FOLDED-LABEL: func @read
  // FOLDED:       transfer_read %arg0[%c0, %c0], %cst : tensor<3x5xf32>, vector<4x8xf32>
  func.func @read(%a: tensor<3x5xf32>, %b: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %seven = arith.constant 7.0 : f32
    %p = tensor.pad %a low[0, 0] high[1, 3] {
    ^bb0(%i: index, %j: index):
      tensor.yield %seven : f32
    } : tensor<3x5xf32> to tensor<4x8xf32>
    %r = linalg.abs ins(%p : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) -> tensor<4x8xf32>
    return %r : tensor<4x8xf32>
  }

  // FOLDED-LABEL: func @written
  // FOLDED:       transfer_write %{{.*}}, %arg0[%c0, %c0] : vector<4x8xf32>, tensor<3x5xf32>
  func.func @written(%a: tensor<3x5xf32>, %b: tensor<4x8xf32>) -> tensor<3x5xf32> {
    %seven = arith.constant 7.0 : f32
    %p = tensor.pad %a low[0, 0] high[1, 3] {
    ^bb0(%i: index, %j: index):
      tensor.yield %seven : f32
    } : tensor<3x5xf32> to tensor<4x8xf32>
    %w = linalg.abs ins(%b : tensor<4x8xf32>) outs(%p : tensor<4x8xf32>) -> tensor<4x8xf32>
    %r = tensor.extract_slice %w[0, 0] [3, 5] [1, 1] : tensor<4x8xf32> to tensor<3x5xf32>
    return %r : tensor<3x5xf32>
  }

  // FOLDED-LABEL: func @inserted
  // FOLDED-NOT:   tensor.{{pad|insert_slice}}
  func.func @inserted(%a: tensor<3x5xf32>, %b: tensor<4x8xf32>, %dest: tensor<6x2x8xf32>) -> tensor<6x2x8xf32> {
    %seven = arith.constant 7.0 : f32
    %p = tensor.pad %a low[0, 0] high[1, 3] {
    ^bb0(%i: index, %j: index):
      tensor.yield %seven : f32
    } : tensor<3x5xf32> to tensor<4x8xf32>
    %r = tensor.insert_slice %p into %dest[1, 1, 0] [4, 1, 8] [1, 1, 1] : tensor<4x8xf32> into tensor<6x2x8xf32>
    return %r : tensor<6x2x8xf32>
  }

  transform.named_sequence @masked(%root: !op) {
    %ops = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    transform.structured.vectorize %ops vector_sizes [4, 8] : !op
    transform.yield
  }

  transform.named_sequence @folded(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.structured.vectorize_children_and_apply_patterns %f {vectorize_padding} : (!op) -> !op
    transform.yield
  }
}
