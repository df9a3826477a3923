// Only a buffer below the limit, and freed in its own block, moves to the stack.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @three(
// CHECK-NEXT:  memref.alloca() : memref<4xf32>
// CHECK-NEXT:  %[[LARGE:.*]] = memref.alloc() : memref<4xf64>
// CHECK-NEXT:  memref.alloc() : memref<4xf32>
// CHECK-NOT:   memref.dealloc
// CHECK:       memref.dealloc %[[LARGE]]
// CHECK-NEXT:  return
func.func @three(%a: memref<4xf32>) -> memref<4xf32> {
  %small = memref.alloc() : memref<4xf32>
  %large = memref.alloc() : memref<4xf64>
  %returned = memref.alloc() : memref<4xf32>
  memref.copy %a, %small : memref<4xf32> to memref<4xf32>
  linalg.copy ins(%small : memref<4xf32>) outs(%large : memref<4xf64>)
  linalg.copy ins(%large : memref<4xf64>) outs(%returned : memref<4xf32>)
  memref.dealloc %small : memref<4xf32>
  memref.dealloc %large : memref<4xf64>
  return %returned : memref<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.alloc_to_alloca size_limit(32)
    } : !op
    transform.yield
  }
}
