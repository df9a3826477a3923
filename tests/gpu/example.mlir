// The example is right, and is stopped at a racing op once its barriers are gone.
// RUN: tinytile-interp --check %S/../../examples/gpu_matmul.mlir -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: checked: @matmul gives the same results
// RUN: grep -v gpu.barrier %t > %t.racy
// RUN: not tinytile-interp run --engine=eval %t.racy 2>&1 | FileCheck --check-prefix=RACY %s
// RACY: error: linalg.copy: a race: {{.*}} in workgroup memory
// RACY: note: the other access is this linalg.matmul
