// C = beta * C + A * B, as a C front end emits it. The schedules raise the loops, and go on from linalg.
//
//   tinytile-interp bench examples/gemm_loops.mlir
//   tinytile-interp bench examples/gemm_loops.mlir --entry=with_cblas --link=openblas
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  func.func @gemm(%a: memref<192x128xf32>, %b: memref<128x256xf32>, %c: memref<192x256xf32>) {
    %beta = arith.constant 0.5 : f32
    affine.for %i = 0 to 192 {
      affine.for %j = 0 to 256 {
        %old = affine.load %c[%i, %j] : memref<192x256xf32>
        %scaled = arith.mulf %old, %beta : f32
        %sum = affine.for %k = 0 to 128 iter_args(%partial = %scaled) -> f32 {
          %x = affine.load %a[%i, %k] : memref<192x128xf32>
          %y = affine.load %b[%k, %j] : memref<128x256xf32>
          %term = arith.mulf %x, %y : f32
          %next = arith.addf %partial, %term : f32
          affine.yield %next : f32
        }
        affine.store %sum, %c[%i, %j] : memref<192x256xf32>
      }
    }
    return
  }

  transform.named_sequence @__transform_main(%module: !op {transform.readonly}) {
    %raised = transform.tinytile.raise_loops %module {explain} : (!op) -> !op
    %scale, %matmul = transform.split_handle %raised : (!op) -> (!op, !op)
    %panel, %panels = transform.structured.tile_using_forall %matmul tile_sizes [0, 64] : (!op) -> (!op, !op)
    transform.include @vectorize failures(propagate) (%module) : (!op) -> ()
    transform.yield
  }

  transform.named_sequence @with_cblas(%module: !op {transform.readonly}) {
    %raised = transform.tinytile.raise_loops %module {explain} : (!op) -> !op
    %scale, %matmul = transform.split_handle %raised : (!op) -> (!op, !op)
    %call = transform.tinytile.to_cblas %matmul : (!op) -> !op
    transform.include @vectorize failures(propagate) (%module) : (!op) -> ()
    transform.yield
  }
}
