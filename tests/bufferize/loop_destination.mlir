// With bufferize_destination_only, a loop starts from a copy of its init in the new buffer.
// RUN: tinytile-interp %s --check --engine=eval 2>&1 | FileCheck %s

// CHECK: checked: @squares
// CHECK: %[[BUFFER:.*]] = memref.alloc() : memref<5xf32>
// CHECK: materialize_in_destination %arg0 in writable %[[BUFFER]]
// CHECK: %[[INIT:.*]] = bufferization.to_tensor %[[BUFFER]] restrict writable
// CHECK: scf.for {{.*}} iter_args(%{{.*}} = %[[INIT]])
!h = !transform.any_op
func.func @squares(%start: tensor<5xf32>) -> tensor<5xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %r = scf.for %i = %zero to %two step %one iter_args(%x = %start) -> tensor<5xf32> {
    %y = linalg.square ins(%x : tensor<5xf32>) outs(%x : tensor<5xf32>) -> tensor<5xf32>
    scf.yield %y : tensor<5xf32>
  }
  return %r : tensor<5xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    %buffer, %new = transform.structured.bufferize_to_allocation %loop {bufferize_destination_only} : !h
    transform.yield
  }
}
