// A loop whose lower bound is a map takes the copies in turn. A step that has nothing to do on its one target says why.
// RUN: tinytile-interp --strict --check --entry=triangular %s | FileCheck %s
// RUN: tinytile-interp --entry=hoisted %s 2>&1 | FileCheck %s --check-prefix=HOISTED
// RUN: tinytile-interp --entry=short %s 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: not tinytile-interp --entry=shared %s 2>&1 | FileCheck %s --check-prefix=SHARED

// CHECK:   memref.alloc() {triangular} : memref<2x2xf32>
// HOISTED: warning: the buffer keeps its one copy, since the memref.subview on line {{[0-9]+}} uses it outside any loop
// SHORT:   warning: the loop stays as it is, since the factor is 8, but the loop has only 4 iterations
// SHARED:  error: {{.*}}the iterations of the scf.forall on line {{[0-9]+}} would race for one buffer
!row = memref<2xf32, strided<[1], offset: ?>>
func.func @kernel(%a: memref<6x2xf32>, %b: memref<2xf32>) {
  %stage = memref.alloc() {triangular} : memref<2xf32>
  affine.for %i = 0 to 4 {
    affine.for %j = affine_map<(i) -> (i + 1)>(%i) to 6 {
      %row = memref.subview %a[%j, 0] [1, 2] [1, 1] : memref<6x2xf32> to !row
      memref.copy %row, %stage : !row to memref<2xf32>
      linalg.negf ins(%stage : memref<2xf32>) outs(%row : !row)
    }
  }
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %wide = memref.alloc() {hoisted} : memref<4xf32>
  %view = memref.subview %wide[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  scf.for %i = %c0 to %c4 step %c1 {
    memref.copy %b, %view : memref<2xf32> to memref<2xf32, strided<[1]>>
  }
  scf.forall (%i) in (4) {
    %own = memref.alloca() : memref<2xf32>
    memref.copy %b, %own : memref<2xf32> to memref<2xf32>
  }
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @triangular(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {triangular} in %root : (!h) -> !transform.op<"memref.alloc">
    %copies = transform.memref.multibuffer %op {factor = 2} : (!transform.op<"memref.alloc">) -> !h
    transform.yield
  }

  transform.named_sequence @hoisted(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {hoisted} in %root : (!h) -> !transform.op<"memref.alloc">
    %copies = transform.memref.multibuffer %op {factor = 2} : (!transform.op<"memref.alloc">) -> !h
    transform.yield
  }

  transform.named_sequence @short(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    transform.loop.unroll %op {factor = 8} : !h
    transform.yield
  }

  transform.named_sequence @shared(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["memref.alloca"]} in %root : (!h) -> !transform.op<"memref.alloca">
    %get, %global = transform.memref.alloca_to_global %op : (!transform.op<"memref.alloca">) -> (!h, !h)
    transform.yield
  }
}
