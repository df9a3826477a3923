// RUN: tinytile-interp opt --tinytile-place-buffers=max-buffer-bytes=0 --tinytile-share-workspace %s | FileCheck %s

// The third buffer takes the place of the first, which is dead by then. A view keeps the second alive.
// CHECK-LABEL: @chain(
// CHECK:       %[[ROOM:.*]] = memref.alloc() {alignment = 64 : i64} : memref<896xi8>
// CHECK:       memref.view %[[ROOM]][%c0{{.*}}][] : memref<896xi8> to memref<100xf32>
// CHECK:       memref.view %[[ROOM]][%c448][] : memref<896xi8> to memref<100xf32>
// CHECK:       memref.view %[[ROOM]][%c0{{.*}}][] : memref<896xi8> to memref<10x10xf32>
// CHECK-NOT:   memref.dealloc
// CHECK:       memref.dealloc %[[ROOM]]
// CHECK-NEXT:  return
func.func @chain(%in: memref<100xf32>, %out: memref<10x10xf32>) {
  %a = memref.alloc() : memref<100xf32>
  %b = memref.alloc() : memref<100xf32>
  %c = memref.alloc() : memref<10x10xf32>
  %square = memref.expand_shape %b [[0, 1]] output_shape [10, 10] : memref<100xf32> into memref<10x10xf32>
  memref.copy %in, %a : memref<100xf32> to memref<100xf32>
  memref.copy %a, %b : memref<100xf32> to memref<100xf32>
  memref.copy %square, %c : memref<10x10xf32> to memref<10x10xf32>
  memref.copy %c, %out : memref<10x10xf32> to memref<10x10xf32>
  return
}

// A dynamic buffer is freed early. One that a C function has seen is not, since that may have kept the pointer.
// CHECK-LABEL: @apart(
// CHECK-NOT:   memref.view
// CHECK:       memref.copy %arg0, %[[DYNAMIC:.*]] :
// CHECK-NEXT:  memref.dealloc %[[DYNAMIC]]
// CHECK:       call @keep
// CHECK:       call @keep
// CHECK-NEXT:  memref.dealloc
// CHECK-NEXT:  memref.dealloc
func.func private @keep(memref<4xf32>)
func.func @apart(%in: memref<?xf32>, %n: index) {
  %dynamic = memref.alloc(%n) : memref<?xf32>
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.copy %in, %dynamic : memref<?xf32> to memref<?xf32>
  call @keep(%a) : (memref<4xf32>) -> ()
  call @keep(%b) : (memref<4xf32>) -> ()
  return
}
