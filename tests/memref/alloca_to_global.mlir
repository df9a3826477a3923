// Each stack buffer gets a global of its own, so two of one type do not share their contents. The globals have no initial
// value, so --check cannot run the result.
// RUN: tinytile-interp %s | FileCheck %s

// CHECK-LABEL: func @two(
// CHECK-NEXT:  memref.get_global @[[FIRST:[a-z_0-9]+]] :
// CHECK-NEXT:  memref.get_global @[[SECOND:[a-z_0-9]+]] :
// CHECK-NOT:   memref.alloca
// CHECK-DAG:   memref.global "private" @[[FIRST]] : memref<4xf32>
// CHECK-DAG:   memref.global "private" @[[SECOND]] : memref<4xf32>
func.func @two(%a: memref<4xf32>) {
  %first = memref.alloca() : memref<4xf32>
  %second = memref.alloca() : memref<4xf32>
  linalg.abs ins(%a : memref<4xf32>) outs(%first : memref<4xf32>)
  linalg.negf ins(%a : memref<4xf32>) outs(%second : memref<4xf32>)
  linalg.mul ins(%first, %second : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %allocas = transform.structured.match ops{["memref.alloca"]} in %root : (!op) -> !transform.op<"memref.alloca">
    %reads, %globals = transform.memref.alloca_to_global %allocas : (!transform.op<"memref.alloca">) -> (!op, !op)
    transform.yield
  }
}
