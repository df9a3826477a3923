// A 512^3 matmul, with the schedules worth considering for it. To find the fastest on this machine:
//
//   tinytile-interp tune --budget=60s examples/tune_matmul.mlir -o best.mlir
//   tinytile-interp bench best.mlir
!op = !transform.any_op
!n = !transform.param<i64>
!matrix = tensor<512x512xf32>

func.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix) -> !matrix {
  %r = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  return %r : !matrix
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    // A block of C is `height` by `width`, and takes in `depth` terms of the sum at a time.
    %height = transform.tune.knob<"height"> options = [32, 128, 512] -> !n
    %width = transform.tune.knob<"width"> options = [16, 64, 256] -> !n
    %depth = transform.tune.knob<"depth"> options = [16, 64, 256, 512] -> !n
    // The register tile is `rows` by `vectors` accumulators.
    %rows = transform.tune.knob<"rows"> options = range<1, 12> -> !n
    %vectors = transform.tune.knob<"vectors"> options = [1, 2, 4] -> !n

    %vector_bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %columns = transform.smt.constrain_params(%rows, %vectors, %width, %registers, %vector_bytes) : (!n, !n, !n, !n, !n) -> !n {
    ^bb0(%r: !smt.int, %v: !smt.int, %w: !smt.int, %available: !smt.int, %bytes: !smt.int):
      // Beside the accumulators, the registers hold a row of B and one element of A.
      %one = smt.int.constant 1
      %accumulators = smt.int.mul %r, %v
      %needed = smt.int.add %accumulators, %v, %one
      %fits = smt.int.cmp le %needed, %available
      smt.assert %fits

      %f32 = smt.int.constant 4
      %lanes = smt.int.div %bytes, %f32
      %across = smt.int.mul %v, %lanes
      %inside = smt.int.cmp le %across, %w
      smt.assert %inside
      smt.yield %across : !smt.int
    }

    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block = transform.tune.alternatives<"loop_kind"> -> !op {
      %tile, %loops:2 = transform.structured.tile_using_for %matmul tile_sizes [%height, %width] : (!op, !n, !n) -> (!op, !op, !op)
      transform.yield %tile : !op
    }, {
      %tile, %loop = transform.structured.tile_using_forall %matmul tile_sizes [%height, %width] : (!op, !n, !n) -> (!op, !op)
      transform.yield %tile : !op
    }
    %slab, %k = transform.structured.tile_using_for %block tile_sizes [0, 0, %depth] : (!op, !n) -> (!op, !op)
    %panel, %j = transform.structured.tile_using_for %slab tile_sizes [0, %columns] : (!op, !n) -> (!op, !op)

    %ready = transform.tune.alternatives<"pack_b"> -> !op {
      transform.yield %panel : !op
    }, {
      %b = transform.param.constant 1 -> !n
      %packed = transform.include @pack failures(propagate) (%panel, %b) : (!op, !n) -> !op
      transform.yield %packed : !op
    }
    transform.tinytile.vectorize_loops %ready sizes [%rows, %columns, 1] : !op, !n, !n

    transform.include @cleanup failures(propagate) (%root) : (!op) -> ()
    transform.include @bufferize failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
