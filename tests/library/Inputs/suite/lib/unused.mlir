module attributes {transform.with_named_sequence} {
  transform.named_sequence @unused() { transform.yield }
}
