!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Schedules any payload for this machine: contractions and convolutions in packed panels, attention in its
  // online form, and the rest in fused blocks that fit the cache; all in vectors, and shared among threads.
  transform.named_sequence @cpu(%module: !op {transform.consumed}) {
    transform.include @raise_loops failures(propagate) (%module) : (!op) -> ()
    transform.include @lower_to_linalg failures(propagate) (%module) : (!op) -> ()
    transform.tinytile.lower_custom_ops %module : !op
    transform.include @decompose failures(propagate) (%module) : (!op) -> ()
    transform.include @cleanup failures(propagate) (%module) : (!op) -> ()
    transform.include @flash_attention failures(propagate) (%module) : (!op) -> ()
    transform.include @fuse_elementwise failures(propagate) (%module) : (!op) -> ()
    transform.include @split_long_reductions failures(propagate) (%module) : (!op) -> ()
    transform.include @tile_products failures(propagate) (%module) : (!op) -> ()
    transform.include @tile_the_rest failures(propagate) (%module) : (!op) -> ()
    transform.include @vectorize failures(propagate) (%module) : (!op) -> ()
    %buffers = transform.include @bufferize_module failures(propagate) (%module) : (!op) -> !op
    // Bufferization makes structured ops of its own, for tensor.pad.
    transform.include @vectorize failures(propagate) (%buffers) : (!op) -> ()
    transform.include @prefetch failures(propagate) (%buffers) : (!op) -> ()
    transform.yield
  }

  // On buffers: while a block is passed over for the second time, fetches the next one.
  transform.named_sequence @prefetch(%scope: !op {transform.readonly}) {
    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %most = transform.tinytile.param.min affine_map<()[l2] -> (l2 floordiv 2)>(%l2) : !n
    %loops = transform.structured.match ops{["scf.forall"]} in %scope : (!op) -> !op
    transform.tinytile.prefetch_next_block %loops up_to %most : !op, !n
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
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      transform.include @split_long_reduction failures(suppress) (%op) : (!op) -> ()
    }
    transform.yield
  }

  transform.named_sequence private @split_long_reduction(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      %long = transform.param.constant 1048576 -> !n
      %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      transform.match.param.cmpi lt %parallel, %cores : !n
      transform.match.param.cmpi ge %depth, %long : !n
      %part = transform.include @split_k failures(propagate) (%root, %cores) : (!op, !n) -> !op
    }
    transform.yield
  }

  // Tiles each contraction and convolution into panels, with what initializes it and what follows it.
  transform.named_sequence @tile_products(%scope: !op {transform.readonly}) {
    %few = transform.tune.knob<"streamed_rows"> = 16 from options = [0, 4, 8, 16, 32] -> !n
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      transform.include @stream_columns failures(suppress) (%op, %few) : (!op, !n) -> ()
    }
    %left = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %left : !op {
    ^bb0(%op: !op):
      transform.include @tile_product failures(suppress) (%op, %few) : (!op, !n) -> ()
    }
    transform.yield
  }

  // A long reduction down the columns of a matrix that is read only a few times, as in vector times matrix,
  // is bound by memory. So it takes a few whole rows at a time, and packs nothing.
  transform.named_sequence private @stream_columns(%op: !op {transform.consumed}, %few: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      %zero = transform.param.constant 0 -> !n
      %long = transform.param.constant 64 -> !n
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      transform.match.param.cmpi gt %reuse, %zero : !n
      transform.match.param.cmpi le %reuse, %few : !n
      transform.match.param.cmpi gt %depth, %long : !n
      transform.match.param.cmpi gt %extent, %long : !n

      %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
      %step = transform.tune.knob<"streams"> = 16 from options = [4, 8, 16, 32] -> !n
      %lanes, %rows = transform.include @register_shape failures(propagate) (%root) : (!op) -> (!n, !n)
      // Each core gets a strip of the columns, but none is much narrower than a page.
      %strips = transform.tinytile.param.min affine_map<()[n, bytes, cores] -> ((n * bytes) floordiv 2048, cores)>(%extent, %bytes, %cores) : !n
      %width = transform.tinytile.param.min affine_map<()[n, strips, lanes, l1, bytes] -> (
          (n ceildiv (strips * lanes)) * lanes, (l1 ceildiv (4 * bytes * lanes)) * lanes)>(%extent, %strips, %lanes, %l1, %bytes) : !n
      %iterations = transform.tinytile.param.min affine_map<()[width, reuse] -> (width * reuse)>(%width, %reuse) : !n
      %strip = transform.include @tile_and_fuse failures(propagate) (%root, %width, %reuse, %iterations) : (!op, !n, !n, !n) -> !op
      %part = transform.include @tile_reduction failures(propagate) (%strip, %step) : (!op, !n) -> !op
    }
    transform.yield
  }

  // A panel is a few register tiles wide, and its reduction is cut so that its part of the shared input,
  // once packed, stays in the second cache for all its rows.
  transform.named_sequence private @tile_product(%op: !op {transform.consumed}, %few: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%product: !op):
      %zero = transform.param.constant 0 -> !n
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %product : (!op) -> (!n, !n, !n, !n, !n, !n)
      transform.match.param.cmpi ge %shared, %zero : !n
      transform.match.param.cmpi gt %reuse, %few : !n

      %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
      %panel_rows = transform.tune.knob<"panel_rows"> = 1024 from options = [128, 256, 512, 1024, 4096] -> !n
      %vectors = transform.tune.knob<"panel_vectors"> = 8 from options = [2, 4, 8, 16, 32] -> !n
      %share = transform.tune.knob<"panels_per_l2"> = 2 from options = [1, 2, 4, 8] -> !n
      %lanes, %rows = transform.include @register_shape failures(propagate) (%product) : (!op) -> (!n, !n)
      // With few rows the packing dominates, and longer runs of memory speed it up.
      %panel_width = transform.tinytile.param.min affine_map<()[vectors, vector_bytes, bytes, reuse] -> (
          ((vectors * vector_bytes) floordiv bytes) * 2, ((vectors * vector_bytes) floordiv bytes) * (1 + 128 floordiv reuse))>(
          %vectors, %vector_bytes, %bytes, %reuse) : !n
      // A row that is only half as wide again stays whole.
      %width = transform.tinytile.param.min affine_map<()[lanes, width, n] -> ((n ceildiv lanes) * lanes,
          (width ceildiv lanes) * lanes + (width * 3) floordiv (n * 2) * n)>(%lanes, %panel_width, %extent) : !n
      // There is a panel for each core, unless that would leave one too few rows to repay its packing.
      %iterations = transform.tinytile.param.min affine_map<()[width, rows, all, cores] -> (
          width * rows, all ceildiv cores + width * 128)>(%width, %panel_rows, %parallel, %cores) : !n
      %panel = transform.include @tile_and_fuse failures(propagate) (%product, %width, %rows, %iterations) : (!op, !n, !n, !n) -> !op
      %step = transform.tinytile.param.min affine_map<()[l2, share, bytes, width] -> (l2 floordiv (share * bytes * width))>(%l2, %share, %bytes, %width) : !n
      %part = transform.include @tile_reduction failures(propagate) (%panel, %step) : (!op, !n) -> !op
      %packed = transform.include @pack failures(propagate) (%part, %shared) : (!op, !n) -> !op
    }
    transform.yield
  }

  // Tiles what is still outside any loop into blocks that take their neighbours along. Stencils go first,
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
      transform.include @tile_block failures(suppress) (%op, %least_reuse) : (!op, !n) -> ()
    }
    transform.yield
  }

  transform.named_sequence private @tile_block(%op: !op {transform.consumed}, %least_reuse: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      %zero = transform.param.constant 0 -> !n
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      transform.match.param.cmpi ge %reuse, %least_reuse : !n
      %parent = transform.get_parent_op %root : (!op) -> !op
      transform.match.operation_name %parent ["func.func"] : !op

      %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
      // A chain that ends elementwise passes over its block several times, so the block stays in the first cache.
      // The blocks of a stencil overlap, so they are as large as the second allows.
      %per_l1 = transform.tune.knob<"blocks_per_l1"> = 8 from options = [1, 2, 4, 8, 16] -> !n
      %per_l2 = transform.tune.knob<"blocks_per_l2"> = 1 from options = [1, 2, 4, 8, 16] -> !n
      %iterations = transform.tinytile.param.min affine_map<()[l1, per_l1, l2, per_l2, bytes, depth] -> (
          l1 floordiv (per_l1 * bytes) + (depth - 1) * l2, l2 floordiv (per_l2 * bytes * depth))>(
          %l1, %per_l1, %l2, %per_l2, %bytes, %depth) : !n
      %rows = transform.tinytile.param.min affine_map<()[depth] -> (depth * depth, 4)>(%depth) : !n
      %block = transform.include @tile_and_fuse failures(propagate) (%root, %zero, %rows, %iterations) : (!op, !n, !n, !n) -> !op
    }
    transform.yield
  }
}
