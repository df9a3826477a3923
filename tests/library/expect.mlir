// A step states how many ops it expects.
// RUN: tinytile-interp %s | FileCheck %s
// CHECK: linalg.fill
// RUN: mlir-opt %s | mlir-opt | FileCheck %s --check-prefix=PRINTED
// PRINTED: transform.tinytile.expect exactly 2 in %0 : !transform.any_op
// PRINTED: transform.tinytile.expect at_most %1 of ["linalg.*"] in %arg0 :
// RUN: not tinytile-interp %s --entry=none_left 2>&1 | FileCheck %s --check-prefix=LEFT
// LEFT: error: expected none of ["linalg.*", "scf.for"], but found 2
// LEFT-COUNT-2: note: one is this linalg.fill
// LEFT: help: vectorize them first
// RUN: not tinytile-interp %s --entry=too_few 2>&1 | grep -F 'error: expected at least 3 in this handle, but found 2'
// RUN: not tinytile-interp %s --entry=absent 2>&1 | grep -F 'error: expected some of ["linalg.matmul"], but found 0'
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @clear(%a: memref<64xf32>, %zero: f32) {
    linalg.fill ins(%zero : f32) outs(%a : memref<64xf32>)
    linalg.fill ins(%zero : f32) outs(%a : memref<64xf32>)
    return
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %fills = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    %two = transform.param.constant 2 -> !transform.param<i64>
    transform.tinytile.expect exactly 2 in %fills : !h
    transform.tinytile.expect at_most %two of ["linalg.*"] in %root : !h
    transform.tinytile.expect some in %fills : !h
    transform.tinytile.expect none of ["scf.*"] in %root : !h
    transform.yield
  }
  transform.named_sequence @none_left(%root: !h {transform.readonly}) {
    transform.tinytile.expect none of ["linalg.*", "scf.for"] in %root else "vectorize them first" : !h
    transform.yield
  }
  transform.named_sequence @too_few(%root: !h {transform.readonly}) {
    %fills = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    transform.tinytile.expect at_least 3 in %fills : !h
    transform.yield
  }
  transform.named_sequence @absent(%root: !h {transform.readonly}) {
    transform.tinytile.expect some of ["linalg.matmul"] in %root : !h
    transform.yield
  }
}
