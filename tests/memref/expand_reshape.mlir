// A reshape by a buffer of sizes becomes a cast with row-major strides, by the patterns and by the pass alike.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_patterns(
// CHECK:       memref.reinterpret_cast %arg0 to offset: [0], sizes: [2, 3], strides: [3, 1]
// CHECK-NOT:   memref.reshape
func.func @by_patterns(%a: memref<6xf32>, %out: memref<2x3xf32>) {
  %sizes = arith.constant dense<[2, 3]> : vector<2xindex>
  %c0 = arith.constant 0 : index
  %shape = memref.alloca() : memref<2xindex>
  vector.store %sizes, %shape[%c0] : memref<2xindex>, vector<2xindex>
  %matrix = memref.reshape %a(%shape) : (memref<6xf32>, memref<2xindex>) -> memref<2x3xf32>
  memref.copy %matrix, %out : memref<2x3xf32> to memref<2x3xf32>
  return
}

// CHECK-LABEL: func @by_pass(
// CHECK:       %[[COLUMNS:.*]] = memref.load
// CHECK:       memref.reinterpret_cast %arg0 to offset: [0], sizes: [3, %[[COLUMNS]]], strides: [%[[COLUMNS]], 1]
// CHECK-NOT:   memref.reshape
func.func @by_pass(%a: memref<6xf32>, %out: memref<3x2xf32>) {
  %sizes = arith.constant dense<[3, 2]> : vector<2xindex>
  %c0 = arith.constant 0 : index
  %shape = memref.alloca() : memref<2xindex>
  vector.store %sizes, %shape[%c0] : memref<2xindex>, vector<2xindex>
  %matrix = memref.reshape %a(%shape) : (memref<6xf32>, memref<2xindex>) -> memref<3x?xf32>
  memref.copy %matrix, %out : memref<3x?xf32> to memref<3x2xf32>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_patterns = transform.structured.match attributes {sym_name = "by_patterns"} in %root : (!op) -> !op
    transform.apply_patterns to %by_patterns {
      transform.apply_patterns.memref.expand_ops
    } : !op
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "memref-expand" to %by_pass : (!op) -> !op
    transform.yield
  }
}
