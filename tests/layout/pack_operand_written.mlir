// Each iteration reads one row and writes the next. They never overlap, yet the rows cannot be copied ahead.
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s

// CHECK: error: {{.*}}the copy of operand 0 would be stale
!row = memref<2xf32, strided<[1], offset: ?>>
func.func @kernel(%a: memref<5x2xf32>) {
  affine.for %i = 0 to 4 {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %from = memref.subview %a[%i, 0] [1, 2] [1, 1] : memref<5x2xf32> to !row
    %to = memref.subview %a[%next, 0] [1, 2] [1, 1] : memref<5x2xf32> to !row
    linalg.negf ins(%from : !row) outs(%to : !row)
  }
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!h) -> !h
    %function = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %made:3 = transform.tinytile.pack_operand %op[0] at %function : (!h, !h) -> (!h, !h, !h)
    transform.yield
  }
}
