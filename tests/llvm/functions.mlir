// The steps that change signatures and put in calls.
// RUN: tinytile-interp opt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func private @callee(%arg0: f32 {my.mark}, %arg1: i32) -> (f32, i32)
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi %arg1, %arg1
// CHECK-NEXT:    return %arg0, %[[SUM]]
// CHECK:         %[[R:.*]]:2 = call @callee(%arg1, %arg0)
// CHECK-NEXT:    return %[[R]]#1, %[[R]]#0
func.func private @callee(%a: i32, %x: f32 {my.mark}, %b: i32) -> (i32, f32) {
  %sum = arith.addi %a, %b : i32
  return %sum, %x : i32, f32
}
func.func @caller(%a: i32, %x: f32) -> (i32, f32) {
  %r:2 = call @callee(%a, %x, %a) : (i32, f32, i32) -> (i32, f32)
  return %r#0, %r#1 : i32, f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    %module, %f = transform.func.deduplicate_func_args @callee at %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %r:2 = transform.func.replace_func_signature @callee args_interchange = [1, 0] results_interchange = [1, 0] at %module
        {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----
// CHECK-LABEL: func.func @replaced(
// CHECK-NEXT:    %[[IN:.*]] = tensor.cast %arg0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT:    %[[CALL:.*]] = call @library(%[[IN]])
// CHECK-NEXT:    %[[OUT:.*]] = tensor.cast %[[CALL]] : tensor<?xf32> to tensor<4xf32>
// CHECK:         return %[[OUT]]
func.func private @library(tensor<?xf32>) -> tensor<?xf32>
func.func @replaced(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = math.exp %t : tensor<4xf32>
  return %r : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %exp = transform.structured.match ops{["math.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_operand %exp[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %exp[0] : (!transform.any_op) -> !transform.any_value
    %call = transform.func.cast_and_call @library(%in) -> %out before %exp {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----
// Calls that keep the former order would pass the wrong values.
func.func private @difference(%a: i32, %b: i32) -> i32 {
  %d = arith.subi %a, %b : i32
  return %d : i32
}
func.func @caller(%a: i32, %b: i32) -> i32 {
  %d = call @difference(%a, %b) : (i32, i32) -> i32
  return %d : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    // expected-warning @+1 {{its calls would keep the former order}}
    %r:2 = transform.func.replace_func_signature @difference args_interchange = [1, 0] results_interchange = [0] at %root
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
