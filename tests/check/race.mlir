// Threads that share an accumulator give the right sum when run one by one, so --check must see the overlap itself.
// RUN: not tinytile-interp --check --allow-unsafe %s 2>&1 | FileCheck %s
// CHECK: error: this step changes the result of @dot: {{.*}}two iterations of a parallel loop overlap
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @dot(%x: memref<8xf32>, %sum: memref<f32>) {
    linalg.dot ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
    return
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.dot"]} in %root : (!h) -> !h
    %0:2 = transform.structured.tile_using_forall %op tile_sizes [4] : (!h) -> (!h, !h)
    transform.yield
  }
}
