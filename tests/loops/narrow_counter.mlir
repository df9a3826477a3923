// Trip counts in i8: 200 unsigned iterations unroll, and 20 x 20 do not coalesce.
// RUN: tinytile-interp run --engine=eval --function=count --entry=unroll --input=100 %s | FileCheck %s
// RUN: not tinytile-interp --entry=coalesce %s 2>&1 | FileCheck %s --check-prefix=COALESCE

// CHECK:    200
// COALESCE: error: {{.*}}cannot be counted in i8
func.func @count(%half: i8) -> i32 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %n = arith.addi %half, %half : i8
  %total = scf.for unsigned %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> (i32) : i8 {
    %more = arith.addi %sum, %one : i32
    scf.yield %more : i32
  } {unroll}
  return %total : i32
}

func.func @square(%last: memref<i8>) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c20 = arith.constant 20 : i8
  scf.for %i = %c0 to %c20 step %c1 : i8 {
    scf.for %j = %c0 to %c20 step %c1 : i8 {
      memref.store %j, %last[] : memref<i8>
    }
  } {coalesce}
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @unroll(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {unroll} in %root : (!h) -> !h
    transform.loop.unroll %op {factor = 3} : !h
    transform.yield
  }

  transform.named_sequence @coalesce(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {coalesce} in %root : (!h) -> !h
    %merged = transform.loop.coalesce %op : (!h) -> !h
    transform.yield
  }
}
