// Loops and conditionals lose what they do not need.
// RUN: mlir-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @idle_iter_args
// CHECK:         %[[SUM:.*]] = scf.for {{.*}} -> (i32) {
// CHECK:         return %arg1, %[[SUM]], %[[SUM]]
func.func @idle_iter_args(%n: index, %x: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %i = %c1 to %n step %c1 iter_args(%same = %x, %sum = %x, %twin = %x) -> (i32, i32, i32) {
    %next = arith.addi %sum, %twin : i32
    scf.yield %same, %next, %next : i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// CHECK-LABEL: func @one_thread
// CHECK-NEXT:    tensor.insert_slice %arg0 into %arg1[3] [2] [1]
// CHECK-NEXT:    return
func.func @one_thread(%tile: tensor<2xf32>, %whole: tensor<8xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) = (3) to (4) step (1) shared_outs(%out = %whole) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func @branches
// CHECK-NEXT:    %[[PICKED:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    return %[[PICKED]], %arg1
func.func @branches(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %r:2 = scf.if %c -> (i32, i32) {
    scf.yield %x, %x : i32, i32
  } else {
    scf.yield %y, %x : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// The first tensor has 4 elements, but later ones need not, so the loop's type must stay dynamic.
// CHECK-LABEL: func @growing
// CHECK:         scf.for {{.*}} -> (tensor<?xf32>)
func.func @growing(%first: tensor<4xf32>, %n: index, %x: f32) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %init = tensor.cast %first : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %init) -> (tensor<?xf32>) {
    %next = tensor.splat %x[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
