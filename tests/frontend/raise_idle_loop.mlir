// Element i of four is read only where the inner loop runs. A view of it would be made for every i, so the loop stays.
// RUN: tinytile-interp --check --schedule=cpu %s | FileCheck %s

// CHECK-NOT: memref.subview
func.func @kernel(%a: memref<4xf32>, %b: memref<8x4xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = affine_map<(i) -> (i)>(%i) to 4 {
      %x = affine.load %a[%i] : memref<4xf32>
      affine.store %x, %b[%i, %j] : memref<8x4xf32>
    }
  }
  return
}
