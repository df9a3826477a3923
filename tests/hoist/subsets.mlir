// A loop carries the part of a tensor that it updates, unless something else in it sees that part.
// RUN: tinytile-interp --check %s | FileCheck %s
// RUN: mlir-opt %s --loop-invariant-subset-hoisting | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @nested
  // CHECK:       tensor.extract_slice
  // CHECK-NEXT:  vector.transfer_read
  // CHECK-NEXT:  scf.for
  // CHECK-NEXT:  scf.for
  // CHECK-NEXT:  arith.addf
  // CHECK-NEXT:  scf.yield
  func.func @nested(%a: tensor<8xf32>, %pad: f32) -> tensor<8xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %a) -> tensor<8xf32> {
      %part = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %new = scf.for %j = %c0 to %c3 step %c1 iter_args(%u = %part) -> tensor<4xf32> {
        %v = vector.transfer_read %u[%c1], %pad {in_bounds = [true]} : tensor<4xf32>, vector<2xf32>
        %twice = arith.addf %v, %v : vector<2xf32>
        %w = vector.transfer_write %twice, %u[%c1] {in_bounds = [true]} : vector<2xf32>, tensor<4xf32>
        scf.yield %w : tensor<4xf32>
      }
      %next = tensor.insert_slice %new into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
      scf.yield %next : tensor<8xf32>
    }
    return %r : tensor<8xf32>
  }

  // CHECK-LABEL:   func @overlapping
  // CHECK:         scf.for
  // CHECK-COUNT-2: vector.transfer_read
  func.func @overlapping(%a: tensor<8xf32>, %pad: f32) -> tensor<8xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %a) -> tensor<8xf32> {
      %v = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : tensor<8xf32>, vector<2xf32>
      %next = vector.transfer_read %t[%c1], %pad {in_bounds = [true]} : tensor<8xf32>, vector<2xf32>
      %sum = arith.addf %v, %next : vector<2xf32>
      %w = vector.transfer_write %sum, %t[%c0] {in_bounds = [true]} : vector<2xf32>, tensor<8xf32>
      scf.yield %w : tensor<8xf32>
    }
    return %r : tensor<8xf32>
  }

  // The last lane is padding in every iteration, and the shuffle moves it into the tensor.
  // CHECK-LABEL: func @padding_is_used
  // CHECK:       scf.for
  // CHECK-NEXT:  vector.transfer_read
  func.func @padding_is_used(%a: tensor<3xf32>, %pad: f32) -> tensor<3xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %a) -> tensor<3xf32> {
      %v = vector.transfer_read %t[%c0], %pad : tensor<3xf32>, vector<4xf32>
      %turned = vector.shuffle %v, %v [1, 2, 3, 0] : vector<4xf32>, vector<4xf32>
      %w = vector.transfer_write %turned, %t[%c0] : vector<4xf32>, tensor<3xf32>
      scf.yield %w : tensor<3xf32>
    }
    return %r : tensor<3xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.hoist_loop_invariant_subsets %ops : !op
    transform.yield
  }
}
