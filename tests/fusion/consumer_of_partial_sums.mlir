// Inside a reduction loop, a consumer would see sums that are not finished.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op
!a = tensor<6x10xi32>
!b = tensor<10x4xi32>
!c = tensor<6x4xi32>

// CHECK: error: {{.*}}every iteration of loop 1 takes the same slice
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
    %consumer = transform.structured.match ops{["linalg.sub"]} in %root : (!h) -> !h
    %tiled, %loops:2 = transform.structured.tile_using_for %op tile_sizes [4, 0, 5] : (!h) -> (!h, !h, !h)
    %fused, %loop = transform.tinytile.fuse_consumer %consumer into %loops#0 : (!h, !h) -> (!h, !h)
    transform.yield
  }
}
