!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Lifts the loop nests over memrefs that can be to linalg ops, and leaves the others.
  transform.named_sequence @raise_loops(%scope: !op {transform.readonly}) {
    %raised = transform.tinytile.raise_loops %scope : (!op) -> !op
    transform.yield
  }

  // Rewrites all TOSA in the scope's functions as linalg, tensor and arith ops. Handles into those functions go stale.
  transform.named_sequence @lower_to_linalg(%scope: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %scope : (!op) -> !op
    %shaped = transform.apply_registered_pass "tosa-infer-shapes" to %functions : (!op) -> !op
    %plain = transform.apply_registered_pass "tosa-optional-decompositions" to %shaped : (!op) -> !op
    // With the filters innermost, a convolution vectorizes across them.
    %named = transform.apply_registered_pass "tosa-to-linalg-named" with options = {"prefer-conv2d-kernel-layout-hwcf" = true} to %plain : (!op) -> !op
    %generic = transform.apply_registered_pass "tosa-to-linalg" to %named : (!op) -> !op
    %tensors = transform.apply_registered_pass "tosa-to-tensor" to %generic : (!op) -> !op
    %done = transform.apply_registered_pass "tosa-to-arith" with options = {"include-apply-rescale" = true} to %tensors : (!op) -> !op
    transform.yield
  }
}
