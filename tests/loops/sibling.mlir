// The second loop reads only what the first has already written, so they can be merged.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK: scf.for
// CHECK-NOT: scf.for
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: memref<6xi32>, %middle: memref<6xi32>, %out: memref<6xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    scf.for %i = %c0 to %c6 step %c1 {
      %x = memref.load %in[%i] : memref<6xi32>
      memref.store %x, %middle[%i] : memref<6xi32>
    } {first}
    scf.for %i = %c0 to %c6 step %c1 {
      %j = affine.apply affine_map<(i) -> (i floordiv 2)>(%i)
      %x = memref.load %middle[%j] : memref<6xi32>
      memref.store %x, %out[%i] : memref<6xi32>
    } {second}
    return
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %first = transform.structured.match attributes {first} in %root : (!h) -> !h
    %second = transform.structured.match attributes {second} in %root : (!h) -> !h
    %fused = transform.loop.fuse_sibling %first into %second : (!h, !h) -> !h
    transform.yield
  }
}
