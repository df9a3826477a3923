!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Canonicalizes, shrinks each tensor.empty to the slice of it that is used, and merges equal ops.
  // Handles to the ops that survive stay valid.
  transform.named_sequence @cleanup(%scope: !op {transform.readonly}) {
    transform.apply_patterns to %scope {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.tensor.fold_tensor_empty
    } {apply_cse} : !op
    transform.yield
  }

  // Hoists loop-invariant ops, and keeps accumulators in vectors across the loops that read and write them.
  transform.named_sequence @hoist(%scope: !op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %scope : (!op) -> !op
    transform.apply_licm to %loops : !op
    transform.loop.hoist_loop_invariant_subsets %loops : !op
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    transform.yield
  }
}
