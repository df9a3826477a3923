// Exporters leave a global that nothing reads. It prints as it was written, and does not stop a run.
// RUN: tinytile-interp opt %s | FileCheck %s
// CHECK: ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
// CHECK: ml_program.global public mutable @state : tensor<?xf32>
// RUN: tinytile-interp run --schedule=cpu --input=3 %s | FileCheck %s --check-prefix=RESULT
// RESULT: {{^}}6
ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
ml_program.global public mutable @state : tensor<?xf32>
func.func @main(%x: f32) -> f32 {
  %r = arith.addf %x, %x : f32
  return %r : f32
}
