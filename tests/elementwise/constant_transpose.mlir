// A transposed constant is folded to the right order of elements.
// RUN: tinytile-interp --entry=folded --check %s | FileCheck %s --check-prefix=FOLDED
!op = !transform.any_op
func.func @turned() -> tensor<3x2xi16> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi16>
  %out = tensor.empty() : tensor<3x2xi16>
  %r = linalg.transpose ins(%c : tensor<2x3xi16>) outs(%out : tensor<3x2xi16>) permutation = [1, 0]
  return %r : tensor<3x2xi16>
}

module attributes {transform.with_named_sequence} {
  // FOLDED: dense<{{\[}}[1, 4], [2, 5], [3, 6]]>
  // FOLDED-NEXT: return
  transform.named_sequence @folded(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "linalg-fuse-elementwise-ops" to %f : (!op) -> !op
    transform.yield
  }
}
