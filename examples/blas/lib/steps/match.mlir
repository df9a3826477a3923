// Matchers that tell ops by their loops, so a named op and its linalg.generic are treated alike.
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // An op whose loops are all parallel, such as axpy, a fill or a stencil.
  transform.named_sequence @is_map(%op: !h {transform.readonly}) -> !h {
    transform.match.structured %op : !h {
    ^bb0(%structured: !h):
      transform.match.structured.dim %structured[all] {parallel} : !h
      transform.match.structured.yield
    }
    transform.include @has_loops failures(propagate) (%op) : (!h) -> ()
    transform.yield %op : !h
  }

  // An op that reduces along its last loop alone, such as dot, gemv or the mean of each row.
  transform.named_sequence @is_row_reduction(%op: !h {transform.readonly}) -> !h {
    transform.include @has_loops failures(propagate) (%op) : (!h) -> ()
    transform.match.structured %op : !h {
    ^bb0(%structured: !h):
      transform.match.structured.dim %structured[-1] {reduction} : !h
      transform.match.structured.dim %structured[except(-1)] {parallel} : !h
      transform.match.structured.yield
    }
    transform.yield %op : !h
  }

  // A product of two matrices, either of which may be transposed, with the loops m, n and k in that order.
  transform.named_sequence @is_gemm(%op: !h {transform.readonly}) -> !h {
    %batch, %m, %n, %k = transform.match.structured %op : (!h) -> (!n, !n, !n, !n) {
    ^bb0(%structured: !h):
      transform.match.structured.body %structured {contraction = ["arith.mulf", "arith.addf"]} : !h
      %loops:4 = transform.match.structured.classify_contraction_dims %structured : (!h) -> (!n, !n, !n, !n)
      transform.match.structured.yield %loops#0, %loops#1, %loops#2, %loops#3 : !n, !n, !n, !n
    }
    transform.tinytile.expect none in %batch : !n
    transform.tinytile.expect exactly 1 in %m : !n
    transform.tinytile.expect exactly 1 in %n : !n
    %same = transform.include @is_row_reduction failures(propagate) (%op) : (!h) -> !h
    transform.yield %same : !h
  }

  transform.named_sequence private @has_loops(%op: !h {transform.readonly}) {
    %loops = transform.match.structured %op : (!h) -> !n {
    ^bb0(%structured: !h):
      %rank = transform.match.structured.rank %structured : (!h) -> !n
      transform.match.structured.yield %rank : !n
    }
    %zero = transform.param.constant 0 -> !n
    transform.match.param.cmpi gt %loops, %zero : !n
    transform.yield
  }
}
