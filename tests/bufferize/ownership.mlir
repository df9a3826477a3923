// The stages of deallocation, one more for each function: a block frees what it owns and retains what it returns; buffers that
// cannot alias are parted; and what is left becomes memref.dealloc.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @inserted(
// CHECK:       %[[TEMP:.*]] = memref.alloc()
// CHECK:       %[[RESULT:.*]] = memref.alloc()
// CHECK:       %[[TEMP_BASE:[a-z_0-9]+]], {{.*}} = memref.extract_strided_metadata %[[TEMP]] :
// CHECK-NEXT:  %[[RESULT_BASE:[a-z_0-9]+]], {{.*}} = memref.extract_strided_metadata %[[RESULT]] :
// CHECK-NEXT:  bufferization.dealloc (%[[TEMP_BASE]], %[[RESULT_BASE]] : memref<f32>, memref<f32>)
// CHECK-SAME:  if (%true{{.*}}, %true{{.*}}) retain (%[[RESULT]] :
func.func @inserted(%a: memref<4xf32>) -> memref<4xf32> {
  %temp = memref.alloc() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  linalg.abs ins(%a : memref<4xf32>) outs(%temp : memref<4xf32>)
  linalg.negf ins(%temp : memref<4xf32>) outs(%result : memref<4xf32>)
  return %result : memref<4xf32>
}

// CHECK-LABEL: func @simplified(
// CHECK:       %[[TEMP:.*]] = memref.alloc()
// CHECK:       bufferization.dealloc (%[[TEMP]] : memref<4xf32>) if (%true){{$}}
// CHECK-NEXT:  return
func.func @simplified(%a: memref<4xf32>) -> memref<4xf32> {
  %true = arith.constant true
  %temp = memref.alloc() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  linalg.abs ins(%a : memref<4xf32>) outs(%temp : memref<4xf32>)
  linalg.negf ins(%temp : memref<4xf32>) outs(%result : memref<4xf32>)
  %owned = bufferization.dealloc (%temp, %result : memref<4xf32>, memref<4xf32>) if (%true, %true) retain (%result : memref<4xf32>)
  return %result : memref<4xf32>
}

// CHECK-LABEL: func @lowered(
// CHECK-SAME:  %[[OWNED:.*]]: i1
// CHECK:       %[[TEMP:.*]] = memref.alloc()
// CHECK:       scf.if %[[OWNED]] {
// CHECK-NEXT:  memref.dealloc %[[TEMP]]
// CHECK-NOT:   bufferization.
func.func @lowered(%owned: i1, %a: memref<4xf32>) {
  %temp = memref.alloc() : memref<4xf32>
  linalg.abs ins(%a : memref<4xf32>) outs(%temp : memref<4xf32>)
  memref.copy %temp, %a : memref<4xf32> to memref<4xf32>
  bufferization.dealloc (%temp : memref<4xf32>) if (%owned)
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %inserted = transform.structured.match attributes {sym_name = "inserted"} in %root : (!op) -> !op
    %0 = transform.apply_registered_pass "ownership-based-buffer-deallocation" to %inserted : (!op) -> !op
    %simplified = transform.structured.match attributes {sym_name = "simplified"} in %root : (!op) -> !op
    %1 = transform.apply_registered_pass "buffer-deallocation-simplification" to %simplified : (!op) -> !op
    %lowered = transform.structured.match attributes {sym_name = "lowered"} in %root : (!op) -> !op
    %2 = transform.apply_registered_pass "bufferization-lower-deallocations" to %lowered : (!op) -> !op
    transform.yield
  }
}
