// Every kind of control flow: matchers that decline, an alternative that is undone, and a failure at the end.
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @other(%n: index) -> index {
    return %n : index
  }
  func.func @copy(%from: tensor<16xf32>, %to: tensor<16xf32>) -> tensor<16xf32> {
    %copied = linalg.copy ins(%from : tensor<16xf32>) outs(%to : tensor<16xf32>) -> tensor<16xf32>
    return %copied : tensor<16xf32>
  }
  transform.named_sequence @is_copy(%op: !h {transform.readonly}) -> !h {
    transform.match.operation_name %op ["linalg.copy"] : !h
    transform.yield %op : !h
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %copy = transform.collect_matching @is_copy in %root : (!h) -> !h
    %func = transform.get_parent_op %copy {isolated_from_above} : (!h) -> !h
    transform.debug.emit_remark_at %copy, "found it" : !h
    transform.alternatives %func : !h {
    ^bb0(%scope: !h):
      %op = transform.structured.match ops{["linalg.copy"]} in %scope : (!h) -> !h
      %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!h) -> (!h, !h)
      transform.match.operation_name %tile ["linalg.add"] : !h
    }, {
    ^bb0(%scope: !h):
      %op = transform.structured.match ops{["linalg.copy"]} in %scope : (!h) -> !h
      %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!h) -> (!h, !h)
    }
    transform.annotate %copy "late" : !h
    transform.yield
  }
}
