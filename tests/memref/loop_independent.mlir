// A stack buffer whose size follows the loop becomes a view of one that fits the largest iteration.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @prefixes(
// CHECK:       scf.for %[[I:[a-z0-9]+]] =
// CHECK:       %[[LARGEST:.*]] = memref.alloca() : memref<4xf32>
// CHECK:       %[[VIEW:.*]] = memref.subview %[[LARGEST]][0] [%[[I]]] [1]
// CHECK:       linalg.fill
func.func @prefixes(%x: f32, %out: memref<5xf32>) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c1 to %c5 step %c1 {
    %temp = memref.alloca(%i) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%temp : memref<?xf32>)
    %last = arith.subi %i, %c1 : index
    %y = memref.load %temp[%last] : memref<?xf32>
    memref.store %y, %out[%i] : memref<5xf32>
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %alloca = transform.structured.match ops{["memref.alloca"]} in %root : (!op) -> !op
    %view = transform.memref.make_loop_independent %alloca {num_loops = 1} : (!op) -> !op
    transform.yield
  }
}
