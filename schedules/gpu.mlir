!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Schedules any payload for a GPU, one kernel for each group of fused ops: contractions and convolutions in block tiles
  // that go through workgroup memory to register tiles, reductions with the block sharing each row, and the rest with
  // neighbouring threads on neighbouring elements. What no kernel can hold stays on the host.
  transform.named_sequence @gpu(%module: !op {transform.consumed}) {
    transform.include @raise_loops failures(propagate) (%module) : (!op) -> ()
    transform.include @lower_to_linalg failures(propagate) (%module) : (!op) -> ()
    transform.tinytile.lower_custom_ops %module : !op
    transform.include @decompose failures(propagate) (%module) : (!op) -> ()
    transform.include @cleanup failures(propagate) (%module) : (!op) -> ()
    transform.include @fuse_elementwise failures(propagate) (%module) : (!op) -> ()
    // Fusing gives a block buffers as long as the op's reduction, and a kernel can have none of unbounded size.
    %unbounded = transform.param.constant 2147483647 -> !n
    transform.include @gpu_tile_to_blocks failures(propagate) (%module, %unbounded) : (!op, !n) -> ()
    transform.include @cleanup failures(propagate) (%module) : (!op) -> ()
    transform.bufferization.eliminate_empty_tensors %module : !op
    %buffers = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %module
        {bufferize_function_boundaries = true, allow_return_allocs_from_loops = true, memcpy_op = "linalg.copy"} : (!op) -> !op
    transform.include @cleanup failures(propagate) (%buffers) : (!op) -> ()
    // Nothing fuses on buffers. What is left, and what bufferization made for pads and copies, is tiled alone.
    // No cleanup comes between this and the launches, since it would dissolve a loop of one block.
    %any = transform.param.constant 9223372036854775807 -> !n
    transform.include @gpu_tile_to_blocks failures(propagate) (%buffers, %any) : (!op, !n) -> ()
    transform.include @gpu_tile_to_threads failures(propagate) (%buffers) : (!op) -> ()
    transform.include @gpu_launch failures(propagate) (%buffers) : (!op) -> ()
    transform.yield
  }

  // Tiles over GPU blocks each structured op that is in no scf.forall and reduces fewer than %terms terms, and fuses the
  // producers and consumers that need no recomputation. Products choose their tiles first, then row reductions, then the rest.
  transform.named_sequence @gpu_tile_to_blocks(%scope: !op {transform.readonly}, %terms: !n {transform.readonly}) {
    %all = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %all : !op {
    ^bb0(%op: !op):
      transform.include @gpu_block_of_product failures(suppress) (%op, %terms) : (!op, !n) -> ()
    }
    %long = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %long : !op {
    ^bb0(%op: !op):
      transform.include @gpu_block_of_terms failures(suppress) (%op, %terms) : (!op, !n) -> ()
    }
    %others = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %others : !op {
    ^bb0(%op: !op):
      transform.include @gpu_block_of_rows failures(suppress) (%op, %terms) : (!op, !n) -> ()
    }
    %rest = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    %consumers_first = transform.tinytile.reverse %rest : !op
    transform.foreach %consumers_first : !op {
    ^bb0(%op: !op):
      transform.include @gpu_block_of_elements failures(suppress) (%op, %terms) : (!op, !n) -> ()
    }
    transform.yield
  }

  // A block of a product computes a rectangle of results.
  transform.named_sequence private @gpu_block_of_product(%op: !op {transform.consumed}, %terms: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      transform.include @gpu_awaits_block failures(propagate) (%root, %terms) : (!op, !n) -> ()
      transform.include @gpu_is_product failures(propagate) (%root) : (!op) -> ()
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      %rows = transform.tune.knob<"block_rows"> = 64 from options = [16, 32, 64, 128] -> !n
      %columns = transform.tune.knob<"block_columns"> = 64 from options = [16, 32, 64, 128] -> !n
      %results = transform.tinytile.param.min affine_map<()[rows, columns, n] -> (rows * columns, rows * n)>(%rows, %columns, %extent) : !n
      %tile = transform.include @tile_and_fuse failures(propagate) (%root, %columns, %rows, %results) : (!op, !n, !n, !n) -> !op
    }
    transform.yield
  }

  // A very long reduction with too few results to fill the device is cut into parts, one for each block.
  transform.named_sequence private @gpu_block_of_terms(%op: !op {transform.consumed}, %terms: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      transform.include @gpu_awaits_block failures(propagate) (%root, %terms) : (!op, !n) -> ()
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      %parts = transform.param.constant 64 -> !n
      %long = transform.param.constant 65536 -> !n
      transform.match.param.cmpi lt %parallel, %parts : !n
      transform.match.param.cmpi ge %depth, %long : !n
      %part = transform.include @split_k failures(propagate) (%root, %parts) : (!op, !n) -> !op
    }
    transform.yield
  }

  // A reduction along contiguous rows gets a block for each row, whose threads then share its terms.
  transform.named_sequence private @gpu_block_of_rows(%op: !op {transform.consumed}, %terms: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      transform.include @gpu_awaits_block failures(propagate) (%root, %terms) : (!op, !n) -> ()
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      %zero = transform.param.constant 0 -> !n
      %one = transform.param.constant 1 -> !n
      %long = transform.tune.knob<"shared_row"> = 64 from options = [32, 64, 256, 1024] -> !n
      transform.match.param.cmpi eq %reuse, %zero : !n
      transform.match.param.cmpi ge %depth, %long : !n
      %row = transform.include @tile_and_fuse failures(propagate) (%root, %zero, %one, %one) : (!op, !n, !n, !n) -> !op
    }
    transform.yield
  }

  // Any other op gives each thread a few elements, or one if that takes many terms.
  transform.named_sequence private @gpu_block_of_elements(%op: !op {transform.consumed}, %terms: !n {transform.readonly}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      transform.include @gpu_awaits_block failures(propagate) (%root, %terms) : (!op, !n) -> ()
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      %one = transform.param.constant 1 -> !n
      %threads = transform.include @gpu_threads failures(propagate) () : () -> !n
      %each = transform.tune.knob<"thread_elements"> = 4 from options = [1, 2, 4, 8] -> !n
      %elements = transform.tinytile.param.min affine_map<()[threads, each, depth] -> (threads * (each ceildiv depth))>(
          %threads, %each, %depth) : !n
      %tile = transform.include @tile_and_fuse failures(propagate) (%root, %threads, %one, %elements) : (!op, !n, !n, !n) -> !op
    }
    transform.yield
  }

  // After bufferization, tiles the reduction of each product in a GPU block, stages its inputs in workgroup memory,
  // and gives each thread a register tile of the results.
  transform.named_sequence @gpu_tile_to_threads(%scope: !op {transform.readonly}) {
    %whole = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %whole : !op {
    ^bb0(%op: !op):
      transform.include @gpu_stage failures(suppress) (%op) : (!op) -> ()
    }
    %staged = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %staged : !op {
    ^bb0(%op: !op):
      transform.include @gpu_register_tile failures(suppress) (%op) : (!op) -> ()
    }
    transform.yield
  }

  transform.named_sequence private @gpu_stage(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      transform.include @gpu_is_product failures(propagate) (%root) : (!op) -> ()
      %block = transform.get_parent_op %root {op_name = "scf.forall"} : (!op) -> !op
      transform.include @gpu_is_on_host failures(propagate) (%block) : (!op) -> ()
      %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
      %step = transform.tune.knob<"staged_terms"> = 16 from options = [8, 16, 32] -> !n
      %most = transform.param.constant 16384 -> !n
      transform.match.param.cmpi gt %depth, %step : !n
      transform.match.param.cmpi le %parallel, %most : !n
      %part = transform.include @tile_reduction failures(propagate) (%root, %step) : (!op, !n) -> !op
      %copies = transform.structured.promote %part {operands_to_promote = [0, 1], mapping = [#gpu.memory_space<workgroup>]} : (!op) -> !op
    }
    transform.yield
  }

  transform.named_sequence private @gpu_register_tile(%op: !op {transform.consumed}) {
    transform.sequence %op : !op failures(propagate) {
    ^bb0(%root: !op):
      transform.include @gpu_is_product failures(propagate) (%root) : (!op) -> ()
      %block = transform.get_parent_op %root {op_name = "scf.forall"} : (!op) -> !op
      %rows = transform.tune.knob<"thread_rows"> = 4 from options = [1, 2, 4, 8] -> !n
      %columns = transform.tune.knob<"thread_columns"> = 4 from options = [1, 2, 4, 8] -> !n
      %results = transform.tinytile.param.min affine_map<()[rows, columns] -> (rows * columns)>(%rows, %columns) : !n
      %sizes = transform.tinytile.sizes_by_role %root lanes %columns rows %rows iterations %results : !op -> !n
      %tile, %threads = transform.structured.tile_using_forall %root tile_sizes *(%sizes) : (!op, !n) -> (!op, !op)
    }
    transform.yield
  }

  // After bufferization, makes a GPU kernel of each outermost scf.forall, and of each structured op outside them. Accumulators go to
  // private memory, and only the barriers that order something stay.
  transform.named_sequence @gpu_launch(%scope: !op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.forall"]} in %scope : (!op) -> !op
    transform.foreach %loops : !op {
    ^bb0(%loop: !op):
      transform.include @gpu_kernel failures(suppress) (%loop) : (!op) -> ()
    }
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      transform.include @gpu_kernel failures(suppress) (%op) : (!op) -> ()
    }
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    %launches = transform.structured.match ops{["gpu.launch"]} in %scope : (!op) -> !op
    %registers = transform.param.constant 64 -> !n
    transform.tinytile.privatize_accumulators %launches up_to %registers : !op, !n
    transform.apply_patterns to %scope {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.gpu.eliminate_barriers
    } {apply_cse} : !op
    transform.yield
  }

  // Every device has the 32 KiB of workgroup memory that OpenCL demands.
  transform.named_sequence private @gpu_kernel(%op: !op {transform.consumed}) {
    %threads = transform.include @gpu_threads failures(propagate) () : () -> !n
    %bytes = transform.param.constant 32768 -> !n
    %launch = transform.tinytile.launch %op threads %threads workgroup_bytes %bytes : (!op, !n, !n) -> !op
    transform.yield
  }

  transform.named_sequence private @gpu_threads() -> !n {
    %threads = transform.tune.knob<"block_threads"> = 256 from options = [64, 128, 256, 512] -> !n
    transform.yield %threads : !n
  }

  // Each of these fails silenceably unless it holds.

  // The op multiplies one input by enough rows of another to repay staging them.
  transform.named_sequence private @gpu_is_product(%root: !op {transform.readonly}) {
    %zero = transform.param.constant 0 -> !n
    %few = transform.param.constant 4 -> !n
    %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
    transform.match.param.cmpi ge %shared, %zero : !n
    transform.match.param.cmpi gt %reuse, %few : !n
    transform.yield
  }

  // The op is on the host, and reduces fewer than %terms terms.
  transform.named_sequence private @gpu_awaits_block(%root: !op {transform.readonly}, %terms: !n {transform.readonly}) {
    %bytes, %extent, %parallel, %depth, %shared, %reuse = transform.tinytile.measure %root : (!op) -> (!n, !n, !n, !n, !n, !n)
    transform.match.param.cmpi lt %depth, %terms : !n
    transform.include @gpu_is_on_host failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }

  // The op is outside every parallel loop and every kernel.
  transform.named_sequence private @gpu_is_on_host(%op: !op {transform.readonly}) {
    %loop = transform.get_parent_op %op {op_name = "scf.forall", allow_empty_results} : (!op) -> !op
    %launch = transform.get_parent_op %op {op_name = "gpu.launch", allow_empty_results} : (!op) -> !op
    %module = transform.get_parent_op %op {op_name = "gpu.module", allow_empty_results} : (!op) -> !op
    %around = transform.merge_handles %loop, %launch, %module : !op
    %count = transform.num_associations %around : (!op) -> !n
    %zero = transform.param.constant 0 -> !n
    transform.match.param.cmpi eq %count, %zero : !n
    transform.yield
  }
}
