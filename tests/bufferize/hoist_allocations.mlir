// An allocation leaves a loop unless its size is computed there, and leaves a branch when the buffer is used after it.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @in_loop(
// CHECK:       memref.alloc() : memref<4xf32>
// CHECK-NEXT:  scf.for %[[I:[a-z0-9]+]] =
// CHECK:       memref.alloc(%[[I]])
func.func @in_loop(%a: memref<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c1 to %c4 step %c1 {
    %fixed = memref.alloc() : memref<4xf32>
    memref.copy %a, %fixed : memref<4xf32> to memref<4xf32>
    %growing = memref.alloc(%i) : memref<?xf32>
    %x = memref.load %fixed[%i] : memref<4xf32>
    memref.store %x, %growing[%c0] : memref<?xf32>
    %y = memref.load %growing[%c0] : memref<?xf32>
    memref.store %y, %out[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func @in_branch(
// CHECK-NEXT:  memref.alloc()
// CHECK-NEXT:  scf.if
// CHECK-NEXT:  linalg.abs
func.func @in_branch(%c: i1, %a: memref<4xf32>, %out: memref<4xf32>) {
  %chosen = scf.if %c -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    linalg.abs ins(%a : memref<4xf32>) outs(%new : memref<4xf32>)
    scf.yield %new : memref<4xf32>
  } else {
    scf.yield %a : memref<4xf32>
  }
  memref.copy %chosen, %out : memref<4xf32> to memref<4xf32>
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %in_loop = transform.structured.match attributes {sym_name = "in_loop"} in %root : (!op) -> !op
    %out_of_loop = transform.apply_registered_pass "buffer-loop-hoisting" to %in_loop : (!op) -> !op
    %in_branch = transform.structured.match attributes {sym_name = "in_branch"} in %root : (!op) -> !op
    %out_of_branch = transform.apply_registered_pass "buffer-hoisting" to %in_branch : (!op) -> !op
    transform.yield
  }
}
