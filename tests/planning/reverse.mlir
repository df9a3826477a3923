// A reversed match has the consumer before its producer.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:       math.absf %{{.*}} {last}
// CHECK-NEXT:  math.sqrt %{{.*}} {first}
func.func @chain(%x: f32) -> f32 {
  %magnitude = math.absf %x : f32
  %r = math.sqrt %magnitude : f32
  return %r : f32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match ops{["math.absf", "math.sqrt"]} in %root : (!op) -> !op
    %reversed = transform.tinytile.reverse %ops : !op
    %first, %last = transform.split_handle %reversed : (!op) -> (!op, !op)
    transform.annotate %first "first" : !op
    transform.annotate %last "last" : !op
    transform.yield
  }
}
