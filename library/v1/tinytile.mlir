!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // The TinyTile pipeline, for payloads that say how they are to be tiled: it runs each function's
  // transform_tiling_spec, then both levels of each op's lowering_config, and finishes the tiles in vectors.
  transform.named_sequence @tinytile(%module: !op {transform.consumed}) {
    transform.tinytile.apply_tiling_spec %module : !op
    %parallel = transform.apply_registered_pass "tinytile-tile-and-fuse" with options = {"level" = "parallel"} to %module : (!op) -> !op
    transform.include @cleanup failures(propagate) (%parallel) : (!op) -> ()
    %tiled = transform.apply_registered_pass "tinytile-tile-and-fuse" with options = {"level" = "reduction"} to %parallel : (!op) -> !op
    transform.include @decompose failures(propagate) (%tiled) : (!op) -> ()
    transform.include @vectorize_tiles failures(propagate) (%tiled) : (!op) -> ()
    transform.include @hoist failures(propagate) (%tiled) : (!op) -> ()
    transform.include @bufferize failures(propagate) (%tiled) : (!op) -> ()
    transform.yield
  }

  // Makes each small static op one vector, so that no loop hides its accumulator from @hoist; then vectorizes the others.
  transform.named_sequence @vectorize_tiles(%scope: !op {transform.readonly}) {
    transform.tinytile.lower_custom_ops %scope : !op
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      transform.include @vectorize_whole failures(suppress) (%op) : (!op) -> ()
    }
    transform.include @vectorize failures(propagate) (%scope) : (!op) -> ()
    transform.yield
  }

  transform.named_sequence private @vectorize_whole(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%tile: !op):
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %tile : (!op) -> (!n, !n, !n, !n, !n, !n)
      %most = transform.param.constant 1024 -> !n
      transform.match.param.cmpi le %parallel, %most : !n
      %extents = transform.match.structured %tile : (!op) -> !n {
      ^bb0(%structured: !op):
        %all = transform.match.structured.dim %structured[all] : (!op) -> !n
        transform.match.structured.yield %all : !n
      }
      transform.tinytile.vectorize_loops %tile sizes *(%extents) : !op, !n
    }
    transform.yield
  }
}
