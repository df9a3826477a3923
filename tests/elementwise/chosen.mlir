// The pass fuses only producers with one use; a schedule can also fuse a shared producer, and then merge its
// users.
// RUN: tinytile-interp --entry=by_pass --check %s | FileCheck %s --check-prefix=BY-PASS
// RUN: tinytile-interp --entry=recomputed --check %s | FileCheck %s --check-prefix=RECOMPUTED
// RUN: tinytile-interp --entry=only_one --check %s | FileCheck %s --check-prefix=ONLY-ONE
// RUN: tinytile-interp --entry=siblings --check %s | FileCheck %s --check-prefix=SIBLINGS
// RUN: tinytile-interp --entry=flattened --check %s | FileCheck %s --check-prefix=FLATTENED
// RUN: not tinytile-interp --entry=not_structured %s 2>&1 | FileCheck %s --check-prefix=NOT-STRUCTURED
!op = !transform.any_op
!t = tensor<?x6xf32>
func.func @shared(%x: !t) -> (!t, !t) {
  %square = linalg.square ins(%x : !t) outs(%x : !t) -> !t
  %sum = linalg.add ins(%square, %x : !t, !t) outs(%x : !t) -> !t
  %difference = linalg.sub ins(%square, %x : !t, !t) outs(%x : !t) -> !t
  return %sum, %difference : !t, !t
}

module attributes {transform.with_named_sequence} {
  // BY-PASS-COUNT-3: linalg.generic
  transform.named_sequence @by_pass(%root: !op) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %g = transform.structured.generalize %all : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "linalg-fuse-elementwise-ops" to %f : (!op) -> !op
    transform.yield
  }

  // RECOMPUTED-NOT: linalg.square
  // RECOMPUTED: arith.mulf
  // RECOMPUTED-NEXT: arith.addf
  // RECOMPUTED: arith.mulf
  // RECOMPUTED-NEXT: arith.subf
  transform.named_sequence @recomputed(%root: !op) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %fused = transform.tinytile.fuse_elementwise %all : (!op) -> !op
    transform.yield
  }

  // ONLY-ONE: linalg.square
  // ONLY-ONE: linalg.generic
  // ONLY-ONE: linalg.sub
  transform.named_sequence @only_one(%root: !op) {
    %some = transform.structured.match ops{["linalg.square", "linalg.add"]} in %root : (!op) -> !op
    %fused = transform.tinytile.fuse_elementwise %some : (!op) -> !op
    transform.yield
  }

  // SIBLINGS: :2 = linalg.generic {{.*}} ins(%arg0 :
  // SIBLINGS: arith.mulf
  // SIBLINGS-NEXT: arith.addf
  // SIBLINGS-NEXT: arith.subf
  // SIBLINGS-NOT: linalg.generic
  transform.named_sequence @siblings(%root: !op) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %fused = transform.tinytile.fuse_elementwise %all {siblings} : (!op) -> !op
    transform.yield
  }

  // FLATTENED: linalg.square ins({{.*}} : tensor<?xf32>)
  transform.named_sequence @flattened(%root: !op) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %flat = transform.structured.flatten_elementwise %all : (!op) -> !op
    transform.yield
  }

  // NOT-STRUCTURED: error: only reshapes and structured ops on tensors can be fused
  transform.named_sequence @not_structured(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %fused = transform.tinytile.fuse_elementwise %f : (!op) -> !op
    transform.yield
  }
}
