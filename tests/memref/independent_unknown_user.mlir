// An unknown op that gives a result keeps the type of the one row that it is given.
// RUN: mlir-opt %s --allow-unregistered-dialect --transform-interpreter | FileCheck %s

// CHECK: %[[VIEW:.*]] = memref.subview
// CHECK: %[[ROW:.*]] = builtin.unrealized_conversion_cast %[[VIEW]] : {{.*}} to memref<?xf32>
// CHECK: "own.view"(%[[ROW]])
!h = !transform.any_op
func.func @f(%n: index, %one: index) {
  scf.for %i = %one to %n step %one {
    %row = memref.alloca(%i) : memref<?xf32>
    %view = "own.view"(%row) : (memref<?xf32>) -> memref<?xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %row = transform.structured.match ops{["memref.alloca"]} in %root : (!h) -> !h
    %view = transform.memref.make_loop_independent %row {num_loops = 1} : (!h) -> !h
    transform.yield
  }
}
