// An op that reads the loops around it cannot move into a function.
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s

// CHECK: error: linalg.index has no meaning outside the linalg.generic around it
func.func @iota(%out: tensor<4xindex>) -> tensor<4xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<4xindex>
  return %r : tensor<4xindex>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %index = transform.structured.match ops{["linalg.index"]} in %root : (!h) -> !h
    %function, %call = transform.loop.outline %index {func_name = "part"} : (!h) -> (!h, !h)
    transform.yield
  }
}
