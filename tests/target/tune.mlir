// The tuner's constraints see the named target, not the host.
// RUN: tinytile-interp tune --count --target=sse2 %s | FileCheck %s -DCOUNT=1
// RUN: tinytile-interp tune --count --target=avx512 %s | FileCheck %s -DCOUNT=3
// CHECK: {{^}}[[COUNT]]{{$}}
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  func.func @f() { return }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    %width = transform.tune.knob<"width"> options = [16, 32, 64, 128] -> !n
    transform.match.param.cmpi le %width, %bytes : !n
    transform.yield
  }
}
