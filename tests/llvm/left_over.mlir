// @lower_to_llvm fails at the op that it cannot convert, and says why.
// RUN: not tinytile-interp --schedule=lower_to_llvm %s 2>&1 | FileCheck %s

func.func @tiny(%a: f8E4M3FN) -> f8E4M3FN {
  // CHECK: error: {{.*}}arith.addf: it cannot be converted: LLVM cannot compute with f8E4M3FN
  // CHECK: left_over.mlir:[[@LINE+1]]:10: note
  %sum = arith.addf %a, %a : f8E4M3FN
  return %sum : f8E4M3FN
}
