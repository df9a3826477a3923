// The ops that rearrange handles, and move between ops, values and parameters.
// RUN: tinytile-interp %s 2>&1 >/dev/null | grep remark: | FileCheck %s
!op = !transform.any_op
!value = !transform.any_value
!n = !transform.param<i64>
func.func @poly(%x: f32, %y: f32) -> f32 {
  %sum = arith.addf %x, %y : f32
  %product = arith.mulf %sum, %x : f32
  %total = arith.addf %product, %y : f32
  return %total : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @count(%ops: !op {transform.readonly}) {
    %n = transform.num_associations %ops : (!op) -> !n
    transform.debug.emit_param_as_remark %n, "count" : !n
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %adds = transform.structured.match ops{["arith.addf"]} in %root : (!op) -> !op
    %first, %last = transform.split_handle %adds : (!op) -> (!op, !op)
    // CHECK: :8:{{.*}} producer
    %mul = transform.get_producer_of_operand %last[0] : (!op) -> !op
    transform.debug.emit_remark_at %mul, "producer" : !op
    // CHECK-NEXT: :8:{{.*}} consumer
    %user = transform.get_consumers_of_result %first[0] : (!op) -> !op
    transform.debug.emit_remark_at %user, "consumer" : !op
    // CHECK-NEXT: :7:{{.*}} definition
    %operand = transform.get_operand %mul[except(-1)] : (!op) -> !value
    %definition = transform.get_defining_op %operand : (!value) -> !op
    transform.debug.emit_remark_at %definition, "definition" : !op
    // CHECK-NEXT: remark: f32, f32
    %results = transform.get_result %adds[all] : (!op) -> !value
    %types = transform.get_type elemental %results : (!value) -> !transform.type
    transform.debug.emit_param_as_remark %types : !transform.type
    // CHECK-NEXT: count 1 : i64
    %parents = transform.get_parent_op %adds {deduplicate} : (!op) -> !op
    transform.include @count failures(propagate) (%parents) : (!op) -> ()
    // CHECK-NEXT: count 3 : i64
    %all = transform.merge_handles deduplicate %adds, %mul, %first : !op
    transform.include @count failures(propagate) (%all) : (!op) -> ()
    // CHECK-NEXT: count 6 : i64
    %repeated = transform.replicate num(%all) %adds : !op, !op
    transform.include @count failures(propagate) (%repeated) : (!op) -> ()
    // CHECK-NEXT: count 1 : i64
    %selected = transform.select "arith.mulf" in %all : (!op) -> !op
    %typed = transform.cast %selected : !op to !transform.op<"arith.mulf">
    transform.include @count failures(propagate) (%selected) : (!op) -> ()
    // CHECK-NEXT: count 1 : i64
    // CHECK-NEXT: count 1 : i64
    transform.foreach %adds : !op {
    ^bb0(%add: !op):
      transform.include @count failures(propagate) (%add) : (!op) -> ()
    }
    transform.yield
  }
}
