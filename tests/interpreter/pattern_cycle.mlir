// One set moves indices into a subview, and the other moves them back, both in place.
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s

// CHECK: error: {{.*}}some of them undo others
func.func @kernel(%a: memref<6x6xf32>) -> vector<6x1xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %v = vector.transfer_read %a[%c0, %c2], %zero {in_bounds = [true, true]} : memref<6x6xf32>, vector<6x1xf32>
  return %v : vector<6x1xf32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    transform.apply_patterns to %op {
      transform.apply_patterns.memref.fold_memref_alias_ops
      transform.apply_patterns.memref.extract_address_computations
    } : !h
    transform.yield
  }
}
