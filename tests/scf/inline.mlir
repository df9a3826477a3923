// inline replaces calls, callees first, and symbol-dce erases what no public symbol leads to.
// RUN: split-file %s %t
// RUN: mlir-opt %t/calls.mlir --inline -o %t/inlined.mlir && FileCheck %s < %t/inlined.mlir
// RUN: tinytile-interp %t/values.mlir --check 2>&1 | FileCheck %s --check-prefix=VALUES
// RUN: mlir-opt %t/calls.mlir --inline='default-pipeline= inlining-threshold=1' | grep -c 'call @twice' | grep 2
// RUN: mlir-opt %t/symbols.mlir --symbol-dce | FileCheck %s --check-prefix=DCE --implicit-check-not=dead
// RUN: not mlir-opt %t/symbols.mlir -p 'builtin.module(func.func(symbol-dce))' 2>&1 | grep 'runs on a module'

// CHECK-NOT:   @twice
// CHECK-LABEL: func @chain
// CHECK-NEXT:    arith.constant 12
// CHECK-NEXT:    return
// CHECK-LABEL: func @branches
// CHECK:         cf.cond_br
// CHECK-NOT:     call
// CHECK:         scf.for
// CHECK-NEXT:      call @either
// CHECK-LABEL: func @stays
// CHECK:         call @forever
// CHECK-NEXT:    call @kept
// CHECK:         scf.for
// CHECK-NEXT:      call @up_to
// CHECK:         affine.for
// CHECK-NEXT:      call @up_to

// VALUES:     checked: @kernel
// VALUES-NOT: call

// DCE: memref.global "private" @used
// DCE: func private @helper
// DCE: func @entry
// DCE: module @inner
// DCE: func @exported

//--- calls.mlir
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @four_times(%x: i32) -> i32 {
  %y = call @twice(%x) : (i32) -> i32
  %z = call @twice(%y) : (i32) -> i32
  return %z : i32
}
func.func @chain() -> i32 {
  %three = arith.constant 3 : i32
  %f = constant @four_times : (i32) -> i32
  %r = call_indirect %f(%three) : (i32) -> i32
  return %r : i32
}
func.func private @either(%c: i1, %m: memref<i1>) {
  cf.cond_br %c, ^write, ^skip
^write:
  memref.store %c, %m[] : memref<i1>
  return
^skip:
  return
}
func.func @branches(%c: i1, %m: memref<i1>, %n: index) {
  call @either(%c, %m) : (i1, memref<i1>) -> ()
  scf.for %i = %n to %n step %n {
  }
  %zero = arith.constant 0 : index
  scf.for %i = %zero to %n step %n {
    func.call @either(%c, %m) : (i1, memref<i1>) -> ()
  }
  return
}
func.func private @forever() {
  call @forever() : () -> ()
  return
}
func.func private @kept() attributes {no_inline} {
  return
}
func.func private @up_to(%n: index, %m: memref<?xindex>) {
  affine.for %i = 0 to %n {
    affine.store %n, %m[%i] : memref<?xindex>
  }
  return
}
func.func @stays(%n: index, %m: memref<?xindex>) {
  call @forever() : () -> ()
  call @kept() : () -> ()
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    func.call @up_to(%i, %m) : (index, memref<?xindex>) -> ()
  }
  affine.for %i = 0 to 4 {
    func.call @up_to(%n, %m) : (index, memref<?xindex>) -> ()
  }
  return
}
//--- values.mlir
func.func private @magnitude(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %negative = arith.cmpf olt, %x, %zero : f32
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %y = arith.negf %x : f32
  return %y : f32
^keep:
  return %x : f32
}
func.func @kernel(%a: f32, %b: f32) -> f32 {
  %d = arith.subf %a, %b : f32
  %e = arith.subf %b, %a : f32
  %p = call @magnitude(%d) : (f32) -> f32
  %q = call @magnitude(%e) : (f32) -> f32
  %r = arith.addf %p, %q : f32
  return %r : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    %0 = transform.apply_registered_pass "inline" to %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
//--- symbols.mlir
memref.global "private" @used : memref<f32> = dense<1.0>
memref.global "private" @dead_global : memref<f32> = dense<2.0>
func.func private @dead_declaration()
func.func private @dead_cycle() {
  %m = memref.get_global @dead_global : memref<f32>
  call @dead_cycle() : () -> ()
  return
}
func.func private @helper() {
  %m = memref.get_global @used : memref<f32>
  return
}
func.func @entry() attributes {listed = [{one = @helper}]} {
  return
}
module @inner {
  func.func private @dead_inside()
  func.func @exported() {
    return
  }
}
