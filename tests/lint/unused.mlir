// What nothing uses gets a remark, which leaves the status 0.
// RUN: tinytile-interp lint %s 2>&1 | FileCheck %s --implicit-check-not=remark:

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK: :[[@LINE+1]]:3: remark: nothing uses the private sequence @only_from_the_unused
  transform.named_sequence private @only_from_the_unused() {
    transform.yield
  }
  // CHECK: :[[@LINE+1]]:3: remark: nothing uses the private sequence @unused
  transform.named_sequence private @unused() {
    transform.include @only_from_the_unused failures(propagate) () : () -> ()
    transform.yield
  }
  transform.named_sequence private @used() {
    // CHECK: :[[@LINE+1]]:13: remark: nothing uses the knob "size"
    %size = transform.tune.knob<"size"> options = [4, 8] -> !transform.param<i64>
    transform.yield
  }
  transform.named_sequence @entry() {
    transform.include @used failures(propagate) () : () -> ()
    transform.yield
  }
}
