// A dependence straight down survives unroll-and-jam, and must raise no alarm.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op

// CHECK: affine.for {{.*}} = 0 to 5
// CHECK-COUNT-4: affine.store
// CHECK: affine.for {{.*}} = 5 to 7
module attributes {transform.with_named_sequence} {
  func.func @kernel(%grid: memref<7x6xi32>) {
    affine.for %i = 1 to 7 {
      affine.for %j = 0 to 5 {
        %x = affine.load %grid[%i - 1, %j] : memref<7x6xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %grid[%i, %j] : memref<7x6xi32>
      }
    } {outer}
    return
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %loop = transform.structured.match attributes {outer} in %root : (!h) -> !h
    transform.loop.unroll_and_jam %loop {factor = 4} : !h
    transform.yield
  }
}
