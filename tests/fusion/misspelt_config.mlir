// A misspelt level must not be skipped in silence.
// RUN: not mlir-opt %s --tinytile-tile-and-fuse 2>&1 | FileCheck %s

// CHECK: error: {{.*}} has the key 'paralel'
// CHECK: did you mean 'parallel'?
func.func @kernel(%a: tensor<4xf32>) -> tensor<4xf32> {
  %copy = linalg.copy {lowering_config = {paralel = [2]}} ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %copy : tensor<4xf32>
}
