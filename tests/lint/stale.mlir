// A handle is stale once a step has consumed it, a handle to the same ops, or one to the ops around them.
// RUN: not tinytile-interp lint %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @itself(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [8] : (!h) -> (!h, !h)
    // CHECK: :[[@LINE+3]]:37: error: %op is used after transform.structured.tile_using_for consumed it
    // CHECK: :[[@LINE-2]]:56: note: %op is consumed here
    // CHECK: help: use a handle that the consuming step returns
    transform.structured.vectorize  %op : !h
    transform.yield
  }

  transform.named_sequence @split_and_merge(%ops: !h {transform.readonly}, %other: !h {transform.readonly}) {
    %first, %second = transform.split_handle %ops : (!h) -> (!h, !h)
    %both = transform.merge_handles %first, %other : !h
    transform.structured.vectorize %both : !h
    transform.print %second : !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: %ops is used after {{.*}} consumed %both, which points to the same ops
    transform.print %ops : !h
    transform.yield
  }

  transform.named_sequence @matched_twice(%root: !h {transform.readonly}) {
    %early = transform.structured.match ops{["linalg.add"]} in %root : (!h) -> !h
    %late = transform.structured.match interface{LinalgOp} in %root : (!h) -> !h
    transform.structured.vectorize %late : !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: %early is used
    transform.print %early : !h
    transform.yield
  }

  transform.named_sequence @in_any_function(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!h) -> !h
    %functions = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %new = transform.apply_registered_pass "cse" to %functions : (!h) -> !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: %op is used after {{.*}} consumed %functions, which holds what it points to
    transform.print %op : !h
    transform.yield
  }

  transform.named_sequence @parent(%op: !h {transform.readonly}) {
    %loop = transform.get_parent_op %op {op_name = "scf.for"} : (!h) -> !h
    %value = transform.get_result %op[0] : (!h) -> !transform.any_value
    transform.loop.unroll %loop {factor = 2} : !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: %value is used
    transform.debug.emit_remark_at %value, "here" : !transform.any_value
    transform.yield
  }

  transform.named_sequence @tile(%op: !h {transform.consumed}) -> (!h, !h) {
    %tile, %outer, %inner = transform.structured.tile_using_for %op tile_sizes [8, 8] : (!h) -> (!h, !h, !h)
    transform.yield %tile, %outer : !h, !h
  }
  transform.named_sequence @results_of_an_include(%op: !h {transform.consumed}) {
    %nest:2 = transform.include @tile failures(propagate) (%op) : (!h) -> (!h, !h)
    transform.loop.unroll %nest#1 {factor = 2} : !h
    // CHECK: :[[@LINE+1]]:{{.*}} error: %nest#0 is used after transform.loop.unroll consumed %nest#1
    transform.print %nest#0 : !h
    transform.yield
  }

  transform.named_sequence @unroll_then_print(%loop: !h {transform.consumed}, %op: !h {transform.readonly}) {
    transform.loop.unroll %loop {factor = 2} : !h
    transform.print %op : !h
    transform.yield
  }
  transform.named_sequence @related_arguments(%op: !h {transform.consumed}) {
    %tile, %loop = transform.include @tile failures(propagate) (%op) : (!h) -> (!h, !h)
    // CHECK: :[[@LINE+2]]:{{.*}} error: %tile is used
    // CHECK: note: the sequence then uses it here
    transform.include @unroll_then_print failures(propagate) (%loop, %tile) : (!h, !h) -> ()
    transform.yield
  }

  transform.named_sequence @each_iteration(%ops: !h {transform.readonly}, %loop: !h {transform.consumed}) {
    transform.foreach %ops : !h {
    ^bb0(%op: !h):
      // CHECK: :[[@LINE+1]]:{{.*}} warning: %loop is used after transform.loop.unroll consumed it, in the iteration before
      transform.loop.unroll %loop {factor = 2} : !h
    }
    transform.yield
  }

  transform.named_sequence @one_choice(%op: !h {transform.consumed}) {
    transform.tune.alternatives<"how"> {
      transform.yield
    }, {
      transform.structured.vectorize %op : !h
      transform.yield
    }
    // CHECK: :[[@LINE+1]]:{{.*}} error: %op is used
    transform.print %op : !h
    transform.yield
  }
}
