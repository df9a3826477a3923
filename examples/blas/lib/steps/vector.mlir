// Actions that turn one op into loops over vectors.
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // The elements of an op's widest type that fill some of the target's vector registers.
  transform.named_sequence @lanes(%op: !h {transform.readonly}, %vectors: !n {transform.readonly}) -> !n {
    %register_bytes, %machine:5 = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %element_bytes, %measures:5 = transform.tinytile.measure %op : (!h) -> (!n, !n, !n, !n, !n, !n)
    %lanes = transform.tinytile.param.min affine_map<()[vectors, register, element] -> (vectors * (register floordiv element))>(
        %vectors, %register_bytes, %element_bytes) : !n
    transform.yield %lanes : !n
  }

  // Runs an op in tiles of %rows by %vectors registers, along whichever loop is contiguous.
  transform.named_sequence @in_registers(%op: !h {transform.consumed}, %rows: !n {transform.readonly},
      %vectors: !n {transform.readonly}) {
    %lanes = transform.include @lanes failures(propagate) (%op, %vectors) : (!h, !n) -> !n
    %sizes = transform.tinytile.sizes_by_role %op lanes %lanes rows %rows : !h -> !n
    transform.tinytile.vectorize_loops %op sizes *(%sizes) : !h, !n
    transform.yield
  }

  // For @is_map: a few vectors of one row at a time.
  transform.named_sequence @vector_map(%op: !h {transform.consumed}) {
    %rows = transform.param.constant 1 -> !n
    %vectors = transform.tune.knob<"map_vectors"> = 4 from options = [1, 2, 4] -> !n
    transform.include @in_registers failures(propagate) (%op, %rows, %vectors) : (!h, !n, !n) -> ()
    transform.yield
  }

  // For @is_row_reduction: several partial sums for each row, to hide the latency of an addition.
  transform.named_sequence @vector_reduction(%op: !h {transform.consumed}) {
    %rows = transform.tune.knob<"sum_rows"> = 4 from options = [1, 2, 4] -> !n
    %vectors = transform.tune.knob<"sum_vectors"> = 2 from options = [1, 2, 4] -> !n
    transform.include @in_registers failures(propagate) (%op, %rows, %vectors) : (!h, !n, !n) -> ()
    transform.yield
  }
}
