// How every pipeline ends.
!h = !transform.any_op
module attributes {transform.with_named_sequence, tinytile.imports = ["match.mlir", "vector.mlir"]} {
  // Vectorizes the reductions and maps that are left, and turns tensors into buffers. Returns the module.
  transform.named_sequence @to_buffers(%module: !h {transform.consumed}) -> !h {
    transform.include @cleanup failures(propagate) (%module) : (!h) -> ()
    %summed = transform.foreach_match in %module @is_row_reduction -> @vector_reduction : (!h) -> !h
    %mapped = transform.foreach_match in %summed @is_map -> @vector_map : (!h) -> !h
    transform.include @hoist failures(propagate) (%mapped) : (!h) -> ()
    %buffers = transform.include @bufferize_module failures(propagate) (%mapped) : (!h) -> !h
    transform.yield %buffers : !h
  }

  // Takes what a pipeline returns down to the LLVM dialect.
  transform.named_sequence @to_llvm(%module: !h {transform.consumed}) {
    transform.tinytile.expect none of ["tensor.*"] in %module else "run one of the pipelines first" : !h
    transform.include @lower_to_llvm failures(propagate) (%module) : (!h) -> ()
    transform.yield
  }
}
