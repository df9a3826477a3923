// Vectors with vectors.
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence, tinytile.imports = ["steps"]} {
  // y := alpha x + y
  transform.named_sequence @axpy(%module: !h {transform.consumed}) -> !h {
    %maps = transform.collect_matching @is_map in %module : (!h) -> !h
    transform.tinytile.expect exactly 1 in %maps else "axpy is one elementwise op" : !h
    transform.include @vector_map failures(propagate) (%maps) : (!h) -> ()
    %done = transform.include @to_buffers failures(propagate) (%module) : (!h) -> !h
    transform.yield %done : !h
  }

  // x . y
  transform.named_sequence @dot(%module: !h {transform.consumed}) -> !h {
    %sums = transform.collect_matching @is_row_reduction in %module : (!h) -> !h
    transform.tinytile.expect exactly 1 in %sums else "dot is one reduction" : !h
    // With one row, only more vectors give more partial sums.
    %rows = transform.param.constant 1 -> !n
    %vectors = transform.tune.knob<"dot_vectors"> = 8 from options = [2, 4, 8] -> !n
    transform.include @in_registers failures(propagate) (%sums, %rows, %vectors) : (!h, !n, !n) -> ()
    %done = transform.include @to_buffers failures(propagate) (%module) : (!h) -> !h
    transform.yield %done : !h
  }
}
