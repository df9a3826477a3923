// The size of a tile is constant where the step divides the range, and only there.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @sizes(
// CHECK:       scf.for %[[I:.*]] = %c0 to %c8
// CHECK-NEXT:  memref.store %c4, %{{.*}}[%[[I]]]
// CHECK:       scf.for %{{.*}} = %c0 to %c10
// CHECK-NEXT:  affine.min
func.func @sizes(%even: memref<8xindex>, %uneven: memref<10xindex>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c10 = arith.constant 10 : index
  scf.for %i = %c0 to %c8 step %c4 {
    %size = affine.min affine_map<(i) -> (8 - i, 4)>(%i)
    memref.store %size, %even[%i] : memref<8xindex>
  }
  scf.for %i = %c0 to %c10 step %c4 {
    %size = affine.min affine_map<(i) -> (10 - i, 4)>(%i)
    memref.store %size, %uneven[%i] : memref<10xindex>
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.scf.for_loop_canonicalization
    } : !op
    transform.yield
  }
}
