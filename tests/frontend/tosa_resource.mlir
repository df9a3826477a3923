// Importers keep weights in resources. These run in both engines, and outlast a trip through upstream's tool.
// REQUIRES: cc, mlir-opt-22
// RUN: tinytile-interp run %s --engine=eval | FileCheck %s
// RUN: tinytile-interp run %s --engine=native --schedule=cpu | FileCheck %s
// RUN: mlir-opt %s --mlir-opt=mlir-opt-22 --pass-pipeline='func.func(tosa-reduce-transposes)' | tinytile-interp run - | FileCheck %s

// CHECK: [2, 4]
func.func @doubled() -> tensor<2xf32> {
  %weights = "tosa.const"() <{values = dense_resource<one_two> : tensor<2xf32>}> : () -> tensor<2xf32>
  %sum = tosa.add %weights, %weights : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %sum : tensor<2xf32>
}
{-# dialect_resources: { builtin: { one_two: "0x040000000000803F00000040" } } #-}
