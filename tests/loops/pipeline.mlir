// Reads run two iterations ahead of the sum, which is carried through the pipeline.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK-COUNT-2: memref.load
// CHECK: scf.for {{.*}} to %c6
// CHECK: scf.yield
// CHECK-COUNT-2: arith.subi
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: memref<8xi32>, %start: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %total = scf.for %i = %c0 to %c8 step %c1 iter_args(%sum = %start) -> (i32) {
      %x = memref.load %in[%i] : memref<8xi32>
      %square = arith.muli %x, %x : i32
      %next = arith.subi %square, %sum : i32
      scf.yield %next : i32
    }
    return %total : i32
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    %steady = transform.loop.pipeline %loop : (!h) -> !h
    transform.yield
  }
}
