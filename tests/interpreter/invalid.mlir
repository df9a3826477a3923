// Schedules that are refused before they run.
// RUN: mlir-opt --split-input-file --verify-diagnostics %s
module attributes {transform.with_named_sequence} {
  // expected-error @below {{sequences may not include themselves: @ping -> @pong -> @ping}}
  transform.named_sequence @ping(%op: !transform.any_op {transform.readonly}) {
    transform.include @pong failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
  transform.named_sequence @pong(%op: !transform.any_op {transform.readonly}) {
    // expected-note @below {{@pong includes @ping here}}
    transform.include @ping failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument 0 is marked transform.readonly, but the body consumes it}}
  transform.named_sequence @sneaky(%op: !transform.any_op {transform.readonly}) {
    %new = transform.apply_registered_pass "cse" to %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @takes_a_value(!transform.any_value {transform.readonly})
  transform.named_sequence @caller(%op: !transform.any_op {transform.readonly}) {
    // expected-error-re @+1 {{it has the type {{.*}}any_op{{.*}}, but @takes_a_value has}}
    transform.include @takes_a_value failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
}
