// Kernels that go through a matrix in strips of rows.
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence, tinytile.imports = ["steps"]} {
  // One sweep of a two-dimensional stencil.
  transform.named_sequence @stencil(%module: !h {transform.consumed}) -> !h {
    %rows = transform.tune.knob<"stencil_rows"> = 32 from options = [8, 32, 128] -> !n
    %done = transform.include @in_strips failures(propagate) (%module, %rows) : (!h, !n) -> !h
    transform.yield %done : !h
  }

  // Layer norm, with all three passes over a few rows at a time, so that those stay in L1.
  transform.named_sequence @layer_norm(%module: !h {transform.consumed}) -> !h {
    %rows = transform.tune.knob<"norm_rows"> = 4 from options = [2, 4, 8] -> !n
    %done = transform.include @in_strips failures(propagate) (%module, %rows) : (!h, !n) -> !h
    transform.yield %done : !h
  }

  // Shares strips of the last map among threads, and computes in each strip what it needs.
  transform.named_sequence private @in_strips(%module: !h {transform.consumed}, %rows: !n {transform.readonly}) -> !h {
    %maps = transform.collect_matching @is_map in %module : (!h) -> !h
    transform.tinytile.expect some in %maps else "the kernel must end in an elementwise op" : !h
    %last_first = transform.tinytile.reverse %maps : !h
    %last, %earlier = transform.split_handle %last_first {overflow_result = 1, fail_on_payload_too_small = false} : (!h) -> (!h, !h)
    %strip, %threads = transform.structured.fuse %last tile_sizes [%rows] {use_forall} : (!h, !n) -> (!h, !h)
    %done = transform.include @to_buffers failures(propagate) (%module) : (!h) -> !h
    transform.yield %done : !h
  }
}
