!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Lifts the loop nests over memrefs that can be to linalg ops, and leaves the others.
  transform.named_sequence @raise_loops(%scope: !op {transform.readonly}) {
    %raised = transform.tinytile.raise_loops %scope : (!op) -> !op
    transform.yield
  }
}
