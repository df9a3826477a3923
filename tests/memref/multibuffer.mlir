// The iterations take the copies in turn by their count, not by their index, which here moves in steps of 4. The map is (d0 / 4
// - 1) mod 2.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:       #[[TURN:.*]] = affine_map<(d0) -> (d0 floordiv 4 - ((d0 floordiv 4 - 1) floordiv 2) * 2 - 1)>
// CHECK-LABEL: func @staged(
// CHECK:       %[[BOTH:.*]] = memref.alloc() : memref<2x4xf32>
// CHECK:       scf.for %[[I:[a-z0-9]+]] =
// CHECK-NEXT:  %[[WHICH:.*]] = affine.apply #[[TURN]](%[[I]])
// CHECK-NEXT:  %[[ONE:.*]] = memref.subview %[[BOTH]][%[[WHICH]], 0] [1, 4] [1, 1]
// CHECK:       memref.copy %{{.*}}, %[[ONE]]
// CHECK-NEXT:  linalg.negf ins(%[[ONE]] :
func.func @staged(%a: memref<16xf32>) {
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %stage = memref.alloc() : memref<4xf32>
  scf.for %i = %c4 to %c16 step %c4 {
    %tile = memref.subview %a[%i] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %tile, %stage : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
    linalg.negf ins(%stage : memref<4xf32>) outs(%tile : memref<4xf32, strided<[1], offset: ?>>)
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %stage = transform.structured.match ops{["memref.alloc"]} in %root : (!op) -> !transform.op<"memref.alloc">
    %both = transform.memref.multibuffer %stage {factor = 2} : (!transform.op<"memref.alloc">) -> !op
    transform.yield
  }
}
