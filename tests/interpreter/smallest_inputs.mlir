// Steps take an empty handle with a parameter, an op of one element, an op that is no function, and an older name in a type.
// RUN: tinytile-interp --strict --check %s | FileCheck %s

// CHECK: linalg.elementwise
!t = tensor<1x1xf32>
!older = !transform.op<"linalg.elemwise_binary">
func.func @kernel(%a: !t, %b: !t) -> !t {
  %r = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} ins(%a, %a : !t, !t) outs(%b : !t) -> !t
  return %r : !t
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %none = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %four = transform.param.constant 4 -> !transform.param<i64>
    %tiles, %loops = transform.structured.tile_using_for %none tile_sizes [%four] : (!h, !transform.param<i64>) -> (!h, !h)
    %parts = transform.structured.split %tiles after %four {dimension = 0} : !h, !transform.param<i64>
    %sizes, %chunks = transform.structured.continuous_tile_sizes %parts {dimension = 0, target_size = 4} : (!h) -> !transform.param<i64>
    %pieces = transform.structured.split %parts after %chunks {dimension = 0, multiway} : !h, !transform.param<i64>
    %typed = transform.structured.match ops{["linalg.elemwise_binary"]} in %root : (!h) -> !older
    %op = transform.cast %typed : !older to !h
    transform.structured.eliminate_empty_tensors %op : !h
    transform.include @register_tile failures(propagate) (%op) : (!h) -> ()
    transform.yield
  }
}
