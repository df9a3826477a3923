// The inputs of a linalg.batch_matmul have the batch dimension first, so no step makes one in which it is not.
// RUN: tinytile-interp --strict --check %s | FileCheck %s
// RUN: sed 's/(b, m, k)>,/(m, b, k)>,/' %s | not tinytile-interp --no-schedule - 2>&1 | FileCheck %s --check-prefix=INVALID

// CHECK-NOT: linalg.batch_matmul
// INVALID:   error: {{.*}}must have the batch dimension first
!t = tensor<2x2x2xf32>
#right = affine_map<(b, m, n, k) -> (b, k, n)>
#out = affine_map<(b, m, n, k) -> (b, m, n)>
func.func @inside(%a: !t, %b: !t, %c: !t) -> !t {
  %r = linalg.generic {indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, #right, #out],
      iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%a, %b : !t, !t) outs(%c : !t) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %term = arith.mulf %x, %y : f32
    %new = arith.addf %sum, %term : f32
    linalg.yield %new : f32
  } -> !t
  return %r : !t
}

func.func @packed(%a: !t, %b: !t, %c: !t) -> !t {
  %r = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, #right, #out] ins(%a, %b : !t, !t) outs(%c : !t) -> !t
  return %r : !t
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %named = transform.apply_registered_pass "linalg-specialize-generic-ops" to %functions : (!h) -> !h
    %op = transform.structured.match ops{["linalg.batch_matmul"]} in %root : (!h) -> !h
    %function = transform.get_parent_op %op : (!h) -> !h
    %made:3 = transform.tinytile.pack_operand %op[0] at %function : (!h, !h) -> (!h, !h, !h)
    transform.yield
  }
}
