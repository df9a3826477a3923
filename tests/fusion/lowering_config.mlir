// The two levels of a lowering_config: only producers of inputs enter the reduction loop, and each level applies once.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: scf.forall {{.*}} in (2, 2)
// CHECK:   linalg.fill
// CHECK:   scf.for %
// CHECK:     linalg.mul {{.*}} -> tensor<3x5xi32>
// CHECK:     linalg.matmul ins
// CHECK:     scf.yield
// CHECK:   linalg.sub
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !a, %b: !b, %bias: !c) -> !c {
    %one = arith.constant 1 : i32
    %wide = tensor.empty() : !a
    %twice = linalg.add ins(%a, %a : !a, !a) outs(%wide : !a) -> !a
    %square = linalg.mul ins(%twice, %twice : !a, !a) outs(%wide : !a) -> !a
    %empty = tensor.empty() : !c
    %start = linalg.fill ins(%one : i32) outs(%empty : !c) -> !c
    %product = linalg.matmul {lowering_config = {parallel = [3, 2], reduction = [0, 0, 5]}}
        ins(%square, %b : !a, !b) outs(%start : !c) -> !c
    %later = tensor.empty() : !c
    %result = linalg.sub ins(%product, %bias : !c, !c) outs(%later : !c) -> !c
    return %result : !c
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %outer = transform.apply_registered_pass "tinytile-tile-and-fuse" with options = {level = "parallel"} to %f : (!h) -> !h
    %inner = transform.apply_registered_pass "tinytile-tile-and-fuse" with options = {level = "reduction"} to %outer : (!h) -> !h
    transform.yield
  }
}
