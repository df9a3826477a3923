// The promoted operand of a transpose keeps the static sizes that its other operand has.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s
// CHECK: checked: @kernel gives the same results
// CHECK: linalg.transpose ins(%{{.*}} : memref<2x3xf32, {{.*}}>) outs(%arg1 : memref<3x2xf32>)
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: memref<4x4xf32>, %b: memref<3x2xf32>) {
    %part = memref.subview %a[1, 1] [2, 3] [1, 1] : memref<4x4xf32> to memref<2x3xf32, strided<[4, 1], offset: 5>>
    linalg.transpose ins(%part : memref<2x3xf32, strided<[4, 1], offset: 5>>) outs(%b : memref<3x2xf32>) permutation = [1, 0]
    return
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.transpose"]} in %root : (!h) -> !h
    %0 = transform.structured.promote %op : (!h) -> !h
    transform.yield
  }
}
