// The space whose every point is in recorded.csv: examples/tune_matmul.mlir on one thread, for 16 registers of 8 lanes,
// with a quarter of the rows. Each time is the shortest of three passes. To record it again:
//
//   tinytile-interp tune --search=random --seed=N --trials=1392 --threads=1 --time=40ms --log=N.jsonl recorded.mlir
//   go test ./internal/tool/tune -run TestModelBeatsRandomSearch -record=$PWD/1.jsonl,$PWD/2.jsonl,$PWD/3.jsonl
!op = !transform.any_op
!n = !transform.param<i64>

func.func @matmul(%a: tensor<128x512xf32>, %b: tensor<512x512xf32>, %c: tensor<128x512xf32>) -> tensor<128x512xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<128x512xf32>, tensor<512x512xf32>) outs(%c : tensor<128x512xf32>) -> tensor<128x512xf32>
  return %r : tensor<128x512xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %height = transform.tune.knob<"height"> options = [16, 32, 128] -> !n
    %width = transform.tune.knob<"width"> options = [16, 64, 256] -> !n
    %depth = transform.tune.knob<"depth"> options = [16, 64, 256, 512] -> !n
    %rows = transform.tune.knob<"rows"> options = range<1, 12> -> !n
    %vectors = transform.tune.knob<"vectors"> options = [1, 2, 4] -> !n
    %columns = transform.smt.constrain_params(%rows, %vectors, %width) : (!n, !n, !n) -> !n {
    ^bb0(%r: !smt.int, %v: !smt.int, %w: !smt.int):
      %available = smt.int.constant 15
      %accumulators = smt.int.mul %r, %v
      %needed = smt.int.add %accumulators, %v
      %fits = smt.int.cmp le %needed, %available
      smt.assert %fits
      %lanes = smt.int.constant 8
      %across = smt.int.mul %v, %lanes
      %inside = smt.int.cmp le %across, %w
      smt.assert %inside
      smt.yield %across : !smt.int
    }
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %slab, %loops:3 = transform.structured.tile_using_for %matmul tile_sizes [%height, %width, %depth] : (!op, !n, !n, !n) -> (!op, !op, !op, !op)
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
