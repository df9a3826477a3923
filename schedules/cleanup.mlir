!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Canonicalizes and merges equal ops. Handles to ops that survive stay valid.
  transform.named_sequence @cleanup(%scope: !op {transform.readonly}) {
    transform.apply_patterns to %scope {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    transform.yield
  }
}
