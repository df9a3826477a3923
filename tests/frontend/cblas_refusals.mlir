// What CBLAS cannot compute is refused with the reason, and stays as it is.
// RUN: mlir-opt %s --transform-interpreter 2>&1 | FileCheck %s --check-prefix=KEPT --implicit-check-not=cblas_
// RUN: not mlir-opt %s --transform-interpreter='entry-point=one debug-payload-root-tag=tensors' 2>&1 | FileCheck %s --check-prefix=TENSORS
// RUN: not mlir-opt %s --transform-interpreter='entry-point=one debug-payload-root-tag=integers' 2>&1 | FileCheck %s --check-prefix=INTEGERS
// RUN: not mlir-opt %s --transform-interpreter='entry-point=one debug-payload-root-tag=overlap' 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not mlir-opt %s --transform-interpreter='entry-point=one debug-payload-root-tag=strides' 2>&1 | FileCheck %s --check-prefix=STRIDES
// RUN: not mlir-opt %s --transform-interpreter='entry-point=one debug-payload-root-tag=batch' 2>&1 | FileCheck %s --check-prefix=BATCH
// RUN: not mlir-opt %s --transform-interpreter='entry-point=one debug-payload-root-tag=sum' 2>&1 | FileCheck %s --check-prefix=SUM

// TENSORS:  bufferize first
// INTEGERS: all f32 or all f64, not i32
// OVERLAP:  an input may overlap the output
// STRIDES:  neither the rows nor the columns
// BATCH:    not one product of two matrices
// SUM:      linalg.add is not a matmul or matvec
// KEPT-COUNT-6: linalg.{{(batch_)?matmul|add}} {transform
!op = !transform.any_op
!t = tensor<4x4xf32>
!m = memref<4x4xf32>
!ints = memref<4x4xi32>
!sparse = memref<4x4xf32, strided<[16, 2]>>
!batch = memref<2x4x4xf32>
module attributes {transform.with_named_sequence} {
  func.func @f(%t: !t, %a: !m, %c: !m, %i: !ints, %j: !ints, %s: !sparse, %x: !batch, %y: !batch) -> !t {
    %r = linalg.matmul {transform.target_tag = "tensors"} ins(%t, %t : !t, !t) outs(%t : !t) -> !t
    linalg.matmul {transform.target_tag = "integers"} ins(%i, %i : !ints, !ints) outs(%j : !ints)
    linalg.matmul {transform.target_tag = "overlap"} ins(%a, %c : !m, !m) outs(%c : !m)
    linalg.matmul {transform.target_tag = "strides"} ins(%s, %a : !sparse, !m) outs(%c : !m)
    linalg.batch_matmul {transform.target_tag = "batch"} ins(%x, %x : !batch, !batch) outs(%y : !batch)
    linalg.add {transform.target_tag = "sum"} ins(%a, %a : !m, !m) outs(%c : !m)
    return %r : !t
  }
  transform.named_sequence @one(%ops: !op {transform.consumed}) {
    %calls = transform.tinytile.to_cblas %ops : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.include @one failures(suppress) (%ops) : (!op) -> ()
    transform.yield
  }
}
