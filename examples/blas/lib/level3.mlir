// Matrices with matrices.
!h = !transform.any_op
module attributes {transform.with_named_sequence, tinytile.imports = ["steps"]} {
  // C := A B + C, for each product in the module.
  transform.named_sequence @gemm(%module: !h {transform.consumed}) -> !h {
    %products = transform.collect_matching @is_gemm in %module : (!h) -> !h
    transform.tinytile.expect some in %products else "gemm needs a product of two matrices" : !h
    transform.foreach %products : !h {
    ^bb0(%product: !h):
      transform.include @goto_gemm failures(propagate) (%product) : (!h) -> ()
    }
    %done = transform.include @to_buffers failures(propagate) (%module) : (!h) -> !h
    transform.yield %done : !h
  }

  // C[i] := A[i] B[i] + C[i], with the batch shared among threads.
  transform.named_sequence @batched_gemm(%module: !h {transform.consumed}) -> !h {
    %batches = transform.structured.match ops{["linalg.batch_matmul"]} in %module : (!h) -> !h
    transform.tinytile.expect some in %batches else "batched_gemm needs a linalg.batch_matmul" : !h
    %one, %threads = transform.structured.tile_using_forall %batches tile_sizes [1] : (!h) -> (!h, !h)
    %generic = transform.structured.generalize %one : (!h) -> !h
    transform.apply_patterns to %threads {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
    } : !h
    %done = transform.include @gemm failures(propagate) (%module) {tinytile.site = "batched"} : (!h) -> !h
    transform.yield %done : !h
  }

  // C := A A^T + C, for all of C. Packing does the transposition, so the steps are those of gemm, with knobs of their own.
  transform.named_sequence @syrk(%module: !h {transform.consumed}) -> !h {
    %done = transform.include @gemm failures(propagate) (%module) {tinytile.site = "syrk"} : (!h) -> !h
    transform.yield %done : !h
  }
}
