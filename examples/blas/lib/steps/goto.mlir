// Matrix products as GotoBLAS and BLIS block them.
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence, tinytile.imports = ["vector.mlir"]} {
  // For @is_gemm. A kc by nc panel of B and an mc by kc block of A are packed, so that the block stays in L2
  // and a strip of the panel in L1 while an mr by nr tile of C stays in registers.
  transform.named_sequence @goto_gemm(%op: !h {transform.consumed}) {
    %mc = transform.tune.knob<"mc"> = 168 from options = [72, 120, 168, 240] -> !n
    %nc = transform.tune.knob<"nc"> = 1536 from options = [384, 768, 1536] -> !n
    %kc = transform.tune.knob<"kc"> = 256 from options = [128, 256, 384] -> !n
    %mr = transform.tune.knob<"mr"> = 6 from options = [4, 6, 12] -> !n
    %vectors = transform.tune.knob<"nr_vectors"> = 2 from options = [1, 2, 3] -> !n
    transform.include @fits_registers failures(propagate) (%mr, %vectors) : (!n, !n) -> ()
    %nr = transform.include @lanes failures(propagate) (%op, %vectors) : (!h, !n) -> !n

    %panel, %jc, %pc = transform.structured.tile_using_for %op tile_sizes [0, %nc, %kc] : (!h, !n, !n) -> (!h, !h, !h)
    %block, %ic = transform.structured.tile_using_for %panel tile_sizes [%mc] : (!h, !n) -> (!h, !h)
    %tile, %jr, %ir = transform.structured.tile_using_for %block tile_sizes [%mr, %nr] interchange = [1, 0]
        : (!h, !n, !n) -> (!h, !h, !h)
    %b = transform.param.constant 1 -> !n
    %with_b = transform.include @pack_at failures(propagate) (%tile, %b, %nr, %pc) : (!h, !n, !n, !h) -> !h
    %a = transform.param.constant 0 -> !n
    %with_a = transform.include @pack_at failures(propagate) (%with_b, %a, %mr, %ic) : (!h, !n, !n, !h) -> !h
    transform.tinytile.vectorize_loops %with_a sizes [%mr, %nr, 1] : !h, !n, !n
    transform.include @peel failures(propagate) (%ir) : (!h) -> ()
    transform.include @peel failures(propagate) (%jr) : (!h) -> ()
    transform.yield
  }

  // Gives the last, partial tile of a loop its own code, so that the others need no masks.
  transform.named_sequence private @peel(%loop: !h {transform.consumed}) {
    transform.sequence %loop : !h failures(suppress) {
    ^bb0(%uneven: !h):
      %whole, %rest = transform.loop.peel %uneven : (!h) -> (!h, !h)
    }
    transform.yield
  }

  // The tile of C, a row of B and one element of A must all have registers.
  transform.named_sequence private @fits_registers(%rows: !n {transform.readonly}, %vectors: !n {transform.readonly}) {
    %register_bytes, %registers, %machine:4 = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %needed = transform.tinytile.param.min affine_map<()[rows, vectors] -> (rows * vectors + vectors + 1)>(%rows, %vectors) : !n
    transform.match.param.cmpi le %needed, %registers : !n
    transform.yield
  }

  // Copies an input, at the start of a loop's body, to strips that are %width wide. Returns the op.
  transform.named_sequence private @pack_at(%op: !h {transform.consumed}, %input: !n {transform.readonly},
      %width: !n {transform.readonly}, %loop: !h {transform.readonly}) -> !h {
    %packed, %copy, %loops = transform.tinytile.pack_operand %op[%input] at %loop {no_padding} : (!h, !h, !n) -> (!h, !h, !h)
    %depth = transform.param.constant 4 -> !n
    %sizes = transform.tinytile.sizes_by_role %copy lanes %width rows %depth : !h -> !n
    transform.tinytile.vectorize_loops %copy sizes *(%sizes) : !h, !n
    transform.include @peel failures(propagate) (%loops) : (!h) -> ()
    transform.yield %packed : !h
  }
}
