// A transfer of a slice addresses the whole tensor at the sum of the offsets. One that may run past the slice must still see
// its padding there, so it stays.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_patterns(
// CHECK-NOT:   tensor.extract_slice
// CHECK:       vector.transfer_read %arg0[%c2, %c4]
func.func @by_patterns(%a: tensor<6x8xf32>, %x: f32) -> vector<2xf32> {
  %c1 = arith.constant 1 : index
  %row = tensor.extract_slice %a[2, 3] [1, 4] [1, 1] : tensor<6x8xf32> to tensor<4xf32>
  %r = vector.transfer_read %row[%c1], %x {in_bounds = [true]} : tensor<4xf32>, vector<2xf32>
  return %r : vector<2xf32>
}

// CHECK-LABEL: func @past_the_slice(
// CHECK:       %[[SLICE:.*]] = tensor.extract_slice
// CHECK-NEXT:  vector.transfer_read %[[SLICE]]
func.func @past_the_slice(%a: tensor<8xf32>, %x: f32) -> vector<4xf32> {
  %c1 = arith.constant 1 : index
  %slice = tensor.extract_slice %a[2] [3] [1] : tensor<8xf32> to tensor<3xf32>
  %r = vector.transfer_read %slice[%c1], %x : tensor<3xf32>, vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: func @by_pass(
// CHECK:       vector.transfer_write %arg0, %arg2[%c3]
// CHECK-NOT:   tensor.insert_slice
func.func @by_pass(%v: vector<4xf32>, %tile: tensor<4xf32>, %into: tensor<9xf32>) -> tensor<9xf32> {
  %c0 = arith.constant 0 : index
  %written = vector.transfer_write %v, %tile[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %r = tensor.insert_slice %written into %into[3] [4] [1] : tensor<4xf32> into tensor<9xf32>
  return %r : tensor<9xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "fold-tensor-subset-ops" to %by_pass : (!op) -> !op
    %by_patterns = transform.structured.match attributes {sym_name = "by_patterns"} in %root : (!op) -> !op
    %past_the_slice = transform.structured.match attributes {sym_name = "past_the_slice"} in %root : (!op) -> !op
    %others = transform.merge_handles %by_patterns, %past_the_slice : !op
    transform.apply_patterns to %others {
      transform.apply_patterns.tensor.fold_tensor_subset_ops
    } : !op
    transform.yield
  }
}
