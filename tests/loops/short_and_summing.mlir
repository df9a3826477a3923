// A reduction is jammed into partial ones, with its init counted once; and a short loop is pipelined as deeply as it can be.
// RUN: tinytile-interp %s --check --engine=eval 2>&1 | FileCheck %s

// CHECK-COUNT-2: checked: @
// CHECK-LABEL: func @total
// CHECK:         %[[R:.*]]:3 = affine.for %{{.*}} = 0 to 6 step 3 iter_args(%{{.*}} = %arg1, %{{.*}} = %[[ZERO:.*]], %{{.*}} = %[[ZERO]])
// CHECK:         arith.addi %[[R]]#0, %[[R]]#2
// CHECK-LABEL: func @product
// CHECK:         vector.transfer_read
// CHECK:         scf.for
!h = !transform.any_op
func.func @total(%m: memref<8x5xi32>, %start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %all = affine.for %r = 0 to 8 iter_args(%so_far = %start) -> i32 {
    %row = affine.for %c = 0 to 5 iter_args(%part = %zero) -> i32 {
      %e = affine.load %m[%r, %c] : memref<8x5xi32>
      %p = arith.xori %part, %e : i32
      affine.yield %p : i32
    }
    %s = arith.addi %so_far, %row : i32
    affine.yield %s : i32
  } {rows}
  return %all : i32
}
func.func @product(%rows: memref<2x4xi32>, %start: vector<4xi32>) -> vector<4xi32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %none = arith.constant 0 : i32
  %all = scf.for %r = %zero to %two step %one iter_args(%so_far = %start) -> vector<4xi32> {
    %row = vector.transfer_read %rows[%r, %zero], %none {in_bounds = [true]} : memref<2x4xi32>, vector<4xi32>
    %twice = arith.addi %row, %row : vector<4xi32>
    %p = arith.subi %twice, %so_far : vector<4xi32>
    scf.yield %p : vector<4xi32>
  }
  return %all : vector<4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %rows = transform.structured.match attributes {rows} in %root : (!h) -> !h
    transform.loop.unroll_and_jam %rows {factor = 3} : !h
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !transform.op<"scf.for">
    %steady = transform.loop.pipeline %loop {iteration_interval = 1, read_latency = 5} : (!transform.op<"scf.for">) -> !h
    transform.yield
  }
}
