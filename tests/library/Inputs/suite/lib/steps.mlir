!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_fill(%op: !h {transform.readonly}) -> !h {
    transform.match.operation_name %op ["linalg.fill"] : !h
    transform.yield %op : !h
  }
  transform.named_sequence @is_product(%op: !h {transform.readonly}) -> !h { transform.match.operation_name %op ["linalg.matmul"] : !h
    transform.yield %op : !h
  }
  transform.named_sequence @on_product(%op: !h {transform.readonly}) {
    transform.annotate %op "product" : !h
    transform.yield
  }
  transform.named_sequence @on_fill(%op: !h {transform.readonly}) {
    transform.annotate %op "filled" : !h
    transform.yield
  }
  transform.named_sequence @all(%root: !h {transform.consumed}) {
    %same = transform.foreach_match in %root @is_fill -> @on_fill, @is_product -> @on_product : (!h) -> !h
    %none = transform.structured.match ops{["linalg.add"]} in %same : (!h) -> !h
    %generic = transform.structured.generalize %none : (!h) -> !h
    transform.tune.alternatives<"way"> selected_region = 0 {
      transform.yield
    }, {
      transform.print
      transform.yield
    }
    transform.yield
  }
}
