// The last transfers start past the end of their memref. They read padding and write nothing, also when they are split.
// RUN: tinytile-interp --strict --check --entry=split %s | FileCheck %s
// RUN: tinytile-interp --strict --check --entry=addresses %s | FileCheck %s --check-prefix=ADDRESSES
// RUN: tinytile-interp opt --transform-interpreter=entry-point=split %s 2>&1 | FileCheck %s --check-prefix=OPT

// CHECK-COUNT-2: memref.copy
// ADDRESSES:     vector.transfer_read %arg0[
// OPT:           warning: vector.transfer_{{.*}}index 0 must not be past the end
func.func @kernel(%a: memref<5xf32>, %b: memref<6xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c12 = arith.constant 12 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c12 step %c4 {
    %v = vector.transfer_read %a[%i], %zero : memref<5xf32>, vector<4xf32>
    vector.transfer_write %v, %b[%i] : vector<4xf32>, memref<6xf32>
  }
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @split(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    transform.apply_patterns to %op {
      transform.apply_patterns.vector.split_transfer_full_partial
    } : !h
    transform.yield
  }

  transform.named_sequence @addresses(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    transform.apply_patterns to %op {
      transform.apply_patterns.memref.extract_address_computations
    } : !h
    transform.yield
  }
}
