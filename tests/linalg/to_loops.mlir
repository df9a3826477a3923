// Each loop of a structured op becomes an scf.for, and a strided window becomes index arithmetic.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:       #[[WINDOW:.*]] = affine_map<(d0, d1) -> (d0 * 2 + d1)>
// CHECK-LABEL: func @strided(
// CHECK:       scf.for %[[I:.*]] = %c0 to %c4 step %c1
// CHECK-NEXT:  scf.for %[[K:.*]] = %c0 to %c3 step %c1
// CHECK-NEXT:  %[[AT:.*]] = affine.apply #[[WINDOW]](%[[I]], %[[K]])
// CHECK-NEXT:  memref.load %arg0[%[[AT]]]
// CHECK:       memref.store %{{.*}}, %arg2[%[[I]]]
func.func @strided(%a: memref<9xf32>, %filter: memref<3xf32>, %out: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, k) -> (2 * i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a, %filter : memref<9xf32>, memref<3xf32>) outs(%out : memref<4xf32>) {
  ^bb0(%x: f32, %weight: f32, %sum: f32):
    %product = arith.mulf %x, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "convert-linalg-to-loops" to %f : (!op) -> !op
    transform.yield
  }
}
