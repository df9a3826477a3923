// --diff and --trace say why a step did nothing.
// RUN: tinytile-interp %s --diff --trace=%t.html -o %t.mlir 2>&1 | FileCheck %s
// RUN: grep -F 'finds nothing: builtin.module has no op of' %t.html
// RUN: grep -F '@is_short accepts 0 of 6 ops' %t.html
// CHECK:      step 1:
// CHECK:      finds nothing: builtin.module has no op of ["linalg.matmul"]; it holds 2 linalg.fill, 2 linalg.yield, 1 builtin.module
// CHECK:      step 2:
// CHECK:      no change: %products is empty
// CHECK:      finds nothing: builtin.module has 2 ops of ["linalg.fill"], but none with the attributes {hot}
// CHECK:      fails: expected some in this handle, but found 0
// CHECK-EMPTY:
// CHECK-NEXT: step 5: the failure is suppressed by sequence at {{.*}}why_nothing.mlir:
// CHECK:      @is_short accepts 0 of 6 ops
// CHECK-NEXT:   match.operation_name at {{.*}}why_nothing.mlir:[[@LINE+12]] turns down
// CHECK:          func.return at
// CHECK:        match.param.cmpi at {{.*}}why_nothing.mlir:[[@LINE+13]] turns down
// CHECK-NEXT:     linalg.fill at {{.*}}why_nothing.mlir:[[@LINE+4]] and 1 more:
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @clear(%a: memref<64xf32>, %zero: f32) {
    linalg.fill ins(%zero : f32) outs(%a : memref<64xf32>)
    linalg.fill ins(%zero : f32) outs(%a : memref<64xf32>)
    return
  }
  transform.named_sequence @is_short(%op: !h {transform.readonly}) -> !h {
    transform.match.operation_name %op ["linalg.fill"] : !h
    %bytes, %lanes, %rest:4 = transform.tinytile.measure %op : (!h) -> (!transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>)
    %most = transform.param.constant 8 -> !transform.param<i64>
    transform.match.param.cmpi le %lanes, %most : !transform.param<i64>
    transform.yield %op : !h
  }
  transform.named_sequence @mark(%op: !h {transform.readonly}) {
    transform.annotate %op "short" : !h
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.consumed}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %generic = transform.structured.generalize %products : (!h) -> !h
    %hot = transform.structured.match ops{["linalg.fill"]} attributes {hot} in %root : (!h) -> !h
    transform.sequence %hot : !h failures(suppress) {
    ^bb0(%ops: !h):
      transform.tinytile.expect some in %ops : !h
    }
    %same = transform.foreach_match in %root @is_short -> @mark : (!h) -> !h
    transform.yield
  }
}
