// Masks move into operands, then become comparisons. An op keeps the mask that it already had.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL:   func @corner
  // CHECK-NOT:     vector.{{mask|create_mask}}
  // CHECK:         arith.cmpi sgt, {{.*}} vector<3xi64>
  // CHECK:         transfer_read %arg0[%c0, %c0], %arg2, %
  func.func @corner(%a: tensor<2x3xf32>, %n: index, %pad: f32) -> vector<2x3xf32> {
    %c0 = arith.constant 0 : index
    %m = vector.create_mask %n, %n : vector<2x3xi1>
    %r = vector.mask %m { vector.transfer_read %a[%c0, %c0], %pad : tensor<2x3xf32>, vector<2x3xf32> } : vector<2x3xi1> -> vector<2x3xf32>
    return %r : vector<2x3xf32>
  }

  // CHECK-LABEL: func @tail
  // CHECK:       vector.maskedload
  func.func @tail(%a: memref<5xf32>, %pad: f32) -> vector<4xf32> {
    %c3 = arith.constant 3 : index
    %r = vector.transfer_read %a[%c3], %pad : memref<5xf32>, vector<4xf32>
    return %r : vector<4xf32>
  }

  // CHECK-LABEL:   func @two_masks
  // CHECK:         arith.andi
  // CHECK-COUNT-2: vector.gather {{.*}} into vector<2xf32>
  func.func @two_masks(%a: tensor<8xf32>, %outer: vector<2x2xi1>, %own: vector<2x2xi1>, %x: vector<2x2xf32>, %y: vector<2x2xf32>) -> vector<2x2xf32> {
    %c0 = arith.constant 0 : index
    %at = arith.constant dense<[[5, 1], [7, 2]]> : vector<2x2xi32>
    %r = vector.mask %outer, %y {
      vector.gather %a[%c0] [%at], %own, %x : tensor<8xf32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xf32> into vector<2x2xf32>
    } : vector<2x2xi1> -> vector<2x2xf32>
    return %r : vector<2x2xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.lower_masks
      transform.apply_patterns.vector.materialize_masks
      transform.apply_patterns.vector.lower_transfer
      transform.apply_patterns.vector.lower_gather
    } : !op
    transform.yield
  }
}
