// Like upstream's, the last two conversions fold the ops of other dialects in passing.
// RUN: mlir-opt %s --tosa-to-tensor --tosa-to-arith | FileCheck %s

// CHECK:      %[[ONES:.*]] = arith.constant dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: return %[[ONES]], %arg0
func.func @f(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %one = arith.constant 1.0 : f32
  %ones = tensor.splat %one : tensor<2xf32>
  %all = tensor.extract_slice %x[0] [2] [1] : tensor<2xf32> to tensor<2xf32>
  return %ones, %all : tensor<2xf32>, tensor<2xf32>
}
