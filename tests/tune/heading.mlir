// A line break in a knob's name must not end the comment that heads a tuned schedule.
// RUN: tinytile-interp tune %s --no-check --measure-with="echo 1; : \$1" --trials=1 -o %t
// RUN: FileCheck %s < %t
// CHECK: // Tuned: two\0Alines=
// RUN: tinytile-interp %t | FileCheck %s --check-prefix=REPLAYS
// REPLAYS: func.func @kernel
func.func @kernel() { return }
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %k = transform.tune.knob<"two\0Alines"> options = [2, 4] -> !transform.param<i64>
    transform.yield
  }
}
