// The loop transforms have the GCD test: odd elements are never even ones, and the columns of a flat array stay apart.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK-COUNT-2: affine.for {{.*}} step 2
module attributes {transform.with_named_sequence} {
  func.func @even_to_odd(%list: memref<32xi32>) {
    affine.for %i = 0 to 4 {
      affine.for %j = 0 to 4 {
        %x = affine.load %list[2 * %i + 2 * %j] : memref<32xi32>
        affine.store %x, %list[2 * %i + 8 * %j + 1] : memref<32xi32>
      }
    } {outer}
    return
  }

  func.func @columns(%flat: memref<20xi32>) {
    affine.for %i = 0 to 4 {
      affine.for %j = 0 to 4 {
        %x = affine.load %flat[4 * %j + %i] : memref<20xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %flat[4 * %j + %i + 4] : memref<20xi32>
      }
    } {outer}
    return
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %loops = transform.structured.match attributes {outer} in %root : (!h) -> !h
    transform.loop.unroll_and_jam %loops {factor = 2} : !h
    transform.yield
  }
}
