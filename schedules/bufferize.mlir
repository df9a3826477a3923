!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Turns the tensors of a module into contiguous buffers, in place wherever that is safe,
  // and moves allocations out of sequential loops. Returns a fresh handle to the module.
  transform.named_sequence @bufferize_module(%module: !op {transform.consumed}) -> !op {
    %restricted = transform.apply_registered_pass "tinytile-restrict-tensors" to %module : (!op) -> !op
    transform.bufferization.eliminate_empty_tensors %restricted : !op
    %buffers = transform.apply_registered_pass "one-shot-bufferize" with options = {
        "bufferize-function-boundaries" = true, "allow-return-allocs-from-loops" = true,
        "function-boundary-type-conversion" = "identity-layout-map"} to %restricted : (!op) -> !op
    transform.include @cleanup failures(propagate) (%buffers) : (!op) -> ()
    transform.bufferization.buffer_loop_hoisting %buffers : !op
    transform.yield %buffers : !op
  }

  // Turns the tensors of a module into contiguous buffers, as the last step of a schedule. @bufferize_module also returns the module.
  transform.named_sequence @bufferize(%module: !op {transform.consumed}) {
    %buffers = transform.include @bufferize_module failures(propagate) (%module) : (!op) -> !op
    transform.yield
  }
}
