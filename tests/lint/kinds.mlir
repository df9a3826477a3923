// A step cannot take a handle whose ops are all of another kind, and a name must name something.
// RUN: not tinytile-interp lint %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @swapped_results(%op: !h {transform.consumed}) {
    %loop, %tile = transform.structured.tile_using_forall %op tile_sizes [8] : (!h) -> (!h, !h)
    // CHECK: :[[@LINE+3]]:{{.*}} error: transform.loop.forall_to_for takes scf.forall, but %loop points to an op that can be tiled
    // CHECK: :[[@LINE-2]]:{{.*}} note: that kind of op comes from here
    // CHECK: help: pass a handle to scf.forall
    %for = transform.loop.forall_to_for %loop : (!h) -> !h
    transform.yield
  }

  transform.named_sequence @unroll(%loop: !h {transform.consumed}) {
    transform.loop.unroll %loop {factor = 2} : !h
    transform.yield
  }
  transform.named_sequence @unroll_again(%loop: !h {transform.consumed}) {
    transform.include @unroll failures(propagate) (%loop) : (!h) -> ()
    transform.yield
  }
  transform.named_sequence @two_includes_deep(%root: !h {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.forall"]} in %root : (!h) -> !h
    // CHECK: :[[@LINE+2]]:{{.*}} error: transform.loop.unroll takes scf.for or affine.for, but %loops points to scf.forall
    // CHECK: :16:5: note: the handle reaches this step
    transform.include @unroll_again failures(propagate) (%loops) : (!h) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} error: %typed has the type !transform.op<"scf.for">, but points to linalg.fill
    %typed = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !transform.op<"scf.for">
    transform.yield
  }

  transform.named_sequence @one_finding_for_one_mistake(%root: !h {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: transform.structured.tile_using_for takes an op that can be tiled
    %tile, %loop = transform.structured.tile_using_for %loops tile_sizes [8] : (!h) -> (!h, !h)
    transform.structured.vectorize %tile : !h
    transform.yield
  }

  transform.named_sequence @is_fill(%op: !h {transform.readonly}) -> !h {
    transform.match.operation_name %op ["linalg.fill"] : !h
    transform.yield %op : !h
  }
  transform.named_sequence @annotates(%op: !h {transform.readonly}) -> !h {
    transform.annotate %op "seen" : !h
    transform.yield %op : !h
  }
  transform.named_sequence @matchers(%root: !h {transform.consumed}) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: @annotates cannot be a matcher, since it runs transform.annotate
    %seen = transform.collect_matching @annotates in %root : (!h) -> !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: transform.loop.unroll takes scf.for or affine.for, but @is_fill gives @unroll linalg.fill
    %new = transform.foreach_match in %root @is_fill -> @unroll : (!h) -> !h
    transform.yield
  }

  transform.named_sequence @names(%root: !h {transform.consumed}) {
    // CHECK: :[[@LINE+2]]:57: warning: no op is named "scf.fro", so it matches nothing
    // CHECK: help: did you mean "scf.for"?
    %loops = transform.structured.match ops{["scf.if",  "scf.fro"]} in %root : (!h) -> !h
    // CHECK: :[[@LINE+2]]:{{.*}} warning: transform.loop.peel has no option peel_frnt
    // CHECK: help: did you mean peel_front?
    %main, %rest = transform.loop.peel %loops {peel_frnt = true} : (!h) -> (!h, !h)
    // CHECK: :[[@LINE+1]]:{{.*}} error: no built-in pass is named "tidy-up"
    %a = transform.apply_registered_pass "tidy-up" to %root : (!h) -> !h
    // CHECK: :[[@LINE+2]]:{{.*}} error: the pass canonicalize has no option "top-dwn"
    // CHECK: help: did you mean "top-down"?
    %b = transform.apply_registered_pass "canonicalize" with options = {"top-dwn" = true} to %a : (!h) -> !h
    // CHECK: :[[@LINE+2]]:23: error: no sequence @unrol is defined
    // CHECK: help: did you mean @unroll?
    transform.include @unrol failures(propagate) (%b) : (!h) -> ()
    transform.yield
  }
}
