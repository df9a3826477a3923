// The caller may pass no iterations and any row, so the read stays in the loop. `opt` hoists it, as mlir-opt does.
// RUN: tinytile-interp %s | FileCheck %s
// RUN: tinytile-interp run --engine=eval --input=0 --input=100 %s
// RUN: mlir-opt --transform-interpreter %s | FileCheck %s --check-prefix=OPT

// CHECK:      scf.for
// CHECK-NEXT: vector.transfer_read
// OPT:        vector.transfer_read
// OPT-NEXT:   scf.for
module attributes {transform.with_named_sequence} {
  func.func @kernel(%n: index, %row: index, %a: memref<4x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    scf.for %i = %c0 to %n step %c1 {
      %old = vector.transfer_read %a[%row, %c0], %zero : memref<4x4xf32>, vector<4xf32>
      %new = arith.addf %old, %old : vector<4xf32>
      vector.transfer_write %new, %a[%row, %c0] : vector<4xf32>, memref<4x4xf32>
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %same = transform.structured.hoist_redundant_vector_transfers %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
