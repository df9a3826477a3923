// Each pipeline, down to the LLVM dialect.
!h = !transform.any_op
module attributes {transform.with_named_sequence, tinytile.imports = ["level1.mlir", "level2.mlir", "level3.mlir", "rows.mlir", "steps"]} {
  transform.named_sequence @axpy_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @axpy failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @dot_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @dot failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @gemv_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @gemv failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @gemm_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @gemm failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @batched_gemm_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @batched_gemm failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @syrk_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @syrk failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @stencil_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @stencil failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }

  transform.named_sequence @layer_norm_llvm(%module: !h {transform.consumed}) {
    %buffers = transform.include @layer_norm failures(propagate) (%module) : (!h) -> !h
    transform.include @to_llvm failures(propagate) (%buffers) : (!h) -> ()
    transform.yield
  }
}
