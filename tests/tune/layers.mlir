// A knob can have a selection for each line, and `tune --layers` searches each distinct layer once.
// RUN: tinytile-interp %s --schedule=%S/Inputs/by_line.mlir | FileCheck %s
// RUN: tinytile-interp %s --schedule=%S/Inputs/by_line.mlir --set=rows=16 | FileCheck %s --check-prefix=SET
// RUN: not tinytile-interp tune %s --schedule=cpu --layers 2>&1 | FileCheck %s --check-prefix=USAGE
// RUN: tinytile-interp tune %s --schedule=%S/Inputs/by_line.mlir --retune --layers --trials=2 --time=1ms -o %t.mlir 2>&1 | FileCheck %s --check-prefix=TUNE
// RUN: tinytile-interp %s --schedule=%t.mlir --check --strict
// REQUIRES: cc
!a = tensor<32x32xf32>
!b = tensor<32x8xf32>
func.func @model(%x: !a, %w: !a, %last: !b, %zeros: !b) -> !b {
  %0 = linalg.matmul ins(%x, %w : !a, !a) outs(%x : !a) -> !a
  %1 = linalg.matmul ins(%0, %w : !a, !a) outs(%x : !a) -> !a
  %2 = linalg.matmul ins(%1, %last : !a, !b) outs(%zeros : !b) -> !b
  return %2 : !b
}
// CHECK: linalg.matmul {{.*}} -> tensor<4x32xf32>
// CHECK: linalg.matmul {{.*}} -> tensor<8x32xf32>
// CHECK: linalg.matmul {{.*}} -> tensor<4x8xf32>
// SET-COUNT-3: linalg.matmul {{.*}} -> tensor<16x
// USAGE: --layers needs --retune and --schedule
// TUNE:      line 11, linalg.matmul, 2 like it: 2 trials
// TUNE-NEXT: line 13, linalg.matmul, 1 like it: 2 trials
