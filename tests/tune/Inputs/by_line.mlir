!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.foreach %products : !op {
    ^bb0(%product: !op):
      %rows = transform.tune.knob<"rows"> = 4 from options = [4, 8, 16] {tinytile.by_line = {line12 = 8}} -> !n
      %tile, %loop = transform.structured.tile_using_for %product tile_sizes [%rows] : (!op, !n) -> (!op, !op)
    }
    transform.yield
  }
}
