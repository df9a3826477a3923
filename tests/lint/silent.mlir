// Where a schedule may be right, there is no finding. Nor is there one on the stock library.
// RUN: tinytile-interp lint %s %S/../../schedules 2>&1 | count 0

!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @hoisted_out(%loop: !h {transform.consumed}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %loop : (!h) -> !h
    transform.apply_licm to %loop : !h
    transform.loop.unroll %loop {factor = 2} : !h
    transform.print %fill : !h
    transform.yield
  }

  transform.named_sequence @filters_that_may_differ(%root: !h {transform.readonly}) {
    %a = transform.structured.match ops{["linalg.generic"]} attributes {a} in %root : (!h) -> !h
    %b = transform.structured.match ops{["linalg.generic"]} attributes {b} in %root : (!h) -> !h
    transform.structured.vectorize %a : !h
    transform.structured.vectorize %b : !h
    %either = transform.structured.match ops{["scf.for", "linalg.add"]} in %root : (!h) -> !h
    transform.loop.unroll %either {factor = 2} : !h
    transform.yield
  }

  transform.named_sequence @one_parameter_selects_twice(%op: !h {transform.consumed}, %early: !n {transform.readonly}) {
    transform.tune.alternatives<"early"> selected_region = %early : !n {
      transform.yield
    }, {
      transform.structured.vectorize %op : !h
      transform.yield
    }
    transform.tune.alternatives<"late"> selected_region = %early : !n {
      transform.structured.vectorize %op : !h
      transform.yield
    }, {
      transform.yield
    }
    transform.yield
  }

  transform.named_sequence private @given_with_dash_l(!h {transform.readonly})
  transform.named_sequence @for_other_tools(%root: !h {transform.consumed}, %limit: !n {transform.readonly}) {
    transform.include @given_with_dash_l failures(propagate) (%root) : (!h) -> ()
    %a = transform.apply_registered_pass "affine-loop-fusion" to %root : (!h) -> !h
    %b = transform.apply_registered_pass "canonicalize" with options = {"max-iterations" = %limit} to %a : (!h, !n) -> !h
    %foreign = transform.structured.match ops{["theirs.conv"]} in %b : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_for %foreign tile_sizes [8] : (!h) -> (!h, !h)
    transform.yield
  }
}
