!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Vectorizes every structured op in the scope, whatever its size, for this machine's registers.
  // An op that cannot be vectorized stays as it is.
  transform.named_sequence @vectorize(%scope: !op {transform.readonly}) {
    transform.tinytile.lower_custom_ops %scope : !op
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    // Reductions go first, since they take their neighbours along; and consumers before their producers.
    %all = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    %last_first = transform.tinytile.reverse %all : !op
    transform.foreach %last_first : !op {
    ^bb0(%op: !op):
      %depth, %search = transform.tinytile.query %op ["reduction", "search"] : !op -> !n, !n
      // In a short search, most blocks would hold a new record.
      transform.tinytile.if %search and %depth >= 256 {
        %block = transform.tinytile.compute select(%depth >= 4096, 64, 16) : !n
        transform.sequence %op : !op failures(suppress) {
        ^bb0(%long: !op):
          transform.tinytile.vectorize_search %long block %block : !op, !n
        }
      } else {
        transform.tinytile.if %depth > 1 {
          transform.include @register_tile failures(suppress) (%op) : (!op) -> ()
        }
      }
    }
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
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
      // Computing an element of a stencil's input again, in up to so many ops, costs less than storing and loading it.
      transform.tinytile.vectorize_loops %target sizes *(%sizes) {most_repeated = 12} : !op, !n
    }
    transform.yield
  }

  // Returns the width in lanes and the number of rows of the register tile for one structured op.
  transform.named_sequence @register_shape(%op: !op {transform.readonly}) -> (!n, !n) {
    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %across = transform.tune.knob<"vectors_across"> = 4 from options = [1, 2, 3, 4, 6] -> !n
    %most_rows = transform.tune.knob<"most_rows"> = 12 from options = [2, 4, 6, 8, 12, 14] -> !n
    %lanes, %rows = transform.tinytile.fit_registers %op (%vector_bytes, %registers, %across, %most_rows) : (!op, !n, !n, !n, !n) -> (!n, !n)
    transform.yield %lanes, %rows : !n, !n
  }
}
