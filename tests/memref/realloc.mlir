// A buffer that grows is copied to a new one, and the old one is freed unless the option says otherwise.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @frees(
// CHECK:       %[[OLD:.*]] = memref.alloc() : memref<2xf32>
// CHECK:       scf.if
// CHECK-NEXT:  %[[NEW:.*]] = memref.alloc() : memref<4xf32>
// CHECK-NEXT:  %[[START:.*]] = memref.subview %[[NEW]][0] [2] [1]
// CHECK-NEXT:  memref.copy %[[OLD]], %[[START]]
// CHECK-NEXT:  memref.dealloc %[[OLD]]
// CHECK:       } else {
// CHECK-NEXT:  memref.reinterpret_cast %[[OLD]]
func.func @frees(%a: memref<2xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %old = memref.alloc() : memref<2xf32>
  memref.copy %a, %old : memref<2xf32> to memref<2xf32>
  %new = memref.realloc %old : memref<2xf32> to memref<4xf32>
  %kept = memref.load %new[%c1] : memref<4xf32>
  return %kept : f32
}

// CHECK-LABEL: func @keeps(
// CHECK:       scf.if
// CHECK-NOT:   memref.dealloc
func.func @keeps(%a: memref<4xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %old = memref.alloc() : memref<4xf32>
  memref.copy %a, %old : memref<4xf32> to memref<4xf32>
  %new = memref.realloc %old : memref<4xf32> to memref<2xf32>
  %kept = memref.load %new[%c1] : memref<2xf32>
  return %kept : f32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %frees = transform.structured.match attributes {sym_name = "frees"} in %root : (!op) -> !op
    %0 = transform.apply_registered_pass "expand-realloc" to %frees : (!op) -> !op
    %keeps = transform.structured.match attributes {sym_name = "keeps"} in %root : (!op) -> !op
    %1 = transform.apply_registered_pass "expand-realloc" with options = {"emit-deallocs" = false} to %keeps : (!op) -> !op
    transform.yield
  }
}
