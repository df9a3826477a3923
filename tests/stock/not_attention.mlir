// A softmax along the other axis looks alike, and must not be taken for attention.
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s
// CHECK: error: neither input is an exponential divided by its own sum along the reduction
!op = !transform.any_op
!t = tensor<8x8xf32>
func.func @f(%scores: !t, %v: !t, %out: !t) -> !t {
  %weights = linalg.softmax dimension(0) ins(%scores : !t) outs(%scores : !t) -> !t
  %r = linalg.matmul ins(%weights, %v : !t, !t) outs(%out : !t) -> !t
  return %r : !t
}
transform.sequence failures(propagate) {
^bb0(%root: !op):
  transform.include @decompose failures(propagate) (%root) : (!op) -> ()
  %product = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
  %loop = transform.tinytile.online_softmax %product blocks [4, 4] : (!op) -> !op
}
