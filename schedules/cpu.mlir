!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Schedules any payload for this machine: contractions and convolutions in packed panels, attention in its
  // online form, and the rest in fused blocks that fit the cache; all in vectors, and shared among threads.
  // Where a failure is suppressed, an op that a step cannot handle stays as it is, to be run by plain loops.
  transform.named_sequence @cpu(%module: !op {transform.consumed}) {
    transform.include @raise_loops failures(propagate) (%module) : (!op) -> ()
    transform.include @lower_to_linalg failures(propagate) (%module) : (!op) -> ()
    transform.tinytile.lower_custom_ops %module : !op
    transform.include @decompose failures(propagate) (%module) : (!op) -> ()
    transform.include @cleanup failures(propagate) (%module) : (!op) -> ()
    transform.include @choose_layouts failures(propagate) (%module) : (!op) -> ()
    transform.include @connect_layers failures(propagate) (%module) : (!op) -> ()
    transform.include @flash_attention failures(propagate) (%module) : (!op) -> ()
    transform.include @fuse_elementwise failures(propagate) (%module) : (!op) -> ()
    %few = transform.include @few_rows failures(propagate) () : () -> !n
    transform.include @prepare_operands failures(propagate) (%module, %few) : (!op, !n) -> ()
    transform.include @split_long_reductions failures(propagate) (%module) : (!op) -> ()
    transform.include @tile_products failures(propagate) (%module) : (!op) -> ()
    transform.include @tile_the_rest failures(propagate) (%module) : (!op) -> ()
    transform.include @cleanup failures(propagate) (%module) : (!op) -> ()
    transform.include @pad_in_place failures(propagate) (%module) : (!op) -> ()
    transform.include @vectorize failures(propagate) (%module) : (!op) -> ()
    %buffers = transform.include @bufferize_module failures(propagate) (%module) : (!op) -> !op
    // Bufferization makes structured ops of its own, for tensor.pad.
    transform.include @vectorize failures(propagate) (%buffers) : (!op) -> ()
    transform.include @prefetch failures(propagate) (%buffers) : (!op) -> ()
    transform.yield
  }

  // After bufferization, prefetches the next block during a second pass over a block, and the next panel of weights during a product.
  transform.named_sequence @prefetch(%scope: !op {transform.readonly}) {
    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %most = transform.tinytile.compute %l2 floordiv 2 : !n
    %loops = transform.structured.match ops{["scf.forall"]} in %scope : (!op) -> !op
    transform.tinytile.prefetch_next_block %loops up_to %most : !op, !n
    transform.tinytile.prefetch_next_panel %loops least_bytes %l2 : !op, !n
    transform.yield
  }

  // Rewrites each softmax(scores) * values so that the scores only ever exist one block at a time.
  transform.named_sequence @flash_attention(%scope: !op {transform.readonly}) {
    %queries = transform.tune.knob<"query_block"> = 192 from options = [48, 96, 192, 384] -> !n
    %keys = transform.tune.knob<"key_block"> = 256 from options = [64, 128, 256, 512] -> !n
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      transform.sequence %op : !op failures(suppress) {
      ^bb0(%candidate: !op):
        %loop = transform.tinytile.online_softmax %candidate blocks [%queries, %keys] : (!op, !n, !n) -> !op
      }
    }
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    transform.yield
  }

  // Merges chains of elementwise ops, broadcasts and transposes into single ops.
  transform.named_sequence @fuse_elementwise(%scope: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    %left = transform.tinytile.fuse_elementwise %ops {cheap_only} : (!op) -> !op
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    transform.yield
  }

  // Shares among the cores each long reduction that has fewer results than there are cores.
  transform.named_sequence private @split_long_reductions(%scope: !op {transform.readonly}) {
    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      %parallel, %depth = transform.tinytile.query %op ["parallel", "reduction"] : !op -> !n, !n
      transform.tinytile.if %parallel < %cores and %depth >= 1048576 {
        %part = transform.include @split_k failures(suppress) (%op, %cores) : (!op, !n) -> !op
      }
    }
    transform.yield
  }

  // A product of at most so many rows is bound by memory, and does not repay packing.
  transform.named_sequence private @few_rows() -> !n {
    %few = transform.tune.knob<"streamed_rows"> = 16 from options = [0, 4, 8, 16, 32] -> !n
    transform.yield %few : !n
  }

  // Tiles each contraction and convolution into panels, and fuses its fill and its consumers into them.
  transform.named_sequence @tile_products(%scope: !op {transform.readonly}) {
    %few = transform.include @few_rows failures(propagate) () : () -> !n
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      %reuse, %depth, %extent, %product, %contiguous = transform.tinytile.query %op
          ["reuse", "reduction", "lanes", "product", "contiguous"] : !op -> !n, !n, !n, !n, !n
      transform.tinytile.if %product and (%reuse > %few or not(%contiguous)) {
        transform.include @tile_product failures(suppress) (%op) : (!op) -> ()
      } else {
        transform.tinytile.if %reuse > 0 and %reuse <= %few and %depth > 64 and %extent > 64 {
          transform.include @stream_columns failures(suppress) (%op) : (!op) -> ()
        }
      }
    }
    transform.yield
  }

  // A long reduction down the columns of a matrix that is read only a few times, as in vector times matrix,
  // is bound by memory. So it takes a few whole rows at a time, and packs nothing.
  transform.named_sequence private @stream_columns(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      %bytes, %extent, %reuse = transform.tinytile.query %root ["element_bytes", "lanes", "reuse"] : !op -> !n, !n, !n
      %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
      %step = transform.tune.knob<"streams"> = 16 from options = [4, 8, 16, 32] -> !n
      %lanes, %rows = transform.include @register_shape failures(propagate) (%root) : (!op) -> (!n, !n)
      // Each core gets a strip of the columns, but none is much narrower than a page, or takes over a quarter of L1.
      %strips = transform.tinytile.compute max(min(%extent * %bytes floordiv 2048, %cores), 1) : !n
      %width = transform.tinytile.compute min(%extent ceildiv %strips, %l1 ceildiv (4 * %bytes)) ceildiv %lanes * %lanes : !n
      %iterations = transform.tinytile.compute %width * %reuse : !n
      %strip = transform.include @tile_and_fuse failures(propagate) (%root, %width, %reuse, %iterations) : (!op, !n, !n, !n) -> !op
      %part = transform.include @tile_reduction failures(propagate) (%strip, %step) : (!op, !n) -> !op
    }
    transform.yield
  }

  // A panel is a few register tiles wide, and its reduction is cut so that its part of the shared input,
  // once packed, stays in the second cache for all its rows.
  transform.named_sequence private @tile_product(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%product: !op):
      %bytes, %extent, %parallel, %reuse = transform.tinytile.query %product
          ["element_bytes", "lanes", "parallel", "reuse"] : !op -> !n, !n, !n, !n
      %shared_bytes, %constant, %decoded = transform.tinytile.query %product
          ["shared_bytes", "shared_constant", "shared_decoded"] : !op -> !n, !n, !n
      %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
      %panel_rows = transform.tune.knob<"panel_rows"> = 1024 from options = [128, 256, 512, 1024, 4096] -> !n
      %vectors = transform.tune.knob<"panel_vectors"> = 8 from options = [2, 4, 8, 16, 32] -> !n
      %share = transform.tune.knob<"panels_per_l2"> = 2 from options = [1, 2, 4, 8] -> !n
      %lanes, %rows = transform.include @register_shape failures(propagate) (%product) : (!op) -> (!n, !n)
      %contiguous = transform.tinytile.query %product ["contiguous"] : !op -> !n
      // A panel is read fastest if it is one register tile wide. But copying one out of long rows wants longer runs
      // of memory, and most of all if there are few rows to repay it.
      %run = transform.tinytile.compute %vectors * %vector_bytes floordiv %bytes : !n
      %wanted = transform.tinytile.compute max(select(%constant or not(%contiguous), %run floordiv 4, select(%reuse <= 128, 2, 1) * %run), 1) : !n
      // A row that is only half as wide again stays whole.
      %width = transform.tinytile.compute select(2 * %extent <= 3 * %wanted, %extent, %wanted) ceildiv %lanes * %lanes : !n
      // There is a panel for each core, unless that would leave one too few rows to repay its packing.
      // An input that is decoded for each panel has one for all rows, so that it never exists whole.
      %iterations = transform.tinytile.compute select(%decoded, %width * %reuse,
          min(%width * %panel_rows, %parallel ceildiv %cores + %width * 128)) : !n
      %panel = transform.include @tile_and_fuse failures(propagate) (%product, %width, %rows, %iterations) : (!op, !n, !n, !n) -> !op
      // A constant needs no room for the copy's source.
      %step = transform.tinytile.compute max(select(%constant, 2, 1) * %l2 floordiv (%share * %shared_bytes * %width), 1) : !n
      transform.tinytile.if %constant {
        %packed = transform.tinytile.pack_constant %panel : (!op) -> !op
        %part = transform.include @tile_reduction failures(propagate) (%packed, %step) : (!op, !n) -> !op
      } else {
        %part = transform.include @tile_reduction failures(propagate) (%panel, %step) : (!op, !n) -> !op
        %packed = transform.tinytile.pack_shared %part : (!op) -> !op
      }
    }
    transform.yield
  }

  // Tiles the ops that are still outside any loop into blocks, and fuses their producers and consumers. Stencils go first,
  // since they need the largest blocks.
  transform.named_sequence @tile_the_rest(%scope: !op {transform.readonly}) {
    %stencils = transform.param.constant 1 -> !n
    transform.include @tile_blocks failures(propagate) (%scope, %stencils) : (!op, !n) -> ()
    %any = transform.param.constant 0 -> !n
    transform.include @tile_blocks failures(propagate) (%scope, %any) : (!op, !n) -> ()
    transform.yield
  }

  transform.named_sequence private @tile_blocks(%scope: !op {transform.readonly}, %least_reuse: !n {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    %consumers_first = transform.tinytile.reverse %ops : !op
    transform.foreach %consumers_first : !op {
    ^bb0(%op: !op):
      %outermost, %reuse = transform.tinytile.query %op ["outermost", "reuse"] : !op -> !n, !n
      transform.tinytile.if %outermost and %reuse >= %least_reuse {
        transform.include @tile_block failures(suppress) (%op) : (!op) -> ()
      }
    }
    transform.yield
  }

  transform.named_sequence private @tile_block(%op: !op {transform.consumed}) {
    %bytes, %depth = transform.tinytile.query %op ["element_bytes", "reduction"] : !op -> !n, !n
    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    // A chain that ends elementwise passes over its block several times, so the block stays in the first cache.
    // The blocks of a stencil overlap, so they are as large as the second allows.
    %per_l1 = transform.tune.knob<"blocks_per_l1"> = 8 from options = [1, 2, 4, 8, 16] -> !n
    %per_l2 = transform.tune.knob<"blocks_per_l2"> = 1 from options = [1, 2, 4, 8, 16] -> !n
    %iterations = transform.tinytile.compute max(select(%depth > 1,
        %l2 floordiv (%per_l2 * %bytes * %depth), %l1 floordiv (%per_l1 * %bytes)), 1) : !n
    %rows = transform.tinytile.compute select(%depth > 1, 4, 1) : !n
    %whole_rows = transform.param.constant 0 -> !n
    %block = transform.include @tile_and_fuse failures(propagate) (%op, %whole_rows, %rows, %iterations) : (!op, !n, !n, !n) -> !op
    transform.yield
  }
}
