!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Vectorizes every structured op in the scope, whatever its size, for this machine's registers.
  // An op that cannot be vectorized stays as it is.
  transform.named_sequence @vectorize(%scope: !op {transform.readonly}) {
    transform.tinytile.lower_custom_ops %scope : !op
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    // Consumers go first, so that a fill becomes their accumulators' first value and is never stored.
    %backwards = transform.tinytile.reverse %ops : !op
    transform.foreach %backwards : !op {
    ^bb0(%op: !op):
      transform.include @register_tile failures(suppress) (%op) : (!op) -> ()
    }
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    transform.yield
  }

  // Replaces one structured op by loops over a tile of registers.
  transform.named_sequence @register_tile(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%target: !op):
      %lanes, %rows = transform.include @register_shape failures(propagate) (%target) : (!op) -> (!n, !n)
      %sizes = transform.tinytile.sizes_by_role %target lanes %lanes rows %rows : !op -> !n
      transform.tinytile.vectorize_loops %target sizes *(%sizes) : !op, !n
    }
    transform.yield
  }

  // The lanes and the rows of the register tile for one structured op.
  transform.named_sequence @register_shape(%op: !op {transform.readonly}) -> (!n, !n) {
    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %bytes, %extent, %parallel, %depth, %shared = transform.tinytile.measure %op : (!op) -> (!n, !n, !n, !n, !n)
    %across = transform.tune.knob<"vectors_across"> = 4 from options = [1, 2, 3, 4, 6] -> !n
    %most_rows = transform.tune.knob<"most_rows"> = 12 from options = [2, 4, 6, 8, 12, 14] -> !n

    // With 16 registers there is room for half as many vectors side by side. The tiles along a row are made equally wide.
    %width = transform.tinytile.param.min affine_map<()[vector, element] -> (vector floordiv element)>(%vector_bytes, %bytes) : !n
    %most = transform.tinytile.param.min affine_map<()[across, registers] -> ((across * registers) ceildiv 32)>(%across, %registers) : !n
    %vectors = transform.tinytile.param.min affine_map<()[n, width, most] -> (n ceildiv ((n ceildiv (most * width)) * width))>(%extent, %width, %most) : !n

    // A product fills the registers with accumulators, but for one row of the shared input and a broadcast.
    // Any other reduction needs 8 to hide its latency, and an elementwise op 4 to hide its loop.
    %chains = transform.tinytile.param.min affine_map<()[depth] -> (depth * 4, 8)>(%depth) : !n
    %rows = transform.tinytile.param.min affine_map<()[registers, vectors, most, chains, shared] -> (
        (registers - vectors - 1) floordiv vectors, most, (chains + (shared + 1) * 32) floordiv vectors)>(
        %registers, %vectors, %most_rows, %chains, %shared) : !n
    %lanes = transform.tinytile.param.min affine_map<()[vectors, width] -> (vectors * width)>(%vectors, %width) : !n
    transform.yield %lanes, %rows : !n, !n
  }
}
