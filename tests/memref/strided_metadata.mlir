// A view becomes a cast of the base buffer, whose offset and strides compose those of the views before it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @by_patterns(
// CHECK:       %[[BASE:[a-z_]+]], {{.*}} = memref.extract_strided_metadata %arg0
// CHECK:       memref.reinterpret_cast %[[BASE]] to offset: [10], sizes: [2, 3], strides: [16, 2]
// CHECK-NOT:   memref.subview
func.func @by_patterns(%a: memref<6x8xf32>, %out: memref<2x3xf32>) {
  %view = memref.subview %a[1, 2] [2, 3] [2, 2] : memref<6x8xf32> to memref<2x3xf32, strided<[16, 2], offset: 10>>
  memref.copy %view, %out : memref<2x3xf32, strided<[16, 2], offset: 10>> to memref<2x3xf32>
  return
}

// CHECK-LABEL: func @by_pass(
// CHECK:       %[[BASE:[a-z_]+]], {{.*}} = memref.extract_strided_metadata %arg0
// CHECK:       memref.reinterpret_cast %[[BASE]] to offset: [3], sizes: [2, 3], strides: [24, 8]
// CHECK-NOT:   memref.{{subview|expand_shape}}
func.func @by_pass(%a: memref<6x8xf32>, %out: memref<2x3xf32>) {
  %column = memref.subview %a[0, 3] [6, 1] [1, 1] : memref<6x8xf32> to memref<6xf32, strided<[8], offset: 3>>
  %view = memref.expand_shape %column [[0, 1]] output_shape [2, 3]
      : memref<6xf32, strided<[8], offset: 3>> into memref<2x3xf32, strided<[24, 8], offset: 3>>
  memref.copy %view, %out : memref<2x3xf32, strided<[24, 8], offset: 3>> to memref<2x3xf32>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %by_patterns = transform.structured.match attributes {sym_name = "by_patterns"} in %root : (!op) -> !op
    transform.apply_patterns to %by_patterns {
      transform.apply_patterns.memref.expand_strided_metadata
    } : !op
    %by_pass = transform.structured.match attributes {sym_name = "by_pass"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "expand-strided-metadata" to %by_pass : (!op) -> !op
    transform.yield
  }
}
