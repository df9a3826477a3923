// A C compiler takes quadratic time to inline a model's functions into its entry, so one that calls layers is kept apart.
// RUN: tinytile-interp --no-schedule --emit=c %s | FileCheck %s
// CHECK: static __attribute__((noinline)) void tt_function
// CHECK: TT_LAYER void tt_function
func.func private @layer(%x: memref<f32>, %y: memref<f32>) attributes {tinytile.layer} {
  memref.copy %x, %y : memref<f32> to memref<f32>
  return
}
func.func private @block(%x: memref<f32>, %y: memref<f32>) {
  call @layer(%x, %y) : (memref<f32>, memref<f32>) -> ()
  return
}
func.func @model(%x: memref<f32>, %y: memref<f32>) {
  call @block(%x, %y) : (memref<f32>, memref<f32>) -> ()
  return
}
