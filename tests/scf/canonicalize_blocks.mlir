// canonicalize works on blocks too: dead arguments, equal blocks, and regions of several blocks.
// RUN: mlir-opt %s --canonicalize | FileCheck %s --check-prefixes=CHECK,NORMAL
// RUN: mlir-opt %s --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: mlir-opt %s --canonicalize=region-simplify=disabled | grep arith.addi

func.func private @again() -> i1

// The counter only feeds itself.
// CHECK-LABEL: func @dead_counter
// CHECK-NOT:     i32
// CHECK:         cf.cond_br %{{.*}}, ^bb1, ^bb2
func.func @dead_counter() {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%n: i32):
  %next = arith.addi %n, %one : i32
  %more = call @again() : () -> i1
  cf.cond_br %more, ^loop(%next : i32), ^end
^end:
  return
}

// CHECK-LABEL: func @equal_blocks
// NORMAL-COUNT-2: arith.muli
// MERGED-NEXT:   %[[X:.*]] = arith.select %arg0, %arg1, %arg2
// MERGED-NEXT:   arith.muli %[[X]], %[[X]]
// MERGED-NEXT:   return
func.func @equal_blocks(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %p = arith.muli %x, %x : i32
  return %p : i32
^b:
  %q = arith.muli %y, %y : i32
  return %q : i32
}

// CHECK-LABEL: func @region_of_blocks
// CHECK-NEXT:    cf.cond_br %arg0, ^[[ASK:.*]], ^[[END:.*]](%arg1 : i1)
// CHECK:       ^[[END]](%[[R:[0-9]+]]: i1)
// CHECK-NEXT:    return %[[R]]
func.func @region_of_blocks(%c: i1, %default: i1) -> i1 {
  %r = scf.execute_region -> i1 {
    cf.cond_br %c, ^ask, ^skip
  ^ask:
    %answer = func.call @again() : () -> i1
    scf.yield %answer : i1
  ^skip:
    scf.yield %default : i1
  }
  return %r : i1
}

func.func private @step(f32, i64) -> (i64, f32)

// CHECK-LABEL: func @while_in_order
// CHECK:         %[[R:.*]]:2 = scf.while ({{.*}}) : (i64, f32) -> (i64, f32)
// CHECK:         ^bb0(%[[N:.*]]: i64, %[[F:.*]]: f32)
// CHECK-NEXT:      call @step(%[[F]], %[[N]])
// CHECK:         return %[[R]]#1, %[[R]]#0
func.func @while_in_order(%n: i64, %f: f32) -> (f32, i64) {
  %r:2 = scf.while (%a = %n, %b = %f) : (i64, f32) -> (f32, i64) {
    %more = func.call @again() : () -> i1
    scf.condition(%more) %b, %a : f32, i64
  } do {
  ^bb0(%b: f32, %a: i64):
    %next:2 = func.call @step(%b, %a) : (f32, i64) -> (i64, f32)
    scf.yield %next#0, %next#1 : i64, f32
  }
  return %r#0, %r#1 : f32, i64
}
