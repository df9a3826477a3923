// A dense layer, tiled and fused by a schedule with an include, a loop and a failure that it goes on from.
//
//   tinytile-interp --diff examples/dense_layer.mlir
//   tinytile-interp --trace=steps.html examples/dense_layer.mlir
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @layer(%x: tensor<128x256xf32>, %w: tensor<256x64xf32>, %bias: tensor<128x64xf32>) -> tensor<128x64xf32> {
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty() : tensor<128x64xf32>
    %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<128x64xf32>) -> tensor<128x64xf32>
    %product = linalg.matmul ins(%x, %w : tensor<128x256xf32>, tensor<256x64xf32>) outs(%init : tensor<128x64xf32>) -> tensor<128x64xf32>
    %sum = linalg.add ins(%product, %bias : tensor<128x64xf32>, tensor<128x64xf32>) outs(%empty : tensor<128x64xf32>) -> tensor<128x64xf32>
    return %sum : tensor<128x64xf32>
  }

  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %matmul = transform.include @tile_and_fuse failures(propagate) (%func) : (!h) -> !h
    %slice, %k = transform.structured.tile_using_for %matmul tile_sizes [0, 0, 8] : (!h) -> (!h, !h)
    transform.include @peel failures(suppress) (%k) : (!h) -> ()
    transform.apply_patterns to %func {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !h
    transform.yield
  }

  transform.named_sequence @tile_and_fuse(%scope: !h {transform.readonly}) -> !h {
    %add = transform.structured.match ops{["linalg.add"]} in %scope : (!h) -> !h
    %producers = transform.structured.match ops{["linalg.fill", "linalg.matmul"]} in %scope : (!h) -> !h
    %fill, %matmul = transform.split_handle %producers : (!h) -> (!h, !h)
    %tile, %grid = transform.structured.tile_using_forall %add tile_sizes [32, 16] : (!h) -> (!h, !h)
    %fused, %grid1 = transform.structured.fuse_into_containing_op %matmul into %grid : (!h, !h) -> (!h, !h)
    %zeroed, %grid2 = transform.structured.fuse_into_containing_op %fill into %grid1 : (!h, !h) -> (!h, !h)
    transform.yield %fused : !h
  }

  // Peeling fails, silenceably, on a loop whose step divides its range.
  transform.named_sequence @peel(%loops: !h {transform.consumed}) {
    transform.foreach %loops : !h {
    ^bb0(%loop: !h):
      %for = transform.cast %loop : !h to !transform.op<"scf.for">
      %whole, %rest = transform.loop.peel %for {fail_if_already_divisible = true} : (!transform.op<"scf.for">) -> (!h, !h)
    }
    transform.yield
  }
}
