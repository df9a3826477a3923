// Matchers pick ops by structure; the first that accepts an op decides its action.
// RUN: tinytile-interp %s | FileCheck %s
// CHECK: linalg.fill {other}
// CHECK: linalg.matmul {collected, depth = 16 : i64, k = 2 : i64}
!op = !transform.any_op
!n = !transform.param<i64>
func.func @f(%a: tensor<4x16xf32>, %b: tensor<16x8xf32>, %c: tensor<4x8xf32>, %zero: f32) -> tensor<4x8xf32> {
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<4x8xf32>) -> tensor<4x8xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x16xf32>, tensor<16x8xf32>) outs(%init : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_product(%op: !op {transform.readonly}) -> (!op, !n, !n) {
    %depth, %loop = transform.match.structured %op : (!op) -> (!n, !n) {
    ^bb0(%s: !op):
      transform.match.structured.body %s {contraction = ["arith.mulf", "arith.addf"]} : !op
      transform.match.structured.input %s[all] {projected_permutation} : !op
      %fill = transform.match.structured.init %s[0] : (!op) -> !op
      transform.match.operation_name %fill ["linalg.fill"] : !op
      %rank = transform.match.structured.rank %s : (!op) -> !n
      %three = transform.param.constant 3 -> !n
      transform.match.param.cmpi eq %rank, %three : !n
      %extent = transform.match.structured.dim %s[-1] {reduction} : (!op) -> !n
      %batch, %m, %n, %k = transform.match.structured.classify_contraction_dims %s : (!op) -> (!n, !n, !n, !n)
      transform.match.structured.yield %extent, %k : !n, !n
    }
    transform.yield %op, %depth, %loop : !op, !n, !n
  }
  transform.named_sequence @is_structured(%op: !op {transform.readonly}) -> !op {
    transform.match.structured %op : !op {
    ^bb0(%s: !op):
    }
    transform.yield %op : !op
  }
  transform.named_sequence @describe(%op: !op {transform.readonly}, %depth: !n {transform.readonly}, %k: !n {transform.readonly}) {
    transform.annotate %op "depth" = %depth : !op, !n
    transform.annotate %op "k" = %k : !op, !n
    transform.yield
  }
  transform.named_sequence @mark(%op: !op {transform.readonly}) {
    transform.annotate %op "other" : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %products, %depths, %loops = transform.collect_matching @is_product in %root : (!op) -> (!op, !n, !n)
    transform.annotate %products "collected" : !op
    %updated = transform.foreach_match in %root @is_product -> @describe, @is_structured -> @mark : (!op) -> !op
    transform.yield
  }
}
