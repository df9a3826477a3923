!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Cuts one structured op into parallel tiles of about %iterations points, and fuses the producers and
  // consumers that cost no more there. A tile is %lanes wide, or of whole rows for 0, and a multiple
  // of %rows high. Returns the op on one tile.
  transform.named_sequence @tile_and_fuse(%op: !op {transform.consumed}, %lanes: !n {transform.readonly},
      %rows: !n {transform.readonly}, %iterations: !n {transform.readonly}) -> !op {
    %sizes = transform.tinytile.sizes_by_role %op lanes %lanes rows %rows iterations %iterations : !op -> !n
    %tile, %producers, %consumers, %loop = transform.tinytile.tile_and_fuse %op tile_sizes *(%sizes)
        {use_forall, cheap_only} : (!op, !n) -> (!op, !op, !op, !op)
    transform.yield %tile : !op
  }

  // Runs the reduction of one structured op in steps of about %iterations points. Returns the op on one step.
  transform.named_sequence @tile_reduction(%op: !op {transform.consumed}, %iterations: !n {transform.readonly}) -> !op {
    %sizes = transform.tinytile.reduction_sizes %op iterations %iterations : !op -> !n
    %tile, %producers, %consumers, %loops = transform.tinytile.tile_and_fuse %op tile_sizes *(%sizes)
        {inputs_only, cheap_only} : (!op, !n) -> (!op, !op, !op, !op)
    transform.yield %tile : !op
  }

  // Copies input %input of one structured op to a contiguous buffer just before it, in the order in which a
  // register tile reads it. The buffer has room for a full tile. Returns the op.
  transform.named_sequence @pack(%op: !op {transform.consumed}, %input: !n {transform.readonly}) -> !op {
    %here = transform.get_parent_op %op : (!op) -> !op
    %packed, %copy, %loops = transform.tinytile.pack_operand %op[%input] at %here {no_padding} : (!op, !op, !n) -> (!op, !op, !op)
    transform.yield %packed : !op
  }

  // Split-K: shares the first reduction loop of one structured op among %parts threads, and adds up their
  // results. Returns the op on one part.
  transform.named_sequence @split_k(%op: !op {transform.consumed}, %parts: !n {transform.readonly}) -> !op {
    %part, %merge = transform.tinytile.split_k %op into %parts : (!op, !n) -> (!op, !op)
    transform.yield %part : !op
  }
}
