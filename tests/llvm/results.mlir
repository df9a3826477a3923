// A caller from outside may free every result. A function that only returns a view keeps doing so, since its caller writes through it.
// RUN: tinytile-interp opt %s --tinytile-own-results | FileCheck %s

// CHECK-LABEL: @view(
// CHECK-NEXT:  return %arg0
func.func private @view(%a: memref<4xf32>) -> memref<4xf32> {
  return %a : memref<4xf32>
}

// CHECK-LABEL: @mixed(
// CHECK-NEXT:  %[[NEW:.*]] = memref.alloc
// CHECK-NEXT:  %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:  memref.copy %arg0, %[[COPY]]
// CHECK-NEXT:  return %[[NEW]], %[[COPY]]
func.func private @mixed(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %new = memref.alloc() : memref<4xf32>
  return %new, %a : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @entry(
// CHECK:       memref.copy %{{.*}}, %[[COPY:.*]] :
// CHECK-NEXT:  return %[[COPY]]
func.func @entry(%a: memref<4xf32>) -> memref<4xf32> {
  %same = call @view(%a) : (memref<4xf32>) -> memref<4xf32>
  return %same : memref<4xf32>
}
