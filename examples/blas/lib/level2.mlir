// Matrices with vectors.
!h = !transform.any_op
module attributes {transform.with_named_sequence, tinytile.imports = ["steps"]} {
  // y := alpha A x + beta y
  transform.named_sequence @gemv(%module: !h {transform.consumed}) -> !h {
    %sums = transform.collect_matching @is_row_reduction in %module : (!h) -> !h
    transform.tinytile.expect exactly 1 in %sums else "gemv is one reduction along the rows of a matrix" : !h
    transform.include @vector_reduction failures(propagate) (%sums) : (!h) -> ()
    %done = transform.include @to_buffers failures(propagate) (%module) : (!h) -> !h
    transform.yield %done : !h
  }
}
