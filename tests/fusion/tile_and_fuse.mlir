// Producers and consumers join the loop, a value that is used twice is computed once, and nothing dead is left.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK-NOT: linalg.
// CHECK:     scf.forall {{.*}} -> (tensor<6x4xi32>)
// CHECK:       linalg.add {producer}
// CHECK-NOT:   linalg.add
// CHECK:       linalg.mul {producer}
// CHECK:       linalg.fill {producer}
// CHECK:       linalg.matmul
// CHECK:       linalg.sub {consumer}
// CHECK:     scf.forall.in_parallel
// CHECK-NOT: = linalg.
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !a, %b: !b, %bias: !c) -> !c {
    %one = arith.constant 1 : i32
    %wide = tensor.empty() : !a
    %twice = linalg.add ins(%a, %a : !a, !a) outs(%wide : !a) -> !a
    %square = linalg.mul ins(%twice, %twice : !a, !a) outs(%wide : !a) -> !a
    %empty = tensor.empty() : !c
    %start = linalg.fill ins(%one : i32) outs(%empty : !c) -> !c
    %product = linalg.matmul ins(%square, %b : !a, !b) outs(%start : !c) -> !c
    %later = tensor.empty() : !c
    %result = linalg.sub ins(%product, %bias : !c, !c) outs(%later : !c) -> !c
    return %result : !c
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiled, %producers, %consumers, %loop = transform.tinytile.tile_and_fuse %op tile_sizes [4, 2] {use_forall} : (!h) -> (!h, !h, !h, !h)
    transform.annotate %producers "producer" : !h
    transform.annotate %consumers "consumer" : !h
    transform.yield
  }
}
