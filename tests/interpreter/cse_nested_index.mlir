// The linalg.index of an inner op is not that of the op around it.
// RUN: mlir-opt --cse %s | FileCheck %s
// CHECK-COUNT-2: linalg.index 0
func.func @f(%outer: memref<4xindex>, %inner: memref<3xindex>) {
  linalg.map outs(%outer : memref<4xindex>) (%unused: index) {
    %i = linalg.index 0 : index
    linalg.map outs(%inner : memref<3xindex>) (%also_unused: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    linalg.yield %i : index
  }
  return
}
