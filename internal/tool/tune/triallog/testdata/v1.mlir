// The schedule that v1.jsonl was written for. Neither file may change: they stand for what users have stored.
!op = !transform.any_op
!n = !transform.param<i64>
func.func @kernel(%a: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = linalg.exp ins(%a : tensor<8x12xf32>) outs(%a : tensor<8x12xf32>) -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %mode = transform.tune.knob<"mode"> options = ["narrow", "wide"] -> !transform.any_param
    transform.tune.alternatives<"loop"> {
      %rows = transform.tune.knob<"rows"> options = [-1, 4] -> !n
      %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%rows] : (!op, !n) -> (!op, !op)
    }, {
      %pair = transform.tune.knob<"pair"> options = [[1, 6], [2, 3]] -> !transform.any_param
      %m, %n = transform.param.split_handle %pair : (!transform.any_param) -> (!n, !n)
      %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [%m, %n] : (!op, !n, !n) -> (!op, !op)
    }
    transform.yield
  }
}
