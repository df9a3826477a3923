// Equal loops share a function, whatever buffers and weights they are given.
// RUN: tinytile-interp opt --tinytile-outline-layers=least-layers=3 %s | FileCheck %s
// RUN: tinytile-interp opt --tinytile-outline-layers="least-layers=3 merge=false" %s | FileCheck %s --check-prefix=APART
// RUN: tinytile-interp opt --tinytile-outline-layers %s | FileCheck %s --check-prefix=SHORT
// APART: call @chain_layer2
// SHORT-NOT: call

// CHECK:      func.func private @chain_layer0({{.*}}) attributes {tinytile.layer}
// CHECK:        vector.create_mask
// CHECK:        scf.for
// CHECK:      func.func private @chain_layer1(
// CHECK:        memref.alloca
// CHECK:        scf.for
// CHECK-NOT:  func.func private
// CHECK:      func.func @chain(%[[X:.*]]: memref<8xf32>, %[[Y:.*]]: memref<8xf32>, %[[N:.*]]: index)
// CHECK-NEXT:   %[[W:.*]] = memref.get_global
// CHECK-NEXT:   call @chain_layer0(%[[W]], %[[X]], %[[N]])
// CHECK-NEXT:   call @chain_layer0(%[[X]], %[[Y]], %[[N]])
// CHECK-NEXT:   call @chain_layer1(%[[Y]])
// CHECK-NEXT:   return
memref.global "private" constant @weights : memref<8xf32> = dense<1.0>
func.func @chain(%x: memref<8xf32>, %y: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %w = memref.get_global @weights : memref<8xf32>
  %mask = vector.create_mask %n : vector<4xi1>
  %scratch = memref.alloca() : memref<8xf32>
  scf.for %i = %c0 to %c8 step %c4 {
    %v = vector.load %w[%i] : memref<8xf32>, vector<4xf32>
    vector.transfer_write %v, %x[%i], %mask : vector<4xf32>, memref<8xf32>
  }
  scf.for %i = %c0 to %c8 step %c4 {
    %v = vector.load %x[%i] : memref<8xf32>, vector<4xf32>
    vector.transfer_write %v, %y[%i], %mask : vector<4xf32>, memref<8xf32>
  }
  scf.for %i = %c0 to %c8 step %c4 {
    memref.copy %y, %scratch : memref<8xf32> to memref<8xf32>
  }
  return
}
