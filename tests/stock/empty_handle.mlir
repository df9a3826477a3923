// The stock steps do nothing to a handle that points to nothing.
// RUN: tinytile-interp --strict %s | FileCheck %s
// CHECK: func.func @idle() {
// CHECK-NEXT: return
!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  func.func @idle() { return }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %none = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %n = transform.param.constant 8 -> !n
    %tile = transform.include @tile_and_fuse failures(propagate) (%none, %n, %n, %n) : (!op, !n, !n, !n) -> !op
    %step = transform.include @tile_reduction failures(propagate) (%tile, %n) : (!op, !n) -> !op
    transform.include @register_tile failures(propagate) (%step) : (!op) -> ()
    transform.yield
  }
}
