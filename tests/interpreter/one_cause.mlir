// A step that has several conditions names the one that failed.
// RUN: tinytile-interp opt --split-input-file --transform-interpreter --verify-diagnostics=only-expected %s

func.func @f(%t: tensor<4xf32>, %n: index, %x: f32) {
  %cast = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["tensor.cast"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{tensor.cast writes into 0 inits}}
    %b, %new = transform.structured.bufferize_to_allocation %op : !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index, %x: f32) {
  %least = affine.min affine_map<(i) -> (i, 4)>(%n)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["affine.min"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{this affine.min is both bounded and a target}}
    transform.affine.simplify_bounded_affine_ops %op with [%op : !transform.any_op] within [0] and [8] : !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index, %x: f32) {
  %p = tensor.pad %t low[0] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<5xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{this step needs an scf.for, not tensor.pad}}
    %l = transform.structured.hoist_pad.build_packing_loop_nest %op above %op : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index, %x: f32) {
  %p = tensor.pad %t low[0] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<5xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{its padding value is not a constant}}
    transform.tinytile.pad_in_place %op : !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index, %x: f32) {
  scf.forall (%i) in (4) { scf.parallel (%j) = (%n) to (%n) step (%n) {} }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["scf.parallel"]} in %root : (!transform.any_op) -> !transform.any_op
    %n = transform.param.constant 32 -> !transform.param<i64>
    // expected-error @below {{the op is inside an scf.forall}}
    %l = transform.tinytile.launch %op threads %n workgroup_bytes %n : (!transform.any_op, !transform.param<i64>, !transform.param<i64>) -> !transform.any_op
    transform.yield
  }
}
